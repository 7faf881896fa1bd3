// Times `explain` on made-up snapshots, in the command and in the page. It judges nothing.
// After `cargo build --release` and `scripts/build`: node tests/bench/explain.js

import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { DIST, STRICT_CSP, launch, serve } from "../browser/harness.js";
import { NOW, writeSnapshot } from "./snapshot.js";

const COMMAND = fileURLToPath(new URL("../../target/release/stuckpod", import.meta.url));
const RUNS = 3;

/** The median run, by GNU time. */
function native(file) {
  const runs = Array.from({ length: RUNS }, () => {
    const call = ["-f", "%e %U %S %M", COMMAND, "explain", file, "--json", "--now", NOW];
    const { status, stderr, error } = spawnSync("time", call, { encoding: "utf8", stdio: ["ignore", "ignore", "pipe"] });
    if (status !== 0) throw error ?? new Error(stderr);
    const [wall, user, system, kilobytes] = stderr.split(" ").map(Number);
    return { wall, cpu: user + system, peak: kilobytes * 1024 };
  });
  const { wall, cpu, peak } = runs.sort((a, b) => a.wall - b.wall)[RUNS >> 1];
  return `${wall} s (${cpu.toFixed(2)} s of CPU), peak ${Math.round(peak / 1e6)} MB`;
}

/** From choosing the file until the Nodes are drawn, with the main thread's longest pause. */
async function inBrowser(file) {
  const [browser, site] = await Promise.all([launch(), serve(DIST, { headers: { "content-security-policy": STRICT_CSP } })]);
  const page = await browser.newPage();
  await page.goto(`${site.url}?view=explain`);
  await page.locator("[name=now]").fill(NOW);
  await page.evaluate(() => {
    Object.assign(globalThis, { pause: 0, last: performance.now(), told: new Set() });
    setInterval(() => {
      globalThis.pause = Math.max(globalThis.pause, performance.now() - globalThis.last);
      globalThis.last = performance.now();
      globalThis.told.add(document.querySelector(".explain [role=status]").textContent);
    }, 10);
  });
  const start = performance.now();
  await page.locator("[name=files]").setInputFiles(file);
  await page.locator("li.node").first().waitFor({ timeout: 0 });
  const seconds = (performance.now() - start) / 1000;
  const [pause, told] = await page.evaluate(() => [globalThis.pause, globalThis.told.size]);
  await browser.close();
  return `${seconds.toFixed(1)} s, longest pause ${Math.round(pause)} ms, ${told} progress messages`;
}

const folder = mkdtempSync(join(tmpdir(), "stuckpod-"));
try {
  for (const [nodes, command, page] of [[500, true, true], [1000, false, true], [5000, true, false]]) {
    const file = join(folder, "snapshot.json");
    writeSnapshot(file, nodes);
    console.log(`${nodes} Nodes, ${Math.round(statSync(file).size / 1e6)} MB`);
    if (command) console.log(`  command: ${native(file)}`);
    if (page) console.log(`  page: ${await inBrowser(file)}`);
  }
} finally {
  rmSync(folder, { recursive: true });
}
