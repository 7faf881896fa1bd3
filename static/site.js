// The site around the element: it picks a view by the address, and keeps the address in step.

/** @typedef {CustomEvent<{ query: string, jumped: boolean }>} PlaceEvent */

/**
 * @param {ParentNode} scope
 * @param {string} selector
 */
const find = (scope, selector) => /** @type {HTMLElement} */ (scope.querySelector(selector));

/** @param {Element} template */
const copyOf = (template) => document.importNode(/** @type {HTMLTemplateElement} */ (template).content, true);

const main = find(document, "main");
/** Written at build time. Its posters are also the list of stories. */
const front = find(main, ".front");
const posters = find(front, ".posters");

/** What an iframe's address may say besides a link: the element's attributes, by their own names. */
const EMBED_ATTRIBUTES = ["steps", "theme", "autoplay", "loop", "compact"];

/** @param {string | null} id */
function storyOf(id) {
  const poster = [...posters.children].find((poster) => poster.getAttribute("data-story") === id?.trim());
  if (!poster) return;
  return {
    title: find(poster, ".kicker span").textContent,
    question: find(poster, "h2").textContent,
    plainPage: /** @type {HTMLAnchorElement} */ (find(poster, ".read")).href,
    steps: find(poster, "template"),
    next: poster.getAttribute("data-next"),
  };
}

function filterBySymptom() {
  const symptom = find(front, ".symptoms :checked").getAttribute("value");
  for (const poster of posters.children) {
    poster.toggleAttribute("hidden", Boolean(symptom) && poster.getAttribute("data-symptom") !== symptom);
  }
}

/** @param {Node} view */
function show(view) {
  main.replaceChildren(view);
  document.title = `${main.querySelector("h1")?.textContent || "Story"} · Stuckpod`;
}

/**
 * The element judges the link: whatever has no attribute of its own goes in `settings`.
 * @param {URLSearchParams} query
 * @param {string[]} attributes
 */
function playerFor(query, attributes) {
  const player = document.createElement("stuckpod-player");
  const own = ["story", "step", ...attributes];
  for (const [name, value] of query) if (own.includes(name)) player.setAttribute(name, value);
  const rest = location.search.slice(1).split("&");
  player.setAttribute("settings", rest.filter((pair) => !own.includes(pair.split("=")[0])).join("&"));
  const story = storyOf(player.getAttribute("story"));
  if (story) {
    const fallback = Object.assign(document.createElement("a"), { href: story.plainPage });
    fallback.append(`Read “${story.title}” as a page`);
    player.append(fallback);
  }
  return { player, story };
}

/** @param {URLSearchParams} query */
function showEmbed(query) {
  const { player, story } = playerFor(query, EMBED_ATTRIBUTES);
  document.body.classList.add("embedded");
  document.documentElement.dataset.theme = player.getAttribute("theme") ?? "auto";
  show(player);
  player.before(Object.assign(document.createElement("h1"), { textContent: story?.title ?? "Story" }));
  if (story) document.title = `${story.title} · Stuckpod`;
}

/** @param {URLSearchParams} query */
function showStory(query) {
  const { player, story } = playerFor(query, []);
  const view = copyOf(find(document, "#story"));
  const tools = find(view, ".tools");
  find(view, "h1").append(story?.title ?? "");
  find(view, ".lead").append(story?.question ?? "");
  find(tools, ".read").setAttribute("href", story?.plainPage ?? "");
  const next = storyOf(story?.next ?? null);
  if (next) Object.assign(find(tools, ".next a"), { href: `?story=${story?.next}`, textContent: next.question });
  else find(tools, ".next").remove();
  tools.before(player);
  offerTools(tools, player);
  player.addEventListener("stuckpod-place", followPlace);
  player.addEventListener("error", ({ detail: { message } }) => {
    if (player.shadowRoot?.querySelector("[part=error]")) return showProblem(message, player.getAttribute("story"));
    const alert = Object.assign(document.createElement("p"), { role: "alert", textContent: message });
    player.prepend(alert);
  });
  show(view);
}

/**
 * Each tool's code is fetched when it is first used.
 * @param {HTMLElement} tools
 * @param {HTMLElement} player
 */
function offerTools(tools, player) {
  const [toggle, panel] = [find(tools, ".embed"), /** @type {HTMLFormElement} */ (find(tools, "form"))];
  let place = "";
  const write = async () => {
    if (toggle.ariaExpanded === "true") (await import("./snippet.js")).fill(panel, place);
    panel.hidden = toggle.ariaExpanded !== "true";
  };
  player.addEventListener("stuckpod-place", (event) => {
    place = /** @type {PlaceEvent} */ (event).detail.query;
    tools.hidden = false;
    write();
  });
  panel.addEventListener("change", write);
  toggle.addEventListener("click", () => {
    toggle.ariaExpanded = String(toggle.ariaExpanded !== "true");
    write();
  });
  find(tools, ".download").addEventListener("click", async () => (await import("./download.js")).save(player, place));
}

/**
 * @param {string} message
 * @param {string | null} id The story that the link names, if any.
 */
function showProblem(message, id) {
  const [view, story] = [copyOf(find(document, "#problem")), storyOf(id)];
  find(view, ".lead").append(message);
  if (story) {
    find(view, "a").setAttribute("href", `?story=${id?.trim()}`);
    find(view, "a").append(`Open “${story.title}” with its default settings`);
    find(view, "ol").append(copyOf(story.steps));
  } else {
    find(view, ".instead").replaceWith(posters.cloneNode(true));
  }
  show(view);
}

async function showExplain() {
  const root = document.createElement("div");
  show(root);
  document.title = "Explain my stuck Pod · Stuckpod";
  await import("./explain.js").then(
    ({ open }) => open(root),
    () => root.append("This page could not be loaded. Check the connection, and try again."),
  );
}

/** Browsers limit how often the address may change, and a scrubber can change it every frame. */
const ADDRESS_PAUSE_MS = 350;
let changedAt = -ADDRESS_PAUSE_MS;
let pending = 0;

/** @param {Event} event */
function followPlace(event) {
  const { query, jumped } = /** @type {PlaceEvent} */ (event).detail;
  clearTimeout(pending);
  if (location.search === `?${query}`) return;
  const change = () => {
    changedAt = performance.now();
    history[jumped ? "pushState" : "replaceState"](null, "", `?${query}`);
  };
  const wait = changedAt + ADDRESS_PAUSE_MS - performance.now();
  if (jumped || wait <= 0) change();
  else pending = setTimeout(change, wait);
}

/** Added by other sites when a link is passed on. */
const TRACKER = /^utm_|clid$/;

/**
 * The first view whose test passes is shown.
 * @type {[(query: URLSearchParams) => boolean, (query: URLSearchParams) => void][]}
 */
const VIEWS = [
  [(query) => [...query.keys()].every((name) => TRACKER.test(name)), () => show(front)],
  [(query) => query.get("view") === "explain", showExplain],
  [(query) => query.has("embed"), showEmbed],
  [() => true, showStory],
];

function route() {
  clearTimeout(pending);
  const query = new URLSearchParams(location.search);
  VIEWS.find(([test]) => test(query))?.[1](query);
}

front.addEventListener("change", filterBySymptom);
// On Back, the browser restores the choice and fires no change.
addEventListener("pageshow", filterBySymptom);
addEventListener("popstate", route);
route();
document.body.classList.remove("unrouted");
