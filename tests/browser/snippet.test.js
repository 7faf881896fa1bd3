// The Embed panel's snippets, as `scripts/serve` gives them, pasted unchanged into a page of another origin.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { after, before, test } from "node:test";
import { DIST, ROOT, button, drawing, inView, picture, scratch, sees, serve, useBrowser } from "./harness.js";
import { held } from "./host.js";

const visit = useBrowser();
const still = { reducedMotion: "reduce" };
let server, site;

/** Trunk does not tell which port it got for 0. */
async function freePort() {
  const probe = createServer();
  await once(probe.listen(0, "127.0.0.1"), "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

before(async () => {
  const options = ["--release", "--no-autoreload", `--port=${await freePort()}`, `--dist=${await scratch()}`];
  server = spawn("scripts/serve", options, { cwd: ROOT, stdio: ["ignore", "pipe", "inherit"] });
  site = await new Promise((resolve, reject) => {
    let output = "";
    server.stdout.on("data", (chunk) => (output += chunk).match(/http:\/\/127\.0\.0\.1:\d+\//)?.forEach(resolve));
    server.on("exit", () => reject(new Error(output)));
  });
});
after(() => server.kill());

async function snippet(t, query, ...choices) {
  const page = await visit(t, site + query, { ...still, permissions: ["clipboard-read", "clipboard-write"] });
  await button(page, "Embed").click();
  for (const choice of choices) await page.getByLabel(choice, { exact: true }).check();
  await button(page, "Copy").click();
  await sees(page, "Copied");
  return page.evaluate(() => navigator.clipboard.readText());
}

async function paste(t, html, options) {
  const { origin } = await serve(DIST, { pages: { "/index.html": `<!doctype html><p>Above</p>${html}<p id="below">Below</p>` } });
  return visit(t, origin, { ...still, ...options });
}

test("the snippet plays, and shifts no text however late its script is", async (t) => {
  const { release, prepare } = held("**/stuckpod.js");
  const page = await paste(t, await snippet(t, "?story=attach-limits"), { prepare, waitUntil: "commit" });
  await page.waitForFunction(() => document.styleSheets.length === 1);
  const before = await page.locator("#below").boundingBox();
  release();
  await picture(page).waitFor();
  assert.deepEqual(await page.locator("#below").boundingBox(), before);
  await button(page, "Next").click();
  await sees(page, "Go back to when the Nodes were new");
});

test("it keeps the beat, the settings and the moves, and so does its fallback", async (t) => {
  const element = await snippet(t, "?story=attach-limits&step=4&beat=2&nodes=4", "Compact");
  assert.match(element, /<stuckpod-player story="attach-limits" step="4" settings="beat=2&amp;nodes=4" compact>/);
  assert.match(element, /href="[^"]*\?story=attach-limits&amp;step=4&amp;beat=2&amp;nodes=4"/);
  const moved = "?story=detach-on-node-failure&step=2&from=60&do=60:cordon:node-2&at=70";
  const frame = await paste(t, await snippet(t, moved, "iframe"));
  await sees(frame.frameLocator("iframe"), "You are in charge");
  const page = await paste(t, await snippet(t, moved));
  assert.match((await drawing(page)).join(), /cordoned/i);
});

for (const form of [["iframe"], ["iframe", "Compact"]]) {
  test(`the frame fits its player, and prints every step: ${form}`, async (t) => {
    const page = await paste(t, await snippet(t, "?story=detach-on-node-failure", ...form), { height: 1100 });
    const inner = page.frameLocator("iframe");
    const spare = () => inner.locator("stuckpod-player").evaluate((player) => innerHeight - player.getBoundingClientRect().bottom);
    for (const width of [376, 1280, 720]) {
      await page.setViewportSize({ width, height: 1100 });
      await page.frames()[1].waitForFunction((width) => innerWidth === width - 16 && document.querySelector("stuckpod-player")?.shadowRoot.querySelector(".controls"), width);
      await inView(inner, [".controls"], `at ${width}`);
      assert.ok((await spare()) < 100, `${await spare()} px are empty at ${width}`);
    }
    assert.equal(await inner.locator(".transcript .next a").getAttribute("target"), "_blank");
    await page.emulateMedia({ media: "print" });
    await inView(inner, [".transcript li:last-child", ".stage"], "in print");
  });
}

test("without scripts, the frame shows its own story's card", async (t) => {
  const page = await paste(t, await snippet(t, "?story=rollout", "iframe"), { javaScriptEnabled: false });
  const links = page.frameLocator("iframe").getByRole("link", { name: "Read as a page" });
  await links.first().waitFor();
  assert.deepEqual([await links.count(), await links.getAttribute("href")], [1, "stories/rollout.html"]);
});
