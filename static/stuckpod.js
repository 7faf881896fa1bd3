// <stuckpod-player>. Small on purpose: the rest is fetched when a player nears the viewport.

/** @import { StuckpodControls } from "./index.js" */

const STEPS = 7;
const MOST_STEPS = 100;

/**
 * Until the player arrives, the slot is as high as it will be, and the tests hold it to that.
 * `layout.css` gives the player's parts these same heights. The screen is the picture, the words and
 * the bar of buttons, and is never higher than the room in the window.
 */
const STYLES = `:host{display:block;box-sizing:border-box;width:100%;container-type:inline-size}
:host([hidden]){display:none}
slot{display:block;overflow:auto}
@media screen{slot:not(.failed){height:calc(var(--screen) + var(--rest))}}
slot,.root{--room:max(300px,100svh - var(--above-stuckpod,80px) - 2px);--width:(100cqw - 2px);
--picture:min(398px,var(--width)*398/300);--words:143px;--bar:96px;--openers:46px;--rest:325px;
--screen:min(var(--room),var(--picture) + var(--words) + var(--bar))}
@container (width>=480px){slot,.root{--rest:305px}}
@media (height<760px){slot,.root{--words:111px;--bar:88px;--openers:44px}}
@container (width>=682px){slot,.root{--picture:max(452px,var(--width)*452/960);--words:110px;--bar:100px;--openers:48px;--rest:271px}}
@container (width>=800px){slot,.root{--bar:52px;--openers:0px}}
@container (width>=1000px){slot{--width:(100cqw - 318px)}}
:host([compact]:not([compact=false])) slot{--width:(100cqw - 2px);--rest:2px;
--screen:min(var(--room),var(--picture) + var(--words) + var(--bar) - var(--openers))}
@media (height<480px){@container (560px<=width<1000px){slot{--screen:var(--room)!important}}}`;

/** @type {Promise<typeof import("./mount.js") | typeof import("./scenario.js")>[]} For stories, and for files. */
const loading = [];

/** Written as `new URL` and `import()` of literals, which is what bundlers can follow. */
function load(forFiles = false) {
  const index = Number(forFiles);
  if (!loading[index]) {
    const wasm = fetch(forFiles ? new URL("./lab_bg.wasm", import.meta.url) : new URL("./player_bg.wasm", import.meta.url));
    loading[index] = Promise.all([forFiles ? import("./scenario.js") : import("./mount.js"), wasm]).then(
      async ([module, response]) => (await module.bundle.start(response), module),
    );
    loading[index].catch(() => delete loading[index]);
  }
  return loading[index];
}

// A server that renders pages has no HTMLElement.
/** @implements {StuckpodControls} */
class StuckpodPlayer extends (globalThis.HTMLElement ?? Object) {
  static observedAttributes = "story src step settings steps theme autoplay loop compact".split(" ");
  /** For the site, which shares the download. It is no part of the element's interface. */
  static load = load;

  /** @type {import("./mount.js").State} */
  #state = {};
  /** @type {import("./mount.js").Mounted | undefined} */
  #mounted;
  /** @type {IntersectionObserver | undefined} */
  #nearby;
  #slot = document.createElement("slot");

  constructor() {
    super();
    const root = this.attachShadow({ mode: "open" });
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLES);
    root.adoptedStyleSheets = [sheet];
    root.append(this.#slot);
  }

  connectedCallback() {
    Object.assign(this.#slot, { className: "", name: "", textContent: "" });
    // A step set before this class was defined hides the accessor.
    if (Object.hasOwn(this, "step")) {
      const step = this.step;
      Reflect.deleteProperty(this, "step");
      this.step = step;
    }
    this.#nearby = new IntersectionObserver(
      (entries, nearby) => entries.some((entry) => entry.isIntersecting) && this.#mount(nearby),
      { rootMargin: "400px" },
    );
    this.#nearby.observe(this);
  }

  /** @param {IntersectionObserver} nearby */
  async #mount(nearby) {
    nearby.disconnect();
    try {
      const forFiles = this.#hasFile;
      const restart = () => {
        const isDue = this.#hasFile && !forFiles;
        if (isDue) {
          this.disconnectedCallback();
          this.connectedCallback();
        }
        return isDue;
      };
      const app = await (await load(forFiles)).bundle.take();
      if (this.#nearby === nearby && !restart()) this.#mounted = app.mount(this, this.#state, restart);
      else app.giveBack();
    } catch (cause) {
      if (this.#nearby !== nearby) return;
      const message = `Stuckpod could not start: ${cause}`;
      this.#slot.className = "failed";
      if (![...this.childNodes].some((node) => node.nodeName !== "SCRIPT" && (node instanceof Element || node.textContent?.trim()))) {
        // Blank children would be shown instead of the slot's own.
        this.#slot.name = "none";
        this.#slot.textContent = message;
      }
      this.dispatchEvent(new CustomEvent("error", { detail: { message } }));
    }
  }

  disconnectedCallback() {
    this.#nearby?.disconnect();
    this.#mounted?.destroy();
    this.#mounted = this.#nearby = undefined;
  }

  /**
   * @param {string} name
   * @param {string | null} old
   */
  attributeChangedCallback(name, old) {
    const isSource = name === "story" || name === "src";
    // React sets `step` as a property, perhaps before the first story.
    if (name === "step" || (isSource && old !== null)) this.#state.step = undefined;
    if (name === "src" && old !== this.getAttribute(name)) this.#state.stepCount = undefined;
    if (name === "autoplay" && !this.#mounted) this.#state.playing = undefined;
    this.#mounted?.configure(name);
  }

  get #hasFile() {
    return Boolean(this.getAttribute("src") || this.querySelector("script[type='text/yaml']"));
  }

  /** @param {number} step */
  #within(step) {
    const [, first = 1, last = first] = this.getAttribute("steps")?.match(/^\s*([1-9]\d*)(?:\s*-\s*([1-9]\d*))?/) ?? [0, 1, MOST_STEPS];
    return Math.min(Math.max(Math.trunc(step) || 1, Number(first)), Number(last), this.stepCount || MOST_STEPS);
  }

  get step() {
    return this.#state.step ?? this.#within(Number(this.getAttribute("step")));
  }

  set step(step) {
    this.goTo(step);
  }

  get stepCount() {
    return this.#hasFile ? (this.#state.stepCount ?? 0) : STEPS;
  }

  get playing() {
    return this.#state.playing ?? (this.getAttribute("autoplay") ?? "false") !== "false";
  }

  play() {
    this.#state.playing = true;
    this.#mounted?.play(true);
  }

  pause() {
    this.#state.playing = false;
    this.#mounted?.play(false);
  }

  /** @param {number} step From 1. One out of range goes to the nearest. */
  goTo(step) {
    this.#state.step = this.#within(step);
    this.#mounted?.goTo(this.#state.step);
  }
}

if (globalThis.customElements && !customElements.get("stuckpod-player")) {
  customElements.define("stuckpod-player", StuckpodPlayer);
}

export {};
