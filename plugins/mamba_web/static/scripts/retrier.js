// Does the latest of some look-ups. While it fails, it says so and tries again, ever more slowly.

import { button } from "./dom.js";

const FIRST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 15_000;

// The same request would be refused again.
const isFinal = ({ status }) => status >= 400 && status < 500 && status !== 408 && status !== 429;

export class Retrier {
  hasFailed = false;
  #place;
  #current = new AbortController();
  #timer;

  // `place` is the element for the error.
  constructor(place) {
    this.#place = place;
  }

  cancel() {
    this.#stop();
    this.#clear();
  }

  run(work) {
    this.#clear();
    return this.#attempt(work, FIRST_WAIT_MS);
  }

  #stop() {
    this.#current.abort();
    clearTimeout(this.#timer);
  }

  #clear() {
    this.hasFailed = false;
    this.#place.replaceChildren();
  }

  async #attempt(work, wait) {
    this.#stop();
    const { signal } = (this.#current = new AbortController());
    try {
      await work(signal);
      if (!signal.aborted) this.#clear();
    } catch (error) {
      if (signal.aborted) return;
      const again = () => this.#attempt(work, Math.min(2 * wait, LONGEST_WAIT_MS));
      // Said once, or a screen reader would repeat it at each try.
      if (!this.hasFailed) {
        const retry = button({ className: "small", onclick: again }, "Try again");
        this.#place.replaceChildren(error.message, ...(isFinal(error) ? [] : [" ", retry]));
      }
      this.hasFailed = true;
      if (!isFinal(error)) this.#timer = setTimeout(again, wait);
    }
  }
}
