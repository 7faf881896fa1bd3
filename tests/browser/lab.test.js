// The page at ?view=lab.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { checkAccess } from "./access.js";
import { DIST, ROOT, SUB_PATH, button, inView, picture, sees, serve, useBrowser } from "./harness.js";

const visit = useBrowser();
const DRAIN = await readFile(join(ROOT, "docs/examples/drain.yaml"), "utf8");
const PRIVATE = `# hush\n${DRAIN.replace("{name: pg, image:", "{name: pg, env: [{name: KEY, value: hush}], image:").replace("The budget says no", "No </script> way")}---
{apiVersion: v1, kind: Secret, metadata: {name: hush}}\n`;

const editor = (page) => page.getByRole("textbox", { name: "Scenario" });
const gallery = (page) => page.getByLabel("Examples and drafts");

async function lab(t, options) {
  const page = await visit(t, "?view=lab", { reducedMotion: "reduce", ...options });
  await sees(page, "Step 1 of 3");
  return page;
}

test("each example plays", async (t) => {
  const page = await lab(t);
  const examples = await gallery(page).locator("optgroup option").allTextContents();
  assert.equal(examples.length, 5);
  for (const label of examples) {
    await gallery(page).selectOption({ label });
    await page.getByRole("group", { name: label }).waitFor();
  }
  await checkAccess(page, "the lab");
});

test("the player follows the typing, and an error leaves the last picture and points at its line", async (t) => {
  const page = await lab(t);
  await page.locator("stuckpod-player").evaluate((player) => player.goTo(2));
  await editor(page).fill(DRAIN.replace("The budget says no", "Refused"));
  await sees(page, "Step 2 of 3 · Refused");
  for (const [wrong, line, cause] of [["  replica: [", /Line \d+/, /./], ["  replicas: three", "Line 18", /three/]]) {
    await editor(page).fill(DRAIN.replace("  replicas: 3", wrong));
    await sees(page.locator("#lab-error"), cause);
    await button(page, line).click();
  }
  assert.equal(await editor(page).evaluate(({ value, selectionStart, selectionEnd }) => value.slice(selectionStart, selectionEnd)), "  replicas: three");
  assert.equal(await page.locator(".editor mark").textContent(), "18");
  await sees(page, "Step 2 of 3 · Refused");
  await button(page, "Share").click();
  await sees(page, "Only a scenario with no error");
});

test("what is typed outlasts a reload, an example, a file and another tab", async (t) => {
  const page = await lab(t);
  await editor(page).fill("title: Mine\nbroken: [");
  await page.reload();
  assert.equal(await editor(page).inputValue(), "title: Mine\nbroken: [");

  const other = await page.context().newPage();
  await other.goto(page.url());
  await editor(other).fill("title: Theirs");
  await editor(page).fill("title: Mine again");
  await gallery(page).selectOption("zone");
  const dataTransfer = await page.evaluateHandle((text) => {
    const data = new DataTransfer();
    data.items.add(new File([text], "dropped.yaml"));
    return data;
  }, DRAIN.replace("Draining the", "Dropped"));
  await page.dispatchEvent("h1", "drop", { dataTransfer });
  await page.getByRole("group", { name: "Dropped Nodes" }).waitFor();
  const drafts = () => gallery(page).locator("[label='Your drafts'] option").allTextContents();
  assert.deepEqual((await drafts()).map((label) => label.split(" (")[0]), ["Dropped Nodes under a database", "Mine again", "Theirs"]);

  page.once("dialog", (dialog) => dialog.accept());
  await button(page, "Delete draft").click();
  await page.locator("#lab-error p").waitFor();
  assert.deepEqual([await editor(page).inputValue(), (await drafts()).length], ["title: Mine again", 2]);
});

test("the values of a Secret last as long as the tab, and a draft that has them already opens whole", async (t) => {
  const text = `${DRAIN}---\n{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {password: hush}}\n`;
  const page = await lab(t);
  await editor(page).fill(text);
  await sees(page, "last only as long as this tab");
  await page.reload();
  assert.equal(await editor(page).inputValue(), text);
  assert.doesNotMatch(await page.evaluate(() => JSON.stringify(localStorage)), /hush/);

  const openTab = async () => {
    const tab = await page.context().newPage();
    await tab.goto(page.url());
    await sees(tab, "Step 1 of 3");
    return editor(tab).inputValue();
  };
  assert.equal(await openTab(), text.replace("{password: hush}", '{"password":""}'));
  await page.evaluate((text) => localStorage.setItem(`stuckpod-draft-${Date.now()}`, text), text);
  assert.equal(await openTab(), text);
});

test("a file with an unknown field plays under a banner, and can't be shared", async (t) => {
  const page = await lab(t);
  await editor(page).fill(DRAIN.replace("maxUnavailable", "maxUnavailble"));
  await sees(page.locator("#lab-error"), "Did you mean `maxUnavailable`?");
  await sees(page.locator("[part=warning]"), "maxUnavailble");
  await picture(page).waitFor();
  await checkAccess(page, "the banner");
  await button(page, "Share").click();
  await sees(page, "Only a scenario with no error");
});

test("with no storage, the page says so and asks before it replaces the text", async (t) => {
  const prepare = (page) => page.addInitScript(() => (Storage.prototype.setItem = () => { throw new DOMException("", "QuotaExceededError"); }));
  const page = await lab(t, { prepare });
  await editor(page).fill("title: Mine");
  await sees(page, "no room to keep your text");
  page.once("dialog", (dialog) => dialog.dismiss());
  await gallery(page).selectOption("zone");
  assert.equal(await editor(page).inputValue(), "title: Mine");
});

test("a link and a snippet play without what is private, and a download is as typed", async (t) => {
  const page = await lab(t);
  await editor(page).fill(PRIVATE);
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download").click()]);
  assert.equal(await readFile(await download.path(), "utf8"), PRIVATE);

  await button(page, "Share").click();
  const link = await page.locator(".link input").inputValue();
  await button(page, "Embed").click();
  await page.getByLabel("Compact").check();
  const snippet = await page.getByLabel("Snippet").inputValue();

  const reader = await visit(t, link);
  await sees(reader, "Step 1 of 3");
  assert.doesNotMatch(snippet + (await editor(reader).inputValue()), /hush/);
  await editor(reader).fill("title: Changed");
  await reader.reload();
  assert.equal(await editor(reader).inputValue(), "title: Changed");
  await reader.goto(link.slice(0, -20));
  await sees(reader, "cut off or damaged");
  assert.equal(await editor(reader).inputValue(), "title: Changed");

  const { origin } = await serve(DIST, { pages: { "/index.html": `<!doctype html><title>Docs</title>${snippet.replaceAll(new URL(".", link).href, SUB_PATH)}` } });
  const host = await visit(t, origin);
  await picture(host).waitFor();
  await host.locator("stuckpod-player[compact]").evaluate((player) => player.goTo(2));
  await sees(host, "No </script> way");
});

test("on a phone the text and the player take turns, and the error shows with both", async (t) => {
  const page = await lab(t, { width: 360, height: 640 });
  const tab = (name) => page.locator(".tabs").getByRole("button", { name });
  await tab("Edit").click();
  await editor(page).fill(DRAIN.replace("steps:", "stepz:"));
  await sees(page, "Did you mean");
  await inView(page, ["#lab-error"]);
  await checkAccess(page, "the lab");
  await tab("Play").click();
  await sees(page, "Did you mean");
  await picture(page).waitFor();
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});
