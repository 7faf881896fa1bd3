// What a frame costs while the picture moves, and that nothing runs while it does not.

import { button } from "../browser/harness.js";
import { LARGEST, STORIES, embed, rounded, withPage } from "./stage.js";

const PLAY_MS = 2500;
const IDLE_MS = 3000;

/** Runs in the page. Counts the frames in which the picture changed, and the time that they took. */
async function watchFrames(ms) {
  const stage = document.querySelector("stuckpod-player").shadowRoot.querySelector(".stage");
  const real = requestAnimationFrame;
  const total = { frames: 0, script: 0, between: 0 };
  let moved = false;
  const changes = new MutationObserver(() => (moved = true));
  changes.observe(stage, { attributes: true, childList: true, characterData: true, subtree: true });
  let last;
  globalThis.requestAnimationFrame = (frame) => {
    let start;
    const id = real((time) => {
      if (last) total.between += time - last;
      start = performance.now();
      frame(time);
    });
    // This runs after the player's callback and the render that it queued.
    real((time) => {
      last = start && moved && time;
      if (last) Object.assign(total, { frames: total.frames + 1, script: total.script + performance.now() - start });
      moved = false;
    });
    return id;
  };
  await new Promise((resolve) => setTimeout(resolve, ms));
  globalThis.requestAnimationFrame = real;
  changes.disconnect();
  return total;
}

/** The first seconds of each step, where most of the motion is. */
function play(story, throttle) {
  return withPage(async ({ page }) => {
    await embed(page, story);
    const all = { frames: 0, script: 0, between: 0 };
    for (let step = 1; step <= 7; step++) {
      await button(page, new RegExp(`^Play from step ${step}`)).click();
      for (const [name, amount] of Object.entries(await page.evaluate(watchFrames, PLAY_MS))) all[name] += amount;
    }
    return { ms: all.script / all.frames, fps: (all.frames * 1000) / all.between };
  }, { throttle });
}

export async function playing() {
  const rows = {};
  for (const story of [...STORIES, LARGEST]) {
    const [full, slow] = [await play(story, 1), await play(story, 4)];
    rows[story] = { "script per moving frame, ms": rounded(full.ms, 2), "fps at 4x": rounded(slow.fps) };
  }
  console.table(rows);
}

function rest(attributes, then) {
  return withPage(async ({ page, cpuMs }) => {
    await embed(page, "attach-limits", attributes);
    await page.evaluate(then);
    await page.waitForTimeout(1000);
    const before = await cpuMs("ScriptDuration");
    await page.waitForTimeout(IDLE_MS);
    return { [`script in ${IDLE_MS / 1000} s, ms`]: rounded((await cpuMs("ScriptDuration")) - before, 3) };
  });
}

export async function resting() {
  console.table({
    paused: await rest("autoplay", () => document.querySelector("stuckpod-player").pause()),
    "off screen": await rest("autoplay", () => (document.body.style.paddingTop = "5000px")),
    "playing, for comparison": await rest("autoplay", () => {}),
  });
}
