// Steps through part of a story under a clock of its own, and joins the frames into a GIF.

import { join } from "node:path";
import { DIST, ROOT, button, launch, picture, run, scratch, serve, writeFiles } from "../../tests/browser/harness.js";

const LINK = "?story=detach-on-node-failure&embed&compact&theme=light";
const BEATS = 8;
const FRAME_MS = 50;
const REST_MS = 2200;

const [browser, site, folder] = await Promise.all([launch(), serve(DIST), scratch()]);
const page = await browser.newPage({ viewport: { width: 840, height: 780 } });
await page.goto(site.url + LINK);
await picture(page).waitFor();
await page.clock.install({ time: 0 });
await page.clock.pauseAt(1000);
// A browser's frame ids fit 32 bits, which is all that the player keeps. Those of Playwright's clock don't.
await page.evaluate(() => {
  const [first, cancel] = [requestAnimationFrame(() => {}), cancelAnimationFrame];
  globalThis.cancelAnimationFrame = (id) => cancel(id + first - (first | 0));
});

const player = page.locator(".main");
/** @type {{ path: string, ms: number }[]} */
const frames = [];

async function playBeat() {
  await button(page, "Next").click();
  if (await button(page, "Skip").isVisible()) await button(page, "Next").click();
  await page.mouse.move(0, 779);
  for (let last, same = 0; same < 8; ) {
    await page.clock.runFor(FRAME_MS);
    const now = await player.innerHTML();
    same = now === last ? same + 1 : 0;
    last = now;
    if (!same) await take();
  }
}

async function take() {
  const path = join(folder, `${frames.length}.png`);
  // CSS moves the heartbeats and writes, and goes by the real clock.
  await player.evaluate((main, ms) => {
    for (const flow of main.getAnimations({ subtree: true })) {
      flow.pause();
      flow.currentTime = ms;
    }
  }, frames.length * FRAME_MS);
  await page.screenshot({ path, clip: await player.boundingBox() });
  frames.push({ path, ms: FRAME_MS });
}

const rest = () => (frames[frames.length - 1].ms = REST_MS);

await take();
rest();
for (let beat = 0; beat < BEATS; beat++) {
  await playBeat();
  rest();
}
await browser.close();

const list = frames.map(({ path, ms }) => `file ${path}\noption framerate 100\nduration ${ms / 1000}\n`);
await writeFiles(folder, { "frames.txt": list.join("") });
const palette = "split[all][sample];[sample]palettegen[colours];[all][colours]paletteuse=dither=none";
const input = ["-f", "concat", "-safe", "0", "-i", join(folder, "frames.txt")];
await run(ROOT, "ffmpeg", "-y", ...input, "-vf", palette, "-fps_mode", "vfr", "-final_delay", String(REST_MS / 10), "docs/animation.gif");
