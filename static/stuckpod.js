// <stuckpod-player>. Small on purpose: the rest is fetched when a player nears the viewport.

const STEPS = 7;
const STYLES = `:host{display:block;container-type:inline-size}:host([hidden]){display:none}
slot:not([hidden]){display:block}`;

/** @type {Promise<typeof import("./mount.js")> | undefined} */
let loading;

/** Written as `new URL` and `import()` of literals, which is what bundlers can follow. */
function load() {
  if (!loading) {
    const wasm = fetch(new URL("./player_bg.wasm", import.meta.url));
    loading = Promise.all([import("./mount.js"), wasm, import("./player.js")]).then(
      async ([module, response]) => (await module.start(response), module),
    );
    loading.catch(() => (loading = undefined));
  }
  return loading;
}

// A server that renders pages has no HTMLElement.
class StuckpodPlayer extends (globalThis.HTMLElement ?? Object) {
  static observedAttributes = "story step settings steps theme autoplay loop compact".split(" ");

  /** @type {import("./mount.js").State} */
  #state = {};
  /** @type {import("./mount.js").Mounted | undefined} */
  #mounted;
  /** @type {IntersectionObserver | undefined} */
  #nearby;

  connectedCallback() {
    if (!this.shadowRoot) {
      const root = this.attachShadow({ mode: "open" });
      const sheet = new CSSStyleSheet();
      sheet.replaceSync(STYLES);
      root.adoptedStyleSheets = [sheet];
      root.append(document.createElement("slot"));
    }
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
      if (this.#nearby === nearby) this.#mounted = new Mounted(this, this.#state, import.meta.url);
    } catch (cause) {
      const message = `Stuckpod could not start: ${cause}`;
      if (!this.textContent?.trim() && !this.firstElementChild) {
        this.shadowRoot?.firstElementChild?.replaceChildren(message);
      }
      this.dispatchEvent(new CustomEvent("error", { detail: { message } }));
    }
  }

  disconnectedCallback() {
    this.#nearby?.disconnect();
    this.#mounted?.destroy();
    this.#mounted = this.#nearby = undefined;
  }

  /** @param {string} name */
  attributeChangedCallback(name) {
    if (name === "step" || name === "story") this.#state.step = undefined;
    this.#mounted?.configure(name);
  }

  get step() {
    return this.#state.step ?? (parseInt(this.getAttribute("step") ?? this.getAttribute("steps") ?? "") || 1);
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
    this.#state.step = Math.min(Math.max(Math.trunc(step) || 1, 1), STEPS);
    this.#mounted?.goTo(this.#state.step);
  }
}

if (globalThis.customElements && !customElements.get("stuckpod-player")) {
  customElements.define("stuckpod-player", StuckpodPlayer);
}

export {};
