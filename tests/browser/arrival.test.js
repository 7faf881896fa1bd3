// What the element shows before its player has come, and when that does not come.

import assert from "node:assert/strict";
import { test } from "node:test";
import { checkAccess } from "./access.js";
import { SUB_PATH, button, picture, property, sees, storyIds, useBrowser } from "./harness.js";
import { act, frames, heard, hears, held, hostFor, tag } from "./host.js";

const visit = useBrowser();
const host = hostFor(visit);
const poster = (page) => page.locator(".poster [part=stage] svg");
const height = (page) => act(page, (player) => player.offsetHeight);
const words = (svg) => svg.locator("text").allTextContents();

for (const [width, form] of [[346, "compact"], [722, ""]]) {
  test(`each story's poster is its opening picture, which takes its place at ${width} px`, async (t) => {
    for (const id of await storyIds(await visit(t, ""))) {
      const { release, prepare } = held();
      const page = await host(t, `<stuckpod-player story="${id}" ${form}>Fallback</stuckpod-player>`, { prepare, width });
      const look = async (svg) => [await svg.boundingBox(), await words(svg), await height(page), Object.values(await button(page, "Play").boundingBox()).map(Math.round)];
      await poster(page).waitFor();
      const before = await look(poster(page));
      release();
      await hears(page, "ready");
      assert.deepEqual(await look(picture(page)), before, id);
      assert.equal(await page.locator(".poster").count(), 0);
      await page.close();
    }
  });
}

test("the poster has the page's theme and colours, and a press of its Play is not lost", async (t) => {
  const { release, prepare } = held();
  const page = await host(t, `<html lang="en"><main><h1>Docs</h1>${tag()}</main>`, { prepare, css: "body { background: black; color: white; --stuckpod-ink: rgb(250, 251, 252) }" });
  const fill = (selector) => poster(page).locator(selector).first().evaluate((shape) => getComputedStyle(shape).fill);
  assert.deepEqual([await fill("text.ink"), await fill(".sunk")], ["rgb(250, 251, 252)", "rgb(27, 35, 50)"]);
  await button(page, "Play").click();
  await button(page, "Pause").waitFor();
  await checkAccess(page, "the poster");
  release();
  await hears(page, "ready");
  assert.equal(await property(page, "playing"), true);
  await page.keyboard.press("k");
  await button(page, "Play").waitFor();
});

test("the poster follows a change of theme, however that is made", async (t) => {
  const page = await host(t, tag(), { prepare: held().prepare });
  const turns = (theme) => page.locator(theme === "dark" ? ".poster.dark" : ".poster:not(.dark)").waitFor();
  await turns("light");
  await page.emulateMedia({ colorScheme: "dark" });
  await turns("dark");
  await page.evaluate(() => (document.documentElement.dataset.theme = "light"));
  await turns("light");
  await act(page, (player) => player.setAttribute("theme", "dark"));
  await turns("dark");
});

test("another step, other settings or a picture of the author's get no poster", async (t) => {
  const { prepare } = held();
  const page = await host(t, tag('step="2"') + tag('settings="nodes=2"') + tag("", "<svg></svg>") + tag('id="plain"'), { prepare, height: 4000 });
  await poster(page).waitFor();
  assert.equal(await poster(page).count(), 1);
  await page.locator("#plain").evaluate((player) => player.goTo(3));
  assert.equal(await poster(page).count(), 0);
});

test("stuckpod.css keeps the same room before the script has come", async (t) => {
  const { release, prepare } = held("**/stuckpod.js");
  const body = `<link rel="stylesheet" href="${SUB_PATH}stuckpod.css">${tag("", "<a href=a>Fallback</a>")}${tag("compact")}`;
  const page = await host(t, body, { prepare, waitUntil: "commit" });
  await page.waitForFunction(() => document.styleSheets.length === 2);
  const measure = async () => {
    const all = [];
    for (const [width, height] of [[300, 900], [360, 560], [640, 360], [700, 900], [900, 700], [1280, 900]]) {
      await page.setViewportSize({ width, height });
      await frames(page, 2);
      all.push(await page.locator("stuckpod-player").evaluateAll((players) => players.map((player) => player.offsetHeight)));
    }
    return all;
  };
  const before = await measure();
  await page.route("**/*.wasm", () => {});
  release();
  await page.evaluate(() => customElements.whenDefined("stuckpod-player"));
  assert.deepEqual(await measure(), before);
});

for (const file of ["player_bg.wasm", "mount.js"]) {
  test(`after a failed download of ${file} it says so, and tries again`, async (t) => {
    let isDown = true;
    const prepare = (page) => page.route(`**/${file}*`, (route) => (isDown ? route.abort() : route.continue()));
    const page = await host(t, tag("autoplay", "Fallback"), { prepare, expectErrors: true });
    await sees(page, "Check the connection");
    await sees(page, "Fallback");
    assert.doesNotMatch((await heard(page))[0], /TypeError/);
    assert.equal(await property(page, "playing"), false);
    isDown = false;
    await button(page, "Try again").click();
    await hears(page, "ready");
    assert.equal(await property(page, "playing"), true);
  });
}

test("a module script right after the tag can call its methods", async (t) => {
  const page = await host(t, `${tag()}<script type="module">document.querySelector("stuckpod-player").goTo(3)</script>`, { csp: "" });
  await sees(page, "Step 3 of 7");
});

test("it has a width in a figure that shrinks, a table's cell and a float, and fits them", async (t) => {
  const css = "main { width: 600px } figure { width: fit-content; margin: 0 } aside { float: left } table { border-spacing: 0 } td { padding: 0 }";
  const player = tag("compact");
  const page = await host(t, `<main><figure>${player}</figure><table><tr><td>${player}</table><aside>${player}</aside></main>`, { css, height: 2200 });
  await picture(page).nth(2).waitFor();
  assert.deepEqual(await page.locator("stuckpod-player").evaluateAll((all) => all.map((player) => player.offsetWidth)), [600, 600, 600]);
});
