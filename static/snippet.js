// The site's Embed panel.

/** The parts of a link that say where the reader is within a step, and are no settings. */
const POSITION = ["story", "step", "beat", "ms", "from", "do", "at", "goal"];
const FLAGS = ["compact", "autoplay", "loop"];
/** In pixels: enough for the player at the width of a docs page or a phone. */
const FRAME_HEIGHT = { compact: 650, full: 1410 };

/** @param {string} text */
const escape = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");

/**
 * @param {string} place The player's link, without the `?`.
 * @param {FormData} choices
 * @param {string} title
 */
function snippet(place, choices, title) {
  const link = new URLSearchParams(place);
  const [story, step] = [link.get("story") ?? "", link.get("step") ?? ""];
  const settings = place.split("&").filter((pair) => !POSITION.includes(pair.split("=")[0]));
  const flags = FLAGS.filter((flag) => choices.has(flag));
  /** @param {string} path */
  const address = (path) => escape(new URL(path, import.meta.url).href);

  if (choices.get("form") === "iframe") {
    const page = address(`index.html?${[`story=${story}`, `step=${step}`, ...settings, "embed", ...flags].join("&")}`);
    const height = FRAME_HEIGHT[choices.has("compact") ? "compact" : "full"];
    return `<iframe src="${page}" title="${escape(title)}" width="100%" height="${height}" frameborder="0" loading="lazy" allow="fullscreen; clipboard-write"></iframe>`;
  }
  const values = Object.entries({ story, step, settings: settings.join("&") }).filter(([, value]) => value);
  const attributes = [...values.map(([name, value]) => `${name}="${escape(value)}"`), ...flags];
  return `<script type="module" src="${address("stuckpod.js")}"></script>
<stuckpod-player ${attributes.join(" ")}>
  <a href="${address(`stories/${story}.html`)}">${escape(title)}</a>
</stuckpod-player>`;
}

/**
 * @param {HTMLFormElement} panel
 * @param {string} place
 */
export function fill(panel, place) {
  const field = /** @type {HTMLTextAreaElement} */ (panel.querySelector("textarea"));
  const status = /** @type {HTMLElement} */ (panel.querySelector("[role=status]"));
  const text = snippet(place, new FormData(panel), document.querySelector("h1")?.textContent ?? "");
  if (text === field.value) return;
  field.value = text;
  status.textContent = "";
  /** @type {HTMLElement} */ (panel.querySelector("button")).onclick = async () => {
    field.select();
    const copied = await navigator.clipboard?.writeText(text).then(() => true, () => false);
    status.textContent = copied ? "Copied" : "Selected: copy it with your keyboard";
  };
}
