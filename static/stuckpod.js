// <stuckpod-player>. Small on purpose: the rest is fetched when a player nears the viewport.

/** @import { StuckpodControls } from "./index.js" */

const STEPS = 7;

/**
 * Until the player arrives, the slot is as high as it will be: the picture, which is scaled only
 * outside its range of widths, and the rest. The tests hold these numbers to the real player.
 * @param {number} omitted The steps that a range leaves out of the list.
 */
const styles = (omitted) => `:host{display:block;box-sizing:border-box;width:100%;container-type:inline-size}
:host([hidden]){display:none}
slot{display:block;overflow:auto}
@media screen{slot:not(.failed){height:calc(var(--picture) + var(--rest))}}
slot{--width:(100cqw - 2px);--list:${omitted * 40}px;
--picture:min(398px,var(--width)*398/300);--compact:233px;--rest:(995px - var(--list))}
@container (width>=480px){slot{--rest:(975px - var(--list))}}
@container (width>=682px){slot{--picture:max(452px,var(--width)*452/960);--compact:172px;--rest:(896px - var(--list))}}
@container (width>=1000px){slot{--width:(100cqw - 318px);--rest:480px}}
:host([compact]:not([compact=false])) slot{--width:(100cqw - 2px);--rest:var(--compact)}`;

/** @type {Promise<typeof import("./mount.js")> | undefined} */
let loading;

/** Written as `new URL` and `import()` of literals, which is what bundlers can follow. */
function load() {
  if (!loading) {
    const wasm = fetch(new URL("./player_bg.wasm", import.meta.url));
    loading = Promise.all([import("./mount.js"), wasm]).then(
      async ([module, response]) => (await module.start(response), module),
    );
    loading.catch(() => (loading = undefined));
  }
  return loading;
}

// A server that renders pages has no HTMLElement.
/** @implements {StuckpodControls} */
class StuckpodPlayer extends (globalThis.HTMLElement ?? Object) {
  static observedAttributes = "story step settings steps theme autoplay loop compact".split(" ");

  /** @type {import("./mount.js").State} */
  #state = {};
  /** @type {import("./mount.js").Mounted | undefined} */
  #mounted;
  /** @type {IntersectionObserver | undefined} */
  #nearby;
  #sheet = new CSSStyleSheet();
  #slot = document.createElement("slot");

  constructor() {
    super();
    const root = this.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [this.#sheet];
    root.append(this.#slot);
  }

  connectedCallback() {
    Object.assign(this.#slot, { className: "", name: "", textContent: "" });
    this.#reserve();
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
      const { Mounted } = await load();
      if (this.#nearby === nearby) this.#mounted = new Mounted(this, this.#state);
    } catch (cause) {
      if (this.#nearby !== nearby) return;
      const message = `Stuckpod could not start: ${cause}`;
      this.#slot.className = "failed";
      if (!this.textContent?.trim() && !this.firstElementChild) {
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
    // React sets `step` as a property, perhaps before the first story.
    if (name === "step" || (name === "story" && old !== null)) this.#state.step = undefined;
    if (name === "autoplay" && !this.#mounted) this.#state.playing = undefined;
    if (name === "steps") this.#reserve();
    this.#mounted?.configure(name);
  }

  #reserve() {
    this.#sheet.replaceSync(styles(STEPS - 1 - this.#within(STEPS) + this.#within(1)));
  }

  /** @param {number} step */
  #within(step) {
    const [, first = 1, last = first] = this.getAttribute("steps")?.match(/^\s*([1-7])(?:\s*-\s*([1-7]))?/) ?? [0, 1, STEPS];
    return Math.min(Math.max(Math.trunc(step) || 1, Number(first)), Number(last));
  }

  get step() {
    return this.#state.step ?? this.#within(Number(this.getAttribute("step")));
  }

  set step(step) {
    this.goTo(step);
  }

  get stepCount() {
    return STEPS;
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
