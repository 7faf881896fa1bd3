// The recipes that are quick to build. tests/hosts has the others.

import { join } from "node:path";
import { test } from "node:test";
import { STRICT_CSP, run, useBrowser } from "./harness.js";
import { DRAIN, RECIPE, buildHost, readHost, readScenario } from "./recipes.js";

const visit = useBrowser();

test("plain HTML", async (t) => {
  const html = (body) => `<!doctype html><title>Docs</title><a href="index.html">Storage</a> <a href="other.html">Other</a>${body}`;
  const site = await buildHost("Plain HTML", {
    scaffold: () => ({ "index.html": html(RECIPE), "other.html": html("<p>Nothing here.") }),
    build: (folder) => folder,
    headers: { "content-security-policy": STRICT_CSP },
  });
  const page = await visit(t, site);
  await readHost(page, { darken: () => page.evaluate(() => document.documentElement.classList.add("dark")) });
});

test("a scenario in plain HTML", async (t) => {
  const site = await buildHost("A scenario in plain HTML", {
    scaffold: () => ({ "index.html": `<!doctype html><title>Docs</title>${RECIPE}`, "drain.yaml": DRAIN }),
    build: (folder) => folder,
    headers: { "content-security-policy": STRICT_CSP },
  });
  await readScenario(await visit(t, site));
});

test("mdBook", async (t) => {
  const site = await buildHost("mdBook", {
    scaffold: () => ({
      "book.toml": '[book]\ntitle = "Docs"\n',
      "src/SUMMARY.md": "- [Other](part/other.md)\n- [Storage](storage.md)\n",
      "src/storage.md": `# Disks\n\n${RECIPE}`,
      "src/part/other.md": "Nothing here.",
    }),
    build: async (folder) => (await run(folder, "mdbook", "build"), join(folder, "book")),
  });
  const page = await visit(t, `${site}storage.html`);
  const darken = async () => {
    await page.getByRole("button", { name: "Change theme" }).click();
    await page.getByRole("menuitem", { name: "Navy" }).click();
  };
  await readHost(page, { darken });
});
