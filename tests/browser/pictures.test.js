// Every beat as a browser really lays it out.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ALL_SCREENS, button, eachBeat, inView, picture, storyIds, useBrowser } from "./harness.js";

const visit = useBrowser();

const EXTREMES = [
  "attach-limits&nodes=12&ceiling=127&load=full&claims=32&detach-takes=600",
  "attach-limits&nodes=1&ceiling=1&claims=0",
  "attach-limits&nodes=5&ceiling=16&load=full&kubernetes=1.31",
  "wrong-ceiling&machine=m7i.large&reported=48&claims=40&interfaces=2&load=31",
  "filter-score-bind&cpu=0&memory=0&tolerates=true&kubernetes=1.31",
  "rollout&full-nodes=true&strategy=recreate&detach-takes=600",
  "detach-on-node-failure&workload=statefulset&toleration=3600&force-delete-at=20&prefer=node-1&taint-at=3600",
  "detach-on-node-failure&fail=zone",
];

/** Runs in the page. */
function faults(svg) {
  const frame = svg.getBoundingClientRect();
  const scale = frame.width / svg.viewBox.baseVal.width;
  const texts = [...svg.querySelectorAll("text")].map((text) => {
    const { left, right, top, bottom } = text.getBoundingClientRect();
    const size = parseFloat(getComputedStyle(text).fontSize) * scale;
    const middle = (top + bottom) / 2;
    return { words: text.textContent, size, left, right, top: middle - size / 2, bottom: middle + size / 2 };
  });
  return texts.flatMap((a, index) => [
    ...(a.size < 11.99 ? [`${a.words} is ${a.size} px`] : []),
    ...(a.left < frame.left || a.right > frame.right || a.top < frame.top || a.bottom > frame.bottom ? [`${a.words} is clipped`] : []),
    ...texts.slice(0, index).filter((b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom).map((b) => `${a.words} overlaps ${b.words}`),
  ]);
}

for (const width of ALL_SCREENS ? [360, 720, 1280] : [360, 1280]) {
  test(`at ${width} px, text is whole, the height holds and the controls are in view`, async (t) => {
    const page = await visit(t, "", { width, reducedMotion: "reduce" });
    const site = page.url();
    for (const story of [...(await storyIds(page)), ...EXTREMES]) {
      await page.goto(`${site}?story=${story}`);
      const heights = new Set();
      await eachBeat(page, async (words) => {
        assert.deepEqual(await picture(page).evaluate(faults), [], `${story}: ${words}`);
        await inView(page, ["[part=stage]", "[part=controls]"], story);
        const [stage, controls] = await Promise.all(["stage", "controls"].map((part) => page.locator(`[part=${part}]`).boundingBox()));
        heights.add(Math.round(controls.y + controls.height - stage.y));
      });
      assert.equal(heights.size, 1, `${story}: ${[...heights]}`);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    }
  });
}

test("heartbeats and writes flow only while the story plays in view, with motion allowed", async (t) => {
  const page = await visit(t, "?story=detach-on-node-failure&step=3", { height: 700 });
  /** Waits until the picture's animations are in these states and no other. */
  const flows = async (states) => page.waitForFunction(
    ([svg, wanted]) => [...new Set(svg.getAnimations({ subtree: true }).map((flow) => flow.playState))].join() === wanted,
    [await picture(page).elementHandle(), states],
  );
  await flows("paused");
  await button(page, "Play").click();
  await flows("running");
  await page.evaluate(() => {
    document.body.style.paddingBottom = "3000px";
    scrollTo(0, 3000);
  });
  await flows("paused");
  await picture(page).scrollIntoViewIfNeeded();
  await flows("running");
  await page.emulateMedia({ reducedMotion: "reduce" });
  await flows("");
});
