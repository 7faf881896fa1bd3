// Reads and explains off the main thread. It posts a string for progress, and then a reply.

import start, { Answer, checkSize, form } from "./explainer.js";

/** @typedef {{ form: true } | { files: File[], text: string, now: string } | { name: string, value: string }} Request */

const started = start();

/** @type {Answer | undefined} */
let answer;

/**
 * Unlike `file.text()`, this heeds the byte-order mark of UTF-16.
 * @param {File} file
 * @returns {Promise<string>}
 */
function read(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onprogress = ({ loaded, total }) => postMessage(`Loading ${file.name}: ${Math.round((100 * loaded) / total)}%`);
    reader.onload = () => resolve(/** @type {string} */ (reader.result));
    reader.onerror = () => reject(`Can't read ${file.name}: ${reader.error?.message}`);
    reader.readAsText(file);
  });
}

/** @param {Request} request */
async function view(request) {
  await started;
  if ("form" in request) return form();
  if ("files" in request) {
    const { files, text, now } = request;
    checkSize(files.reduce((bytes, file) => bytes + file.size, 0));
    const [names, texts] = files.length ? [files.map((file) => file.name), await Promise.all(files.map(read))] : [["the text"], [text]];
    answer = new Answer(names, texts, now);
  } else {
    answer?.choose(request.name, request.value);
  }
  return answer?.view();
}

onmessage = ({ data }) =>
  view(data).then(
    (tree) => postMessage({ tree }),
    (cause) => postMessage({ problem: typeof cause === "string" ? cause : `Stuckpod could not finish: ${cause}` }),
  );
