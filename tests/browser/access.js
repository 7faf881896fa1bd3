// What every view must hold for a reader with a screen reader, a finger or a large zoom.

import assert from "node:assert/strict";
import axe from "axe-core";

/** Runs in the page. A label is its control's target, and a link or a term in a sentence goes with the line. */
function smallTargets() {
  const roots = [document, ...[...document.querySelectorAll("stuckpod-player")].map((player) => player.shadowRoot)];
  const controls = roots.flatMap((root) => [...root.querySelectorAll("a, button, input, select, summary, textarea")]);
  const inSentence = (control) => control.matches("a") && getComputedStyle(control).display === "inline" && control.parentElement.innerText !== control.innerText;
  // A poster's link is stretched over its card.
  const target = (control) => control.closest("label, .posters li:has(h2 > a) > h2")?.closest("label, li") ?? control;
  return controls
    .filter((control) => control.checkVisibility() && !inSentence(control) && !control.matches(".term"))
    .filter((control) => Math.min(target(control).offsetWidth, target(control).offsetHeight) < 40)
    .map((control) => `${control.offsetWidth} by ${control.offsetHeight}: ${control.outerHTML.slice(0, 120)}`);
}

export async function checkAccess(page, where) {
  if (!(await page.evaluate(() => "axe" in globalThis))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run({ resultTypes: ["violations"] }));
  assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 120)}`), [], where);
  assert.deepEqual(await page.evaluate(smallTargets), [], where);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), page.viewportSize().width, where);
}
