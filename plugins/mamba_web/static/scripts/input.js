// The ways to give the page something to read: typing, the example, files and PMIDs.

import { byId } from "./dom.js";
import { EXAMPLE } from "./example.js";
import { articleSource, fileSource, textSource } from "./sources.js";

const TYPING_PAUSE_MS = 350;

export class Input {
  #onSource;
  #pause;

  constructor(onSource) {
    this.#onSource = onSource;
    const box = byId("text");
    box.oninput = () => {
      clearTimeout(this.#pause);
      this.#pause = setTimeout(() => this.#offerText({ keepPlace: true }), TYPING_PAUSE_MS);
    };
    byId("find").onclick = () => {
      if (box.value.trim()) return this.#offerText();
      byId("error").textContent = "There is no text yet. Paste some, or load the example.";
      box.focus();
    };
    byId("example").onclick = () => this.setText(EXAMPLE);
    byId("clear").onclick = () => {
      byId("pmids").value = "";
      this.setText("");
      box.focus();
    };
    byId("pubmed").onsubmit = (event) => {
      event.preventDefault();
      this.#offer(articleSource(byId("pmids").value));
    };
    byId("open").onclick = () => byId("file").click();
    byId("file").onchange = ({ target }) => {
      this.#offerFiles(target.files);
      target.value = ""; // Or the same file could not be chosen again.
    };
    this.#acceptDrops();
    // The browser may have put back the text from before a reload.
    if (box.value) this.#offerText();
  }

  setText(text) {
    byId("text").value = text;
    this.#offerText();
  }

  #offer(source, options) {
    clearTimeout(this.#pause);
    this.#onSource(source, options);
  }

  #offerText(options) {
    const text = byId("text").value;
    this.#offer(text.trim() ? textSource(text) : null, options);
  }

  #offerFiles(files) {
    if (files.length) this.#offer(fileSource([...files]));
  }

  #acceptDrops() {
    const cover = byId("drop");
    const forFiles = (act) => (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      act(event);
    };
    document.ondragover = forFiles(() => (cover.hidden = false));
    cover.ondragleave = cover.onclick = () => (cover.hidden = true);
    document.ondrop = forFiles(({ dataTransfer }) => {
      cover.hidden = true;
      location.hash = "tag";
      this.#offerFiles(dataTransfer.files);
    });
  }
}
