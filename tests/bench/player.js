// Prints what one embed costs: its bytes, its script per frame, and the time that a setting takes.

import { readFile } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import { DIST, button, launch, picture, serve, storyIds } from "../browser/harness.js";

const FILES = ["stuckpod.js", "mount.js", "player.js", "player_bg.wasm"];
const PLAY_MS = 2500;
const CHANGES = 7;
const LARGEST = "attach-limits&nodes=12&ceiling=127&load=full&claims=32";

const [browser, site] = await Promise.all([launch(), serve(DIST)]);
const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
const devtools = await page.context().newCDPSession(page);
// The thread's own CPU time, which other work on the machine does not add to.
await devtools.send("Performance.enable", { timeDomain: "threadTicks" });

async function cpuMs(...names) {
  const { metrics } = await devtools.send("Performance.getMetrics");
  return metrics.filter(({ name }) => names.includes(name)).reduce((sum, { value }) => sum + value * 1000, 0);
}

async function open(story) {
  await page.goto(`${site.url}?story=${story}`);
  await picture(page).waitFor();
}

/** The first seconds of each step, where most of the motion is. */
async function perFrame() {
  let [frames, total] = [0, 0];
  for (let step = 1; step <= 7; step++) {
    await button(page, new RegExp(`^Play from step ${step}`)).click();
    const [count, spent] = await page.evaluate(watchFrames, PLAY_MS);
    [frames, total] = [frames + count, total + spent];
  }
  return total / frames;
}

/** Runs in the page. Times each of the player's frames, with the microtasks that it queues. */
async function watchFrames(ms) {
  const real = requestAnimationFrame;
  let [count, spent] = [0, 0];
  globalThis.requestAnimationFrame = (frame) => {
    let start;
    const id = real((time) => ((start = performance.now()), frame(time)));
    real(() => start && (count++, (spent += performance.now() - start)));
    return id;
  };
  await new Promise((resolve) => setTimeout(resolve, ms));
  globalThis.requestAnimationFrame = real;
  return [count, spent];
}

/** The median main-thread time of a change, through to the painted picture. */
async function perChange() {
  const times = [];
  for (let change = 0; change < CHANGES; change++) {
    const before = await cpuMs("TaskDuration");
    await page.evaluate(async (version) => {
      const select = document.querySelector("stuckpod-player").shadowRoot.querySelector("#kubernetes");
      select.value = version;
      select.dispatchEvent(new Event("change", { bubbles: true }));
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    }, change % 2 ? "1.34" : "1.33");
    times.push((await cpuMs("TaskDuration")) - before);
  }
  return times.sort((a, b) => a - b)[CHANGES >> 1];
}

const sizes = await Promise.all(FILES.map(async (file) => gzipSync(await readFile(`${DIST}/${file}`), { level: 9 }).length));
console.table(Object.fromEntries([...FILES.map((file, index) => [file, sizes[index]]), ["gzip bytes in all", sizes.reduce((a, b) => a + b)]]));

await page.goto(site.url);
const rows = {};
for (const story of [...new Set(await storyIds(page)), LARGEST]) {
  await open(`${story}&step=6`);
  const change = await perChange();
  rows[story] = { "ms per change": Math.round(change), "script ms per frame": Number((await perFrame()).toFixed(2)) };
}
console.table(rows);
await browser.close();
