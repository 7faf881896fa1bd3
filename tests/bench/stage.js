// The browser, the server and the host pages that every measurement shares.

import { cp } from "node:fs/promises";
import { join } from "node:path";
import { DIST, ROOT, launch, scratch, serve, storyIds } from "../browser/harness.js";

export const LARGEST = "attach-limits&nodes=12&ceiling=127&load=full&claims=32";

const folder = await scratch();
const peer = (path) => join(process.env.PEER_MODULES, path);
await Promise.all([
  cp(DIST, join(folder, "stuckpod"), { recursive: true }),
  cp(join(ROOT, "tests/bench/pages"), folder, { recursive: true }),
  cp(join(ROOT, "target/simulate"), join(folder, "simulate"), { recursive: true }),
  cp(peer("asciinema-player/dist/bundle"), join(folder, "asciinema"), { recursive: true }),
  cp(peer("mermaid/dist"), join(folder, "mermaid"), { recursive: true, filter: (path) => !path.endsWith(".map") }),
]);

export const [browser, site] = await Promise.all([launch(), serve(folder, { gzip: true })]);

/** Calls `measure` on a page with an empty cache, and closes it. */
export async function withPage(measure, { throttle = 1, width = 1280 } = {}) {
  const context = await browser.newContext({ viewport: { width, height: 900 } });
  const page = await context.newPage();
  const devtools = await context.newCDPSession(page);
  // The thread's own CPU time, which other work on the machine does not add to.
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  await devtools.send("Emulation.setCPUThrottlingRate", { rate: throttle });
  const cpuMs = async (name) => (await devtools.send("Performance.getMetrics")).metrics.find((metric) => metric.name === name).value * 1000;
  try {
    return await measure({ page, devtools, cpuMs });
  } finally {
    await context.close();
  }
}

/** Opens a page that holds one player and nothing else. A link's settings may follow the story's id. */
export async function embed(page, link, attributes = "") {
  const [story, ...settings] = link.split("&");
  await page.goto(`${site.url}empty.html`);
  await page.evaluate((html) => {
    document.body.innerHTML = html;
    return new Promise((resolve) => addEventListener("ready", resolve, { once: true }));
  }, `<stuckpod-player story="${story}" settings="${settings.join("&")}" ${attributes}></stuckpod-player>`);
}

export const STORIES = await withPage(async ({ page }) => (await page.goto(`${site.url}stuckpod/`), storyIds(page)));

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
export const rounded = (number, digits = 1) => Number(number.toFixed(digits));
