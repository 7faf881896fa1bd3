// Loads the explain page and its worker. Both are kept, so that the page then works offline.

import { saveText } from "./download.js";
import start, { showExplain } from "./explainer.js";

const OFFLINE = "This page could not be downloaded. Check the connection, and reload.";

/** @param {string} name */
const beside = (name) => new URL(name, import.meta.url);

async function download() {
  const response = await fetch(beside("explainer_bg.wasm"));
  if (!response.ok) throw new Error(String(response.status));
  return response.arrayBuffer();
}

/**
 * @param {Worker} worker
 * @returns {Promise<boolean>} Whether its script has arrived.
 */
function arrival(worker) {
  return new Promise((resolve) => {
    worker.addEventListener("message", () => resolve(true), { once: true });
    worker.addEventListener("error", () => resolve(false), { once: true });
  });
}

/**
 * Fills `root` with the page.
 * @param {HTMLElement} root
 */
export async function open(root) {
  document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href: beside("explain.css") }));
  root.textContent = "Loading…";
  const spawn = () => new Worker(beside("explain-worker.js"), { type: "module" });
  const worker = spawn();
  const [bytes, hasArrived] = await Promise.all([download().catch(() => undefined), arrival(worker)]);
  /** @param {string} textContent */
  const fail = (textContent) => root.replaceChildren(Object.assign(document.createElement("p"), { role: "alert", textContent }));
  if (!bytes || !hasArrived) return fail(OFFLINE);
  try {
    const module = await WebAssembly.compile(bytes);
    await start({ module_or_path: module });
    /** @param {Worker} worker */
    const started = (worker) => (worker.postMessage(module), worker);
    showExplain(root, started(worker), () => started(spawn()), saveText);
  } catch (cause) {
    fail(`This page needs WebAssembly, which could not start here. ${cause}`);
  }
}
