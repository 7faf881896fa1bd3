// Shows the page that `src/explain/page` describes, and passes the reader's choices back to it.

/** @typedef {string | [string, Record<string, string>, ...unknown[]]} Tree */

const SVG = "http://www.w3.org/2000/svg";

/**
 * @param {Tree} tree
 * @returns {Element | string}
 */
function build(tree, inSvg = false) {
  if (typeof tree === "string") return tree;
  const [tag, attributes, ...children] = tree;
  inSvg ||= tag === "svg";
  const element = inSvg ? document.createElementNS(SVG, tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children) element.append(build(/** @type {Tree} */ (child), inSvg));
  return element;
}

/** @type {Worker | undefined} */
let worker;

/**
 * The worker replies in the order in which it was asked.
 * @type {{ resolve: (view: Element) => void, reject: (problem: string) => void, onProgress?: (words: string) => void }[]}
 */
let waiting = [];

/** Ends any work in hand, and frees its memory. */
function restart() {
  worker?.terminate();
  waiting = [];
  worker = new Worker(new URL("explain-worker.js", import.meta.url), { type: "module" });
  worker.onerror = () => waiting.shift()?.reject("Stuckpod could not load its worker. Check the connection, and try again.");
  worker.onmessage = ({ data }) => {
    if (typeof data === "string") waiting[0]?.onProgress?.(data);
    else if (data.problem) waiting.shift()?.reject(data.problem);
    else waiting.shift()?.resolve(/** @type {Element} */ (build(JSON.parse(data.tree))));
  };
}

/**
 * @param {import("./explain-worker.js").Request} request
 * @param {(words: string) => void} [onProgress]
 * @returns {Promise<Element>}
 */
function ask(request, onProgress) {
  return new Promise((resolve, reject) => {
    waiting.push({ resolve, reject, onProgress });
    worker?.postMessage(request);
  });
}

/**
 * Draws the view around `field`, which stays in place of its twin and so keeps its focus and caret.
 * @param {Element} field
 * @param {Element} view
 */
function drawAround(field, view) {
  let [kept, twin] = [field, view.querySelector(`[name=${field.getAttribute("name")}]`)];
  for (; kept.parentElement && twin?.parentElement; [kept, twin] = [kept.parentElement, twin.parentElement]) {
    const drawn = [...twin.parentElement.childNodes];
    for (const old of [...kept.parentElement.childNodes]) if (old !== kept) old.remove();
    kept.before(...drawn.slice(0, drawn.indexOf(twin)));
    kept.after(...drawn.slice(drawn.indexOf(twin) + 1));
  }
}

/** @param {HTMLElement} button */
async function copy(button) {
  try {
    await navigator.clipboard.writeText(button.dataset.copy ?? "");
    button.textContent = "Copied";
  } catch {
    getSelection()?.selectAllChildren(button.previousSibling ?? button);
    button.textContent = "Selected";
  }
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

/** @param {HTMLElement} page */
function listen(page) {
  /** @param {string} selector */
  const find = (selector) => /** @type {HTMLInputElement} */ (page.querySelector(selector));
  const [text, files, now] = ["text", "files", "now"].map((name) => find(`[name=${name}]`));
  const [status, problem, answer] = ["[role=status]", ".problem", ".answer"].map(find);

  /** @param {unknown} cause */
  function complain(cause) {
    problem.textContent = String(cause);
    problem.scrollIntoView({ block: "nearest" });
  }

  /** @param {import("./explain-worker.js").Request} request */
  async function show(request) {
    page.classList.add("busy");
    [status.textContent, problem.textContent] = ["Working", ""];
    try {
      answer.replaceChildren(await ask(request, (words) => (status.textContent = words)));
      find("[data-focus]")?.focus();
    } catch (cause) {
      complain(cause);
    }
    page.classList.remove("busy");
    status.textContent = "";
  }

  function explain() {
    restart();
    answer.replaceChildren();
    const time = /^\s*(now)?\s*$/i.test(now.value) ? new Date().toISOString() : now.value;
    show({ files: [...(files.files ?? [])], text: text.value, now: time });
  }

  /** An example's time must not outlive the example. */
  let exampleTime = "";
  const forgetExample = () => now.value === exampleTime && (now.value = "");

  page.addEventListener("submit", (event) => (event.preventDefault(), explain()));
  text.addEventListener("input", () => ((files.value = ""), forgetExample()));
  files.addEventListener("change", () => files.files?.length && (forgetExample(), explain()));
  // Anywhere in the window, or else a near miss would open the file in place of the page.
  addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    files.files = event.dataTransfer.files;
    files.dispatchEvent(new Event("change"));
  });
  answer.addEventListener("input", ({ target }) => {
    const field = /** @type {HTMLInputElement} */ (target);
    ask({ name: field.name, value: field.value }).then((view) => drawAround(field, view), complain);
  });
  page.addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLButtonElement)) return;
    const { example, now: time = "" } = target.dataset;
    if (target.dataset.copy) copy(target);
    if (target.name) show({ name: target.name, value: target.value });
    if (!example) return;
    const isOwn = text.value.trim() && ![...page.querySelectorAll("button")].some((other) => other.dataset.example === text.value);
    if (isOwn && !confirm("Replace your text with the example?")) return;
    [text.value, files.value, now.value, exampleTime] = [example, "", time, time];
    explain();
  });
}

/**
 * Fills `root` with the page.
 * @param {HTMLElement} root
 */
export async function open(root) {
  const sheet = Object.assign(document.createElement("link"), { rel: "stylesheet", href: new URL("explain.css", import.meta.url) });
  root.replaceChildren(sheet, "Loading…");
  try {
    restart();
    const page = /** @type {HTMLElement} */ (await ask({ form: true }));
    root.lastChild?.replaceWith(page);
    listen(page);
  } catch (cause) {
    root.textContent = `This page needs WebAssembly, and could not start. ${cause}`;
  }
}
