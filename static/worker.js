// What the workers of the explain page and of the lab share. src/ui/worker.rs has the page's side.

/** @param {{ Progress: string } | { Problem: string }} reply */
export const post = (reply) => postMessage(JSON.stringify(reply));

/** @param {unknown} cause A string is a message for the reader. */
const complain = (cause) => post({ Problem: typeof cause === "string" ? cause : `Stuckpod could not finish: ${cause}` });

/**
 * Starts the bundle with the first message, which is its compiled module, and answers each later one.
 * @template Question
 * @param {(options: { module_or_path: WebAssembly.Module }) => Promise<unknown>} start
 * @param {(question: Question) => unknown} answer It posts its own reply.
 */
export function serve(start, answer) {
  // Questions are answered in their order, although an answer may take turns of the event loop.
  /** @type {Promise<unknown>} */
  let queue = Promise.resolve();
  onmessage = ({ data }) => {
    const hear = () => (data instanceof WebAssembly.Module ? start({ module_or_path: data }) : answer(data));
    queue = queue.then(hear).catch(complain);
  };
  post({ Progress: "Ready" });
}
