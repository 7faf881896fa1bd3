// What a page still holds of its players.

/** Call before the page loads. */
export function watchMemory(page) {
  return page.addInitScript(() => {
    const instantiate = WebAssembly.instantiateStreaming;
    WebAssembly.instantiateStreaming = async (...parts) => {
      const made = await instantiate(...parts);
      globalThis.memory = Object.values(made.instance.exports).find((part) => part instanceof WebAssembly.Memory);
      return made;
    };
  });
}

export async function holdings(page) {
  const devtools = await page.context().newCDPSession(page);
  for (let pass = 0; pass < 3; pass++) {
    await page.evaluate(() => new Promise(requestAnimationFrame));
    await devtools.send("HeapProfiler.collectGarbage");
  }
  const { nodes, jsEventListeners } = await devtools.send("Memory.getDOMCounters");
  return { nodes, listeners: jsEventListeners, wasmBytes: await page.evaluate(() => globalThis.memory.buffer.byteLength) };
}

/** Mounts and removes these tags in turn, and gives what is left. */
export async function churn(page, tags, times) {
  await page.evaluate(async ([tags, times]) => {
    while (times--) {
      document.body.innerHTML = `<article>${tags[times % tags.length]}</article>`;
      await new Promise((resolve) => addEventListener("ready", resolve, { once: true }));
      await new Promise(requestAnimationFrame);
    }
    document.body.replaceChildren();
  }, [tags, times]);
  return holdings(page);
}
