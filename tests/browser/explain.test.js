// The page at ?view=explain, in the release build.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { checkAccess } from "./access.js";
import { DIST, button, gzipped, sees, useBrowser } from "./harness.js";

const visit = useBrowser();
const EXPLAIN = "?view=explain";
const FULL = await readFile(new URL("../../src/explain/page/examples/full-nodes.yaml", import.meta.url), "utf8");

async function explain(page, text) {
  await page.locator("textarea").fill(text);
  await button(page, "Explain").click();
}

test("the bundle is small, and is loaded only by its own view", async (t) => {
  const names = ["explainer_bg.wasm", "explainer.js", "explain.js", "explain-worker.js", "explain.css"];
  const files = await Promise.all(names.map((name) => readFile(join(DIST, name))));
  assert.ok(files.reduce((bytes, file) => bytes + gzipped(file).length, 0) <= 600_000);
  const fetched = [];
  const page = await visit(t, "?story=rollout", { prepare: (page) => page.on("request", (request) => fetched.push(request.url())) });
  await button(page, "Play").waitFor();
  assert.deepEqual(fetched.filter((url) => url.includes("explain")), []);
  await page.locator(`header a[href="${EXPLAIN}"]`).click();
  await sees(page, "Nothing leaves this machine");
});

for (const [colorScheme, width] of [["light", 360], ["dark", 1280]]) test(`each example is answered accessibly, in the ${colorScheme} theme at ${width} px`, async (t) => {
  const page = await visit(t, EXPLAIN, { colorScheme, width });
  for (const [example, words] of [[/Pending Pod/, "2 of 9 Nodes"], [/won't attach/, "still attached"], [/failed Node/, "No clock runs"], [/full Nodes/, "detach from node-2"]]) {
    await button(page, example).click();
    await sees(page.locator(".answer"), words);
    await checkAccess(page, String(example));
  }
  await button(page, "What if it failed?").last().click();
  await sees(page, "If node-3 failed");
  await button(page, "Try it on every Node").click();
  await sees(page, "team=ml:NoSchedule");
});

test("a file from PowerShell reads the same, and several files add up", async (t) => {
  const page = await visit(t, EXPLAIN);
  const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le") });
  await page.locator("[name=files]").setInputFiles([file("a.yaml", FULL), file("b.json", '{"kind": "Node", "metadata": {"name": "extra"}}')]);
  await sees(page, "Needs attention: 2 Pods");
  assert.equal(await page.locator("li.node").count(), 4);
});

test("broken input gets its line, and stays in the box", async (t) => {
  const page = await visit(t, EXPLAIN);
  const text = '{"kind": "List",\n"items": [}';
  await explain(page, text);
  await sees(page.getByRole("alert"), /line 2/);
  assert.equal(await page.locator("textarea").inputValue(), text);
});

test("names stay text, and many Nodes are paged and filtered", async (t) => {
  const page = await visit(t, EXPLAIN);
  const items = Array.from({ length: 100 }, (_, n) => ({ kind: "Node", metadata: { name: `<img src=x>${n}` } }));
  await explain(page, JSON.stringify({ kind: "List", items }));
  await sees(page, "1 to 12 of 100");
  assert.deepEqual([await page.locator("li.node").count(), await page.locator(".explain img").count()], [12, 0]);
  await page.getByLabel("Filter by name").pressSequentially("x>4");
  await page.getByText("1 to 12 of 100").waitFor({ state: "detached" });
  await page.keyboard.type("2");
  await page.locator("li.node:only-child").getByText("<img src=x>42").waitFor();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await sees(page, "If <img src=x>42 failed");
});

test("asking for more reasons moves the focus to the first new one", async (t) => {
  const page = await visit(t, EXPLAIN);
  await explain(page, "Warning Odd 1m kubelet Something: odd\n".repeat(60));
  await button(page, /Show more/).press("Enter");
  assert.match(await page.locator(".card:focus h3").innerText(), /^51\. /);
});

test("the snapshot's command can be copied", async (t) => {
  const page = await visit(t, EXPLAIN, { permissions: ["clipboard-read", "clipboard-write"] });
  await button(page, "Copy").click();
  await button(page, "Copied").waitFor();
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /^kubectl get nodes,.*,events -A -o json/);
});
