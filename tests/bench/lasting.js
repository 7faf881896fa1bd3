// Whether anything grows over many mounts, or over a long time on loop.

import { churn, holdings, watchMemory } from "../browser/memory.js";
import { STORIES, embed, withPage } from "./stage.js";

const MOUNTS = 300;
const LOOP_MINUTES = 10;

export function mounting() {
  return withPage(async ({ page }) => {
    await watchMemory(page);
    await embed(page, STORIES[0]);
    const tags = STORIES.map((story) => `<stuckpod-player story="${story}" autoplay></stuckpod-player>`);
    const first = await churn(page, tags, 4 * tags.length);
    console.table({ [`after ${4 * tags.length} mounts`]: first, [`after ${MOUNTS} more`]: await churn(page, tags, MOUNTS) });
  });
}

/** Counts at the start of each lap, so that the same picture is on the page. */
export function looping() {
  return withPage(async ({ page }) => {
    await watchMemory(page);
    await embed(page, "attach-limits", "autoplay loop");
    const [start, rows] = [Date.now(), {}];
    for (let lap = 1, first; !first || Date.now() - first < LOOP_MINUTES * 60_000; lap++) {
      await page.evaluate(() => new Promise((resolve) => {
        addEventListener("stepchange", function atStart({ detail, target }) {
          if (detail.step !== 1) return;
          removeEventListener("stepchange", atStart);
          resolve(target.pause());
        });
      }));
      first ??= Date.now();
      rows[`lap ${lap}, at ${Math.round((Date.now() - start) / 1000)} s`] = await holdings(page);
      await page.evaluate(() => document.querySelector("stuckpod-player").play());
    }
    console.table(rows);
  });
}
