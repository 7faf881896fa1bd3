// Saves a text as a file, or the picture on screen as a standalone SVG, even in the middle of a motion.

const SVG = "http://www.w3.org/2000/svg";
/** What `picture.css` sets. As attributes, these need no style sheet. */
const TEXT = ["fill", "font-family", "font-size", "font-weight", "text-anchor"];
const SHAPE = ["fill", "stroke", "stroke-width", "stroke-opacity", "stroke-dasharray", "stroke-linecap", "stroke-linejoin"];

/**
 * @param {string} name
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function element(name, attributes, ...children) {
  const made = document.createElementNS(SVG, name);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/** @param {Element} shape */
function styled(shape) {
  const [copy, style] = [/** @type {Element} */ (shape.cloneNode(true)), getComputedStyle(shape)];
  copy.removeAttribute("class");
  for (const name of shape.localName === "text" ? TEXT : SHAPE) copy.setAttribute(name, style.getPropertyValue(name));
  return copy;
}

/**
 * @param {HTMLElement} player
 * @param {string} name The file's.
 */
export function save(player, name) {
  const picture = /** @type {SVGSVGElement} */ (player.shadowRoot?.querySelector("[part=stage] .picture"));
  const { width, height } = picture.viewBox.baseVal;
  const fill = getComputedStyle(picture.closest(".card") ?? picture).backgroundColor;
  const svg = element(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}`, role: "img" },
    element("title", {}, picture.ariaLabel ?? ""),
    element("rect", { width, height, rx: 14, fill }),
    ...[...picture.children].map(styled),
  );
  saveText(new XMLSerializer().serializeToString(svg), name, "image/svg+xml");
}

/**
 * @param {string} text
 * @param {string} name The file's.
 */
export function saveText(text, name, type = "application/yaml") {
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  // Safari reads the address some time after the click.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
