// Someone else's page with the element on it.

import { DIST, STRICT_CSP, SUB_PATH, serve } from "./harness.js";

export const tag = (attributes = "", children = "") => `<stuckpod-player story="attach-limits" ${attributes}>${children}</stuckpod-player>`;
export const FAR = '<div class="far"></div>';

/** Runs in the page. */
function listen() {
  globalThis.heard = [];
  for (const type of ["ready", "stepchange", "ended", "error"]) {
    const note = ({ detail }) => detail && globalThis.heard.push(`${type} ${detail.step ?? detail.message}`);
    addEventListener(type, note, { capture: true });
  }
}

/** Opens a page with this body, in a folder other than the loader's. */
async function open(visit, t, body, { css = "", csp = STRICT_CSP, loader = `${SUB_PATH}stuckpod.js`, types, prepare, ...options } = {}) {
  const pages = {
    "/docs/page.html": `<!doctype html><title>Docs</title><link rel="stylesheet" href="page.css"><script type="module" src="${loader}"></script><body>${body}`,
    "/docs/page.css": `body { margin: 0 } .far { height: 5000px } ${css}`,
  };
  const { origin } = await serve(DIST, { pages, types, headers: { "content-security-policy": csp } });
  return visit(t, `${origin}/docs/page.html`, { ...options, prepare: async (page) => (await page.addInitScript(listen), prepare?.(page)) });
}

export const hostFor = (visit) => (t, body, options) => open(visit, t, body, options);
export const act = (page, action, argument) => page.locator("stuckpod-player").evaluate(action, argument);
export const set = (page, name, value) => act(page, (player, [name, value]) => player.setAttribute(name, value), [name, value]);
export const heard = (page) => page.evaluate(() => globalThis.heard);
export const hears = (page, start) => page.waitForFunction((start) => globalThis.heard.some((line) => line.startsWith(start)), start);
export const frames = (page, count) =>
  page.evaluate(async (count) => {
    while (count--) await new Promise(requestAnimationFrame);
  }, count);

/** Keeps the WASM, or another file, back until `release` is called. */
export function held(files = "**/*.wasm") {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  return { release, prepare: (page) => page.route(files, (route) => released.then(() => route.continue())) };
}
