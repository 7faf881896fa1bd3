// Reads and explains off the main thread. src/ui/explain/worker.rs has what it is asked and posts.

import start, { Explainer } from "./explainer.js";
import { post, serve } from "./worker.js";

/** @type {Explainer | undefined} */
let explainer;

/**
 * A browser reads a file only as it was when it was chosen. Which error it gives otherwise varies.
 * @param {File} file
 * @param {DOMException | null} error
 */
function whyUnread({ name }, error) {
  const advice = `Can't read ${name}. If it was saved again or moved since you chose it, choose it again.`;
  const mayBeFolder = error?.name !== "NotReadableError" && !/\.(json|ya?ml|txt)$/i.test(name);
  return mayBeFolder ? `${advice} If it is a folder, choose it with its own button.` : advice;
}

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
    reader.onerror = () => reject(whyUnread(file, reader.error));
    reader.readAsText(file);
  });
}

/** @param {[string, File[], string]} message */
async function answer([question, all, now]) {
  // One that stops in the middle of an answer can't be used again, so it is kept only once it has answered.
  const working = explainer ?? new Explainer();
  explainer = undefined;
  const files = working.needsFiles(question) ? all : [];
  working.answer(question, files.map((file) => file.name), await Promise.all(files.map(read)), now);
  explainer = working;
}

serve(start, answer);
