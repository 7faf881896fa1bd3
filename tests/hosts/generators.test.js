// The recipes that are slow to build.

import { symlink } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { SUB_PATH, button, run, useBrowser } from "../browser/harness.js";
import { DRAIN, RECIPE, buildHost, readHost, readScenario } from "../browser/recipes.js";

const visit = useBrowser();

function buildMkDocs(heading) {
  return buildHost(heading, {
    scaffold: (url) => ({
      "mkdocs.yml": `site_name: Docs
site_url: ${url}
theme:
  name: material
  font: false
  features: [navigation.instant]
  palette:
    - { scheme: default, toggle: { icon: material/brightness-7, name: Go dark } }
    - { scheme: slate, toggle: { icon: material/brightness-4, name: Go light } }
nav: [Home: index.md, Storage: storage.md, Other: other.md]
${RECIPE}`,
      "docs/index.md": "# Home",
      "docs/storage.md": `# Disks\n\n${RECIPE}`,
      "docs/other.md": "Nothing here.",
      "docs/drain.yaml": DRAIN,
    }),
    build: async (folder) => (await run(folder, "mkdocs", "build", "--strict"), join(folder, "site")),
  });
}

test("a scenario in MkDocs Material, opened directly and by instant navigation", async (t) => {
  const site = await buildMkDocs("A scenario in MkDocs");
  await readScenario(await visit(t, `${site}storage/`));
  const page = await visit(t, site);
  await page.waitForLoadState("networkidle");
  await page.getByRole("link", { name: "Storage" }).filter({ visible: true }).first().click();
  await readScenario(page);
});

test("MkDocs Material, with instant navigation", async (t) => {
  const page = await visit(t, `${await buildMkDocs("MkDocs Material")}storage/`);
  await readHost(page, { darken: () => page.getByTitle("Go dark").click(), instant: true });
});

test("Hugo", async (t) => {
  // Hugo ships no theme. This one toggles as most of them do.
  const layout = `<!doctype html><title>Docs</title>
<a href="{{ relURL "storage/" }}">Storage</a> <a href="{{ relURL "other/" }}">Other</a>
<button onclick="document.body.classList.toggle('dark')">Go dark</button>{{ .Content }}`;
  const site = await buildHost("Hugo", {
    scaffold: (url) => ({
      "hugo.toml": `baseURL = "${url}"\n`,
      "layouts/_default/single.html": layout,
      "content/storage.md": `# Disks\n\n${RECIPE}`,
      "content/other.md": "Nothing here.",
    }),
    build: async (folder) => (await run(folder, "hugo"), join(folder, "public")),
  });
  const page = await visit(t, `${site}storage/`);
  await readHost(page, { darken: () => button(page, "Go dark").click() });
});

test("Docusaurus", async (t) => {
  const site = await buildHost("Docusaurus", {
    scaffold: (url) => ({
      "package.json": "{}",
      "docusaurus.config.js": `const baseUrl = "${SUB_PATH}";
export default {
  title: "Docs",
  url: "${new URL(url).origin}",
  baseUrl,
  trailingSlash: true,
  presets: [["classic", { docs: { routeBasePath: "/" }, blog: false }]],
  ${RECIPE}
};`,
      "docs/index.md": "# Home",
      "docs/storage.mdx": `# Storage\n\n${RECIPE}`,
      "docs/other.md": "# Other\n\nNothing here.",
    }),
    build: async (folder) => {
      await symlink(process.env.HOST_MODULES, join(folder, "node_modules"));
      await run(folder, "node_modules/.bin/docusaurus", "build");
      return join(folder, "build");
    },
  });
  const page = await visit(t, `${site}storage/`);
  await readHost(page, { darken: () => button(page, /dark and light mode/).click(), instant: true });
});
