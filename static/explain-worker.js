// Reads and explains off the main thread. src/ui/explain/worker.rs has what it is asked and posts.

import start, { Explainer } from "./explainer.js";

/** @type {Explainer | undefined} */
let explainer;
/** Questions are answered in their order, although reading a file takes turns of the event loop. */
let queue = Promise.resolve();

/** @param {{ Progress: string } | { Problem: string }} reply */
const post = (reply) => postMessage(JSON.stringify(reply));

/**
 * Unlike `file.text()`, this heeds the byte-order mark of UTF-16.
 * @param {File} file
 * @returns {Promise<string>}
 */
function read(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onprogress = ({ loaded, total }) => post({ Progress: `Loading ${file.name}: ${Math.round((100 * loaded) / total)}%` });
    reader.onload = () => resolve(/** @type {string} */ (reader.result));
    reader.onerror = () => reject(`Can't read ${file.name}. If it is a folder, choose it with its own button.`);
    reader.readAsText(file);
  });
}

/** @param {WebAssembly.Module | [string, File[], string]} message The module comes first, and then the questions. */
async function hear(message) {
  if (!Array.isArray(message)) return void (await start({ module_or_path: message }));
  const [question, all, now] = /** @type {[string, File[], string]} */ (message);
  const files = (explainer ??= new Explainer()).needsFiles(question) ? all : [];
  explainer.answer(question, files.map((file) => file.name), await Promise.all(files.map(read)), now);
}

/** @param {unknown} cause */
function complain(cause) {
  // One that stopped in the middle of an answer can't be used again.
  explainer = undefined;
  post({ Problem: typeof cause === "string" ? cause : `Stuckpod could not finish: ${cause}` });
}

onmessage = ({ data }) => (queue = queue.then(() => hear(data)).catch(complain));
post({ Progress: "Ready" });
