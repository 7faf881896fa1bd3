// The prompt, with real keys and on small screens.

import assert from "node:assert/strict";
import { test } from "node:test";
import { useBrowser } from "./harness.js";

const visit = useBrowser();
const STRANDED = "?story=drain&step=3&from=30";

for (const [width, height] of [[1366, 657], [360, 560], [320, 568], [640, 360]]) {
  test(`at ${width}x${height}, a typed command, its output and the picture are in view together`, async (t) => {
    const page = await visit(t, STRANDED, { width, height, reducedMotion: "reduce" });
    if (width < 1000) await page.getByRole("button", { name: "Prompt" }).click();
    const field = page.getByLabel("Command", { exact: true });
    await field.click();
    // These letters, the space and the digit are all keys of the player's.
    await page.keyboard.type("k dr");
    await page.keyboard.press("Tab");
    await page.keyboard.type("node-2 --force --timeout=5s");
    await page.keyboard.press("Enter");
    const running = page.getByRole("log").getByText("still running");
    await running.waitFor();
    await page.waitForURL(/step=3&from=30&do=30:run:kubectl\+drain\+node-2\+--force\+--timeout%3D5s&at=30/);
    assert.equal(await field.inputValue(), "");
    for (const part of [field, running, page.locator(".picture").first(), page.getByRole("button", { name: "Share" })]) {
      const share = await part.evaluate((element) => new Promise((resolve) => {
        new IntersectionObserver(([entry]) => resolve(entry.intersectionRatio)).observe(element);
      }));
      assert.ok(share > 0.95, `${part}: ${share}`);
    }
  });
}
