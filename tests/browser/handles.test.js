// What a reader does in the picture, and when a beat's words come.

import assert from "node:assert/strict";
import { test } from "node:test";
import { checkAccess } from "./access.js";
import { button, narration, picture, property, sees, useBrowser } from "./harness.js";

const visit = useBrowser();
const still = { reducedMotion: "reduce" };
const MACHINE = "?story=detach-on-node-failure&step=1&beat=3";

test("a finger pulls the plug and cuts the cable", async (t) => {
  const page = await visit(t, MACHINE, { ...still, width: 360, height: 640, hasTouch: true });
  await button(page, "Pull the plug").tap();
  await sees(picture(page), /has stopped|Powered off/);
  await button(page, "Cut the cable").tap();
  await sees(picture(page), "still writing");
  for (const name of ["Pull the plug", "Cut the cable"]) {
    const { width, height } = await button(page, name).boundingBox();
    assert.ok(Math.min(width, height) >= 39.5, `${name} is ${width} by ${height}`);
  }
  await checkAccess(page, "the handles");
});

test("keys press a handle, and the player keeps the focus when the handle goes", async (t) => {
  const page = await visit(t, "?story=attach-limits&step=4", still);
  await picture(page).waitFor();
  await page.locator(".player").focus();
  await page.keyboard.press("Tab");
  assert.ok(await button(page, "Plug it in").evaluate((handle) => handle.matches(":focus")));
  await page.keyboard.press("Space");
  await sees(narration(page), "over the ceiling of 8");
  assert.equal(await property(page, "playing"), false);
  await page.keyboard.press("ArrowRight");
  await sees(narration(page), "No Node passes");
});

test("a pointer moves the ceiling, and the address keeps it", async (t) => {
  const page = await visit(t, "?story=attach-limits&step=1&beat=5", still);
  await button(page, "Use machines with 26 slots").click();
  await sees(picture(page), "allocatable.count: 26");
  await page.waitForURL(/ceiling=26/);
});

test("words wait for their picture, and a lead stands in for them", async (t) => {
  const beat = "?story=attach-limits&step=6&beat=3";
  const early = await visit(t, `${beat}&ms=600`);
  await sees(picture(early), "8 of 8");
  await sees(early.locator(".lead"), "detaching");
  assert.equal(await narration(early).innerText(), "");

  const late = await visit(t, beat);
  await sees(picture(late), "7 of 8");
  await sees(narration(late), "has 7 slots taken");
});

test("a screen reader gets the objects of a close-up, and what joins them", async (t) => {
  const page = await visit(t, "?story=detach-on-node-failure&step=4&beat=2", still);
  const description = await picture(page).getAttribute("aria-label");
  assert.match(description, /Pod web-a keeps VolumeAttachment\. VolumeAttachment blocks Pod web-b\./);
});
