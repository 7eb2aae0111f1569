// Reads one source at a time into the results, with progress, early results and a way to stop.

import { byId } from "./dom.js";
import { Findings } from "./findings.js";

// Work that ends sooner shows no progress, so that the page holds still while someone types.
const QUIET_MS = 400;
const REDRAW_MS = 400;

export class Runner {
  isRunning = false;
  #onEnd;
  #source = null;
  #current = null;

  // `onEnd(findings)` is called when a source has been read.
  constructor(results, onEnd) {
    this.results = results;
    this.#onEnd = onEnd;
    byId("stop").onclick = () => this.#current.abort();
  }

  again() {
    return this.run(this.#source, { keepPlace: true });
  }

  // With no source, it clears the results. Tells whether the source was read to its end.
  async run(source, { keepPlace = false } = {}) {
    if (!keepPlace) this.results.rewind();
    this.#source = source;
    this.#current?.abort();
    const { signal } = (this.#current = new AbortController());
    const isReplaced = () => this.#current.signal !== signal;
    const findings = new Findings();
    let [progress, drawnCount, failure] = [{ words: "Finding names" }, 0, ""];
    const draw = () => {
      if (isReplaced()) return;
      const started = performance.now();
      showProgress(progress);
      // Results that are being renewed stay whole, or the reader would lose their place.
      if (findings.documents.length > drawnCount && !keepPlace) this.results.show(findings);
      drawnCount = findings.documents.length;
      // On a slow machine, drawing must not crowd out reading.
      timer = setTimeout(draw, REDRAW_MS + 4 * (performance.now() - started));
    };
    let timer = setTimeout(draw, QUIET_MS);
    byId("tag-view").ariaBusy = this.isRunning = true;
    try {
      await null; // So that even with no source, the caller goes on first.
      for await (const item of source?.read(signal, (latest) => (progress = latest)) ?? []) {
        signal.throwIfAborted();
        findings.add(item);
      }
    } catch (error) {
      if (!signal.aborted) failure = error.message;
    }
    clearTimeout(timer);
    if (isReplaced()) return false;
    const remark = signal.aborted ? "Stopped early. " : "";
    this.results.show(findings, (shown) => remark + shown.summary(source?.title));
    this.#onEnd(findings);
    byId("error").textContent = failure;
    byId("working").hidden = true;
    byId("tag-view").ariaBusy = this.isRunning = false;
    return !signal.aborted && !failure;
  }
}

function showProgress({ words, done, total }) {
  const bar = byId("progress");
  if (total) Object.assign(bar, { max: total, value: done });
  else bar.removeAttribute("value");
  byId("progress-words").textContent = `${words}…`;
  byId("summary").textContent = byId("error").textContent = "";
  byId("working").hidden = false;
}
