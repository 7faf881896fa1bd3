// Starts the site, and keeps its address in step with the player.

import { start } from "./mount.js";
import { Page } from "./player.js";
import "./stuckpod.js";

const root = /** @type {HTMLElement} */ (document.querySelector("main"));
const embedded = new URLSearchParams(location.search).has("embed");
document.body.classList.toggle("embedded", embedded);

/** @type {Page | undefined} */
let page;

function open() {
  page?.destroy();
  const mount = document.createElement("div");
  root.replaceChildren(mount);
  page = new Page(mount, location.search);
}

/** Browsers limit how often the address may change, and a scrubber can change it every frame. */
const ADDRESS_PAUSE_MS = 350;
let changedAt = -ADDRESS_PAUSE_MS;
let pending = 0;

root.addEventListener("stuckpod-place", (event) => {
  const { query, jumped } = /** @type {CustomEvent<{ query: string, jumped: boolean }>} */ (event).detail;
  clearTimeout(pending);
  if (embedded || location.search === `?${query}`) return;
  const change = () => {
    changedAt = performance.now();
    history[jumped ? "pushState" : "replaceState"](null, "", `?${query}`);
  };
  const wait = changedAt + ADDRESS_PAUSE_MS - performance.now();
  if (jumped || wait <= 0) change();
  else pending = setTimeout(change, wait);
});

addEventListener("popstate", () => {
  clearTimeout(pending);
  open();
});

try {
  await start(await fetch(new URL("player_bg.wasm", import.meta.url)));
  open();
} catch (cause) {
  root.textContent = `Stuckpod needs WebAssembly, and could not start: ${cause}`;
}
