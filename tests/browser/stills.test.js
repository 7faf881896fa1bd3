// The pictures that leave the player: the command's, the download, the plain pages and print.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { DIST, ROOT, STRICT_CSP, button, narration, picture, run, scratch, sees, serve, storyIds, useBrowser } from "./harness.js";

const visit = useBrowser();
const still = { reducedMotion: "reduce" };
/** `cargo test` has built it. */
const COMMAND = `${process.env.CARGO_TARGET_DIR ?? "target"}/debug/stuckpod`;

/** Runs in the page. All that decides how each shape looks. */
function looks(svg) {
  const shapes = [...svg.querySelectorAll(":scope > :is(path, rect, text)")].slice(svg.matches(".picture") ? 0 : 1);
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

test("the download is the picture on screen, with its words", async (t) => {
  const page = await visit(t, "?story=attach-limits&step=4&nodes=2", { ...still, colorScheme: "dark" });
  await button(page, "Next").click();
  const shown = await picture(page).evaluate(looks);
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download picture").click()]);
  assert.equal(download.suggestedFilename(), "attach-limits-4.svg");
  const words = await narration(page).innerText();
  assert.deepEqual(await looksOfFile(page, await readFile(await download.path())), shown);
  assert.equal((await page.locator("#caption text").allTextContents()).join(" "), words);
  const [caption, all] = [await page.locator("#caption").boundingBox(), await page.locator("svg").boundingBox()];
  assert.ok(caption.x + caption.width < all.width && caption.y + caption.height < all.height);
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

test("a plain page has each event and command of the transcript, and ends with questions and their key", async (t) => {
  const [page, player] = [await visit(t, ""), await visit(t, "")];
  const site = page.url();
  let found = 0;
  for (const id of await storyIds(player)) {
    await Promise.all([page.goto(`${site}stories/${id}.html`), player.goto(`${site}?story=${id}`)]);
    await picture(player).waitFor();
    const asides = await player.locator(".transcript li .source").allTextContents();
    const [text, exported] = [await page.locator("main").textContent(), await markdownOf(id)];
    for (const [, event, command] of asides.map((aside) => aside.match(/((?:Warning|Normal) \w+: .*)|Command: (.*)/) ?? [])) {
      if (event ?? command) found++;
      for (const all of [text, exported]) assert.ok(all.includes(event ?? command ?? ""), `${id}: ${event ?? command}`);
    }
    assert.deepEqual((await page.locator("h2").allTextContents()).slice(-2), ["Questions", "Answer key"]);
    assert.deepEqual(exported.match(/^## .*/gm).slice(-2), ["## Questions", "## Answer key"]);
    const [asked, answered] = [await page.locator("#questions li").count(), await page.locator("#answers li").count()];
    assert.ok(asked >= 2 && asked === answered, id);
  }
  assert.ok(found >= 10, String(found));
});

/** Less its escapes. */
async function markdownOf(id) {
  const folder = await scratch();
  await run(ROOT, COMMAND, "export", id, folder);
  return (await readFile(`${folder}/${id}.md`, "utf8")).replaceAll("\\", "").replaceAll("&lt;", "<").replaceAll("&amp;", "&");
}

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
  assert.equal(await svg.locator("text.ink:not(.lit, .inverse)").first().evaluate((text) => getComputedStyle(text).fill), "rgb(23, 32, 46)");
}
