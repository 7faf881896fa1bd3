// Picks the site's view by its address. The front page is plain HTML, and is drawn before any WASM has come.

import "./stuckpod.js";

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @param {unknown} cause */
const failure = (cause) => Object.assign(document.createElement("p"), { role: "alert", textContent: `Stuckpod could not start: ${cause}` });

/** The element's own, so that the two share a download. */
const load = Reflect.get(Object(customElements.get("stuckpod-player")), "load");

const query = new URLSearchParams(location.search);
const root = document.createElement("div");

/** The picture stays, in the room that the player reserves, until the player has loaded. */
function playOpening() {
  const [opening, player] = [find(".opening"), document.createElement("stuckpod-player")];
  player.setAttribute("story", opening.dataset.plays ?? "");
  player.toggleAttribute("compact");
  player.toggleAttribute("autoplay", !matchMedia("(prefers-reduced-motion: reduce)").matches);
  player.append(find(".opening .art"));
  opening.append(player);
}

function showFront() {
  playOpening();
  const filter = () => {
    const symptom = find(".symptoms :checked").getAttribute("value");
    for (const poster of find(".posters").children) {
      const statuses = [...poster.querySelectorAll(".statuses code")].map((status) => status.textContent);
      poster.toggleAttribute("hidden", Boolean(symptom) && !statuses.includes(symptom ?? ""));
    }
  };
  addEventListener("change", filter);
  // On Back, the browser restores the choice and fires no change.
  addEventListener("pageshow", filter);
}

async function showStory() {
  document.body.classList.add(query.has("embed") ? "embedded" : "playing");
  if (query.has("embed")) document.documentElement.dataset.theme = query.get("theme") ?? "auto";
  // This stands until the WASM has come, and stays if it can't.
  const plainPage = document.querySelector(`[data-story="${CSS.escape(query.get("story") ?? "")}"] .read`);
  root.append(plainPage?.cloneNode(true) ?? "");
  root.className = "story";
  find("main").prepend(root);
  /** @param {string} name */
  const download = async (name) => (await import("./download.js")).save(find("stuckpod-player"), name);
  try {
    /** @type {typeof import("./mount.js")} */
    const bundle = await load();
    bundle.showStory(root, download);
  } catch (cause) {
    root.prepend(failure(cause));
  }
}

async function showExplain() {
  find("main").replaceChildren(root);
  document.title = "Explain my stuck Pod · Stuckpod";
  await import("./explain.js").then(
    ({ open }) => open(root),
    () => root.append("This page could not be loaded. Check the connection, and try again."),
  );
}

async function showLab() {
  find("main").replaceChildren(root);
  document.title = "The lab · Stuckpod";
  document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href: "lab.css" }));
  root.textContent = "Loading…";
  try {
    /** @type {[typeof import("./scenario.js"), typeof import("./download.js")]} */
    const [bundle, { saveText }] = await Promise.all([load(true), import("./download.js")]);
    const spawn = () => new Worker(new URL("lab-worker.js", import.meta.url), { type: "module" });
    bundle.showLab(root, bundle.readFile, saveText, spawn);
  } catch (cause) {
    root.replaceChildren(failure(cause));
  }
}

// Any other parameter is one that another site has added.
if (query.get("view") === "explain") showExplain();
else if (query.get("view") === "lab") showLab();
else if (["story", "step", "embed"].some((name) => query.has(name))) showStory();
else showFront();
document.body.classList.remove("unrouted");
