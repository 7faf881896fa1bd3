// Picks the site's view by its address. The front page is plain HTML, and is drawn before any WASM has come.

import "./stuckpod.js";

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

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
    const bundle = await Reflect.get(Object(customElements.get("stuckpod-player")), "load")();
    bundle.showStory(root, download);
  } catch (cause) {
    root.prepend(Object.assign(document.createElement("p"), { role: "alert", textContent: `Stuckpod could not start: ${cause}` }));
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

// Any other parameter is one that another site has added.
if (query.get("view") === "explain") showExplain();
else if (["story", "step", "embed"].some((name) => query.has(name))) showStory();
else showFront();
document.body.classList.remove("unrouted");
