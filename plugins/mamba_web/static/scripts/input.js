// The ways to give the page something to read: typing, the example, files and PMIDs.

import { byId, onSubmit } from "./dom.js";
import { EXAMPLE } from "./example.js";
import { fileSource } from "./file-source.js";
import { recalled, remember } from "./memory.js";
import { notify } from "./notice.js";
import { articleSource, textSource } from "./sources.js";
import { isRevision, overwrite } from "./text-box.js";

const TYPING_PAUSE_MS = 350;

export class Input {
  // How many times files were opened.
  openings = 0;
  #box = byId("text");
  // What the results are of: the `files` or the `pmids`, or else the `text`, which is the box's.
  #given = { text: "" };
  #runner;
  #pause;

  constructor(runner) {
    this.#runner = runner;
    this.#box.oninput = () => {
      clearTimeout(this.#pause);
      this.#pause = setTimeout(() => this.#onTyping(), TYPING_PAUSE_MS);
    };
    byId("find").onclick = () => this.#find();
    byId("example").onclick = () => this.setText(EXAMPLE, "The example has replaced");
    byId("clear").onclick = () => {
      runner.results.resetFilters();
      this.setText("", "Cleared");
      byId("pmids").value = "";
      this.#box.focus();
    };
    onSubmit(byId("pubmed"), () => this.#give({ pmids: byId("pmids").value }));
    byId("open").onclick = () => byId("file").click();
    byId("file").onchange = ({ target }) => {
      this.#giveFiles(target.files);
      target.value = ""; // Or the same file could not be chosen again.
    };
    this.#acceptDrops();
    // Each view is an entry of its own in the browser's history.
    addEventListener("hashchange", () => remember(this.#given));
    const earlier = recalled();
    if (earlier) this.#restore(earlier);
    else if (this.#box.value) this.#give({}); // It was typed before this script came.
    const lost = earlier?.lostNames?.join(", ");
    if (lost) notify(`Too large to keep, so open again: ${lost}`);
  }

  // What it replaces can be had back. `verb` starts the notice of that.
  setText(text, verb) {
    const before = { ...this.#given, text: this.#box.value };
    overwrite(this.#box, text);
    this.#give({});
    if (!isText(before) || ![text, EXAMPLE, ""].includes(before.text.trim())) {
      this.#offerUndo(verb, before);
    }
  }

  file(index) {
    return this.#given.files[index];
  }

  reread(index, options) {
    const { file, options: earlier } = this.file(index);
    const files = this.#given.files.with(index, { file, options: { ...earlier, ...options } });
    this.#give({ files });
  }

  #find() {
    const { files, text } = this.#given;
    const pmids = byId("pmids").value.trim();
    const hasText = this.#box.value.trim() !== "";
    const hasResults = this.#runner.isRunning || this.#runner.results.findings.documents.length > 0;
    const isNewText = hasText && (this.#box.value !== text || !hasResults);
    if (files && !isNewText) {
      this.#give({ files }, { keepPlace: true });
    } else if (pmids && (!hasText || (this.#given.pmids && !isNewText))) {
      this.#give({ pmids }, { keepPlace: pmids === this.#given.pmids?.trim() });
    } else if (hasText) {
      this.#give({});
    } else {
      byId("error").textContent = "There is no text yet. Paste some, or load the example.";
      this.#box.focus();
    }
  }

  #onTyping() {
    const before = this.#given;
    this.#give({}, { keepPlace: isText(before) && isRevision(before.text, this.#box.value) });
    if (!isText(before)) {
      this.#offerUndo("Your text has replaced", { ...before, text: this.#box.value });
    }
  }

  #offerUndo(verb, before) {
    const what = isText(before) ? "your text" : `the results from ${sourceOf(before).title}`;
    notify(`${verb} ${what}.`, () => this.#restore(before));
  }

  #restore({ text, files, pmids }) {
    if (this.#box.value !== text) this.#box.value = text;
    if (pmids) byId("pmids").value = pmids;
    this.openings++;
    this.#give({ files, pmids });
  }

  #give({ files, pmids }, options) {
    clearTimeout(this.#pause);
    this.#given = { files, pmids, text: this.#box.value };
    remember(this.#given);
    this.#runner.run(sourceOf(this.#given), options);
  }

  #giveFiles(chosen) {
    if (!chosen.length) return;
    this.openings++;
    this.#give({ files: [...chosen].map((file) => ({ file, options: {} })) });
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
      this.#giveFiles(dataTransfer.files);
    });
  }
}

const isText = ({ files, pmids }) => !files && pmids === undefined;

function sourceOf({ files, pmids, text }) {
  if (files) return fileSource(files);
  if (pmids !== undefined) return articleSource(pmids);
  return text.trim() ? textSource(text) : null;
}
