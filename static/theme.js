// Whether the page around a player is dark.

/** Whole words, as `dark:bg-slate-900` is on the page in either theme. The odd names are mdBook's and MkDocs'. */
const DARK = /(^|\s)(theme-)?(dark|slate|coal|navy|ayu)(-mode|-theme)?(\s|$)/;
const LIGHT = /(^|\s)(theme-)?(light|rust)(-mode|-theme)?(\s|$)/;

/** A server that renders pages imports this too, and has no `matchMedia`. */
const darkSystem = globalThis.matchMedia?.("(prefers-color-scheme: dark)");

/** Whether the page has marked a theme. Many toggles mark dark, and leave light unmarked. */
let toggles = false;

/**
 * @param {Element} element
 * @returns {Element[]} The nearest first.
 */
function ancestors({ parentElement, parentNode }) {
  const parent = parentNode instanceof ShadowRoot ? parentNode.host : parentElement;
  return parent ? [parent, ...ancestors(parent)] : [];
}

/**
 * A canvas reads a colour however it is written.
 * @param {string} color
 */
function isLight(color) {
  const canvas = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true }));
  canvas.fillStyle = color;
  canvas.fillRect(0, 0, 1, 1);
  return canvas.getImageData(0, 0, 1, 1).data[1] > 140;
}

/**
 * Docs sites mark their theme in a class or an attribute. Failing that, the page's own colours tell.
 * @param {HTMLElement} host
 */
function pageIsDark(host) {
  const [around, { color, colorScheme }] = [ancestors(host), getComputedStyle(host)];
  for (const element of around) {
    const marks = [...element.attributes].filter(({ name }) => /^class$|theme$|scheme$|mode$/.test(name));
    const words = marks.map(({ value }) => value).join(" ");
    if (DARK.test(words) === LIGHT.test(words)) continue;
    // On a wrapper, these classes may name a weight of type or a language.
    if (!element.matches("html, body") && LIGHT.test(element.className) && isLight(color)) continue;
    toggles = true;
    return DARK.test(words);
  }
  if (colorScheme === "dark" || colorScheme === "light") return colorScheme === "dark";
  if (isLight(color)) return true;
  const painted = around.some((element) => getComputedStyle(element).backgroundColor !== "rgba(0, 0, 0, 0)");
  return darkSystem.matches && (!(painted || toggles) || colorScheme.includes("dark"));
}

/** @param {HTMLElement} host */
export function isDark(host) {
  const theme = host.getAttribute("theme");
  return theme === "dark" || (theme !== "light" && pageIsDark(host));
}

/**
 * Calls `listener` whenever the theme may have changed, until the signal is aborted.
 * @param {HTMLElement} host
 * @param {HTMLElement} inner Its inherited colour has a transition, which tells of a toggle that leaves no mark.
 * @param {() => void} listener
 * @param {AbortSignal} signal
 */
export function watchTheme(host, inner, listener, signal) {
  const marks = new MutationObserver(listener);
  for (const element of [host, ...ancestors(host)]) marks.observe(element, { attributes: true });
  signal.onabort = () => marks.disconnect();
  darkSystem.addEventListener("change", listener, { signal });
  inner.addEventListener("transitionend", listener, { signal });
}
