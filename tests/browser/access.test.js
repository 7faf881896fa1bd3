// What axe-core can check, in each mode of the player and in both themes.

import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { button, picture, storyIds, useBrowser } from "./harness.js";

const visit = useBrowser();

async function check(page, where) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run());
  assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 120)}`), [], where);
}

for (const [colorScheme, width] of [["light", 1280], ["dark", 360]]) {
  test(`no violations in the ${colorScheme} theme at ${width} px`, async (t) => {
    const page = await visit(t, "", { colorScheme, width, reducedMotion: "reduce" });
    const [site, ids] = [page.url(), await storyIds(page)];
    await check(page, "the front page");
    for (const id of new Set(ids)) {
      await page.goto(`${site}?story=${id}&step=4`);
      await picture(page).waitFor();
      await page.locator("stuckpod-player details").evaluateAll((all) => all.forEach((details) => (details.open = true)));
      await check(page, id);
    }
    await button(page, "Take over").click();
    await page.getByLabel("Object to act on").selectOption("node-1");
    await check(page, "taking over");
    await page.goto(`${site}?story=detach-on-node-failure&beat=4&ms=99999`);
    await button(page, "Play").click();
    await button(page, "Detaches it").waitFor();
    await check(page, "a question");
  });
}
