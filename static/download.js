// Saves a text as a file, or the picture on screen as a standalone SVG, with its words as a caption.

const SVG = "http://www.w3.org/2000/svg";
/** What `picture.css` sets. As attributes, these need no style sheet. */
const TEXT = ["fill", "font-family", "font-size", "font-weight", "text-anchor"];
const SHAPE = ["fill", "fill-opacity", "stroke", "stroke-width", "stroke-opacity", "stroke-dasharray", "stroke-linecap", "stroke-linejoin"];
/** In pixels. */
const CAPTION = { size: 15, line: 21, margin: 16 };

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
 * SVG text does not wrap by itself.
 * @param {string} text
 * @param {string} font
 * @param {number} width
 */
function wrapped(text, font, width) {
  const ruler = Object.assign(/** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d")), { font });
  const lines = [""];
  for (const word of text.trim().split(/[ \n]+/)) {
    const longer = `${lines.at(-1)} ${word}`.trim();
    if (ruler.measureText(longer).width > width) lines.push(word);
    else lines[lines.length - 1] = longer;
  }
  return lines;
}

/**
 * @param {HTMLElement} player
 * @param {string} name The file's.
 */
export function save(player, name) {
  const picture = /** @type {SVGSVGElement} */ (player.shadowRoot?.querySelector("[part=stage] .picture"));
  const { backgroundColor: fill, color, fontFamily } = getComputedStyle(picture.closest(".card") ?? picture);
  const words = /** @type {HTMLElement | null | undefined} */ (player.shadowRoot?.querySelector("[part=narration]"))?.innerText ?? "";
  const { width, height: top } = picture.viewBox.baseVal;
  const lines = wrapped(words, `${CAPTION.size}px ${fontFamily}`, width - 2 * CAPTION.margin);
  const height = top + lines.length * CAPTION.line + CAPTION.margin;
  const caption = lines.map((line, index) => element("text", { x: CAPTION.margin, y: top + (index + 1) * CAPTION.line - CAPTION.size / 3 }, line));
  const svg = element(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}`, role: "img" },
    element("title", {}, picture.ariaLabel ?? ""),
    element("rect", { width, height, rx: 14, fill }),
    ...[...picture.children].map(styled),
    element("g", { id: "caption", fill: color, "font-family": fontFamily, "font-size": CAPTION.size }, ...caption),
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
