// The pictures that leave the player: the command's, the download, the plain pages and print.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { DIST, ROOT, STRICT_CSP, button, narration, picture, run, sees, serve, storyIds, useBrowser } from "./harness.js";

const visit = useBrowser();
const still = { reducedMotion: "reduce" };
/** `cargo test` has built it. */
const COMMAND = `${process.env.CARGO_TARGET_DIR ?? "target"}/debug/stuckpod`;

/** Runs in the page. All that decides how each shape looks. */
function looks(svg) {
  const shapes = [...svg.querySelectorAll("path, rect, text")].slice(svg.matches(".picture") ? 0 : 1);
  return shapes.map((shape) => {
    const style = getComputedStyle(shape);
    const names = shape.localName === "text" ? ["font-family", "font-size", "font-weight", "text-anchor"] : ["stroke", "stroke-width", "stroke-opacity", "stroke-dasharray", "stroke-linecap", "stroke-linejoin"];
    const place = ["x", "y", "width", "height", "rx", "d"].map((name) => shape.getAttribute(name));
    return [shape.textContent, ...place, ...["fill", "opacity", ...names].map((name) => style.getPropertyValue(name))].join(" ");
  });
}

/** Opens an SVG on its own, where a style sheet in it would be blocked. */
async function looksOfFile(page, svg) {
  const { origin } = await serve(DIST, { pages: { "/still.svg": svg }, headers: { "content-security-policy": STRICT_CSP } });
  await page.goto(`${origin}/still.svg`);
  return page.locator("svg").evaluate(looks);
}

for (const [theme, width] of [["light", 800], ["dark", 360]]) {
  test(`render draws what the player draws: ${theme}, ${width} px`, async (t) => {
    const page = await visit(t, "", { ...still, width: width + 2, colorScheme: theme });
    const site = page.url();
    for (const id of await storyIds(page)) {
      for (const step of ["2", "4", "7"]) {
        await page.goto(`${site}?story=${id}&step=${step}&beat=2&embed`);
        const shown = await picture(page).evaluate(looks);
        const svg = await run(ROOT, COMMAND, "render", id, "--step", step, "--beat", "2", "--theme", theme, "--width", String(width));
        assert.deepEqual(await looksOfFile(page, svg), shown, `${id}, step ${step}`);
      }
    }
  });
}

test("the download is the picture on screen", async (t) => {
  const page = await visit(t, "?story=attach-limits&step=4&nodes=2", { ...still, colorScheme: "dark" });
  await button(page, "Next").click();
  const shown = await picture(page).evaluate(looks);
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download picture").click()]);
  assert.equal(download.suggestedFilename(), "attach-limits-4.svg");
  assert.deepEqual(await looksOfFile(page, await readFile(await download.path())), shown);
});

test("each story reads without JavaScript, in the player's words", async (t) => {
  const [page, player] = [await visit(t, "", { javaScriptEnabled: false, width: 360 }), await visit(t, "")];
  for (const id of await storyIds(player)) {
    await page.locator(`[data-story="${id}"]`).getByRole("link", { name: "Read as a page" }).click();
    await sees(page, "Play from step 7");
    assert.equal(await page.getByRole("main").getByRole("img").count(), 7);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    await player.goto(await page.getByRole("link", { name: "Play from step 5" }).evaluate((link) => link.href));
    assert.ok((await page.locator("#step-5").innerText()).includes(await narration(player).innerText()));
    await page.getByRole("link", { name: "Stuckpod" }).click();
  }
});

test("a story prints dark on white, with its transcript and without its controls", async (t) => {
  const page = await visit(t, "?story=attach-limits", { colorScheme: "dark" });
  await hasInk(page, picture(page));
  assert.ok(await page.locator("[part=transcript] li").last().evaluate((step) => step.checkVisibility()));
  assert.equal(await page.getByRole("button").and(page.locator(":not(.term)")).count(), 0);
  await page.goto(new URL("stories/attach-limits.html", page.url()).href);
  await hasInk(page, page.locator(".wide svg").first());
  assert.equal(await page.getByRole("main").getByRole("img").count(), 7);
});

async function hasInk(page, svg) {
  await svg.waitFor();
  await page.emulateMedia({ media: "print" });
  assert.equal(await svg.locator("text.ink").first().evaluate((text) => getComputedStyle(text).fill), "rgb(23, 32, 46)");
}
