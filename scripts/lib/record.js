// Steps through part of a story under a clock of its own, and joins the frames into a GIF.

import { join } from "node:path";
import { DIST, ROOT, button, launch, picture, run, scratch, serve, writeFiles } from "../../tests/browser/harness.js";

const LINK = "?story=detach-on-node-failure&embed&compact&theme=light";
/** The beats to pass over unseen, and then those to show. */
const [SKIPPED, SHOWN] = [0, 7];
const FRAME_MS = 50;
const REST_MS = 2200;

const [browser, site, folder] = await Promise.all([launch(), serve(DIST), scratch()]);
const page = await browser.newPage({ viewport: { width: 840, height: 700 } });
await page.goto(site.url + LINK);
await picture(page).waitFor();
await page.clock.install({ time: 0 });
await page.clock.pauseAt(1000);

/** @type {{ path: string, ms: number }[]} */
const frames = [];

/** @param {boolean} shown */
async function playBeat(shown) {
  await button(page, "Next").click();
  if (await button(page, "Skip").isVisible()) await button(page, "Next").click();
  await page.mouse.move(0, 699);
  const player = page.locator(".main");
  for (let last, same = 0; same < 8; ) {
    await page.clock.runFor(FRAME_MS);
    const now = await player.innerHTML();
    same = now === last ? same + 1 : 0;
    last = now;
    if (shown && !same) await take();
  }
}

async function take() {
  const path = join(folder, `${frames.length}.png`);
  await page.screenshot({ path, clip: await page.locator(".main").boundingBox() });
  frames.push({ path, ms: FRAME_MS });
}

const rest = () => (frames[frames.length - 1].ms = REST_MS);

await take();
rest();
for (let beat = 0; beat < SKIPPED + SHOWN; beat++) {
  await playBeat(beat >= SKIPPED);
  rest();
}
await browser.close();

const list = frames.map(({ path, ms }) => `file ${path}\noption framerate 100\nduration ${ms / 1000}\n`);
await writeFiles(folder, { "frames.txt": list.join("") });
const palette = "split[all][sample];[sample]palettegen[colours];[all][colours]paletteuse=dither=none";
const input = ["-f", "concat", "-safe", "0", "-i", join(folder, "frames.txt")];
await run(ROOT, "ffmpeg", "-y", ...input, "-vf", palette, "-fps_mode", "vfr", "-final_delay", String(REST_MS / 10), "docs/animation.gif");
