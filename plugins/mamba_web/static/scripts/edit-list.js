// All the server's edits, a page at a time: to search, to undo and to download.

import { known, learn } from "./catalog.js";
import { button, byId, element } from "./dom.js";
import { download, withMark } from "./downloads.js";
import { described, listing } from "./edits.js";
import { notify } from "./notice.js";
import { Recycler } from "./recycler.js";
import { Retrier } from "./retrier.js";
import { token } from "./token.js";
import { counted, number } from "./words.js";

const PAGE = 20;
// Other curators edit too.
const POLL_MS = 10_000;
const TYPING_PAUSE_MS = 200;
const WHEN = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short" });

export class EditList {
  #items = new Recycler(byId("edits"));
  #loading = new Retrier(byId("edits-error"));
  #offset = 0;
  #total = 0;
  #onUndo;

  constructor(onUndo) {
    this.#onUndo = onUndo;
    let pause;
    byId("edit-search").oninput = () => {
      clearTimeout(pause);
      pause = setTimeout(() => this.#turnTo(0), TYPING_PAUSE_MS);
    };
    byId("newer-edits").onclick = () => this.#turnTo(this.#offset - PAGE);
    byId("older-edits").onclick = () => this.#turnTo(this.#offset + PAGE);
    for (const to of ["csv", "json"]) byId(`save-edits-${to}`).onclick = () => save(to);
    const poll = () => {
      const isInSight = !document.hidden && byId("curation").checkVisibility();
      if (isInSight && !this.#loading.hasFailed) this.refresh();
    };
    setInterval(poll, POLL_MS);
    for (const event of ["focus", "visibilitychange"]) addEventListener(event, poll);
  }

  refresh() {
    if (token()) this.#loading.run((signal) => this.#load(signal));
    else this.#loading.cancel();
  }

  #turnTo(offset) {
    if (offset < 0 || (offset && offset >= this.#total)) return;
    this.#offset = offset;
    byId("edits").scrollTop = 0;
    this.refresh();
  }

  async #load(signal) {
    const [q, offset] = [byId("edit-search").value.trim(), this.#offset];
    const reply = await listing({ q, offset, limit: PAGE, order: "newest" }, signal);
    const { edits, total } = await reply.json();
    await learn(edits.flatMap(({ entity_id: id }) => id ?? []), signal);
    signal.throwIfAborted();
    this.#total = total;
    const lastPage = Math.max(0, Math.ceil(total / PAGE) - 1);
    if (offset && !edits.length) return this.#turnTo(lastPage * PAGE);
    this.#items.show(edits, ({ id }) => id, (edit) => this.#item(edit));
    const range = total > PAGE ? `${number(offset + 1)}–${number(offset + edits.length)} of ` : "";
    const words = total ? range + counted(total, "edit") : q ? "No edit fits" : "No edits yet";
    if (byId("edit-count").textContent !== words) byId("edit-count").textContent = words;
    byId("edit-pager").hidden = total <= PAGE;
    byId("edit-downloads").hidden = !total;
    byId("newer-edits").ariaDisabled = offset === 0;
    byId("older-edits").ariaDisabled = offset + PAGE >= total;
  }

  #item(edit) {
    const words = described(edit, known(edit.entity_id)?.name);
    const onclick = ({ detail }) => {
      if (detail > 1) return; // The row above or below may have taken this one's place by now.
      byId("edits").focus({ preventScroll: true }); // This button is about to go.
      this.#onUndo(edit);
    };
    return element(
      "li",
      {},
      element("span", {}, words),
      element("time", { dateTime: edit.created }, WHEN.format(new Date(edit.created))),
      button({ className: "small", ariaLabel: `Undo: ${words}`, onclick }, "Undo"),
    );
  }
}

async function save(to) {
  try {
    const content = await (await listing({ q: byId("edit-search").value, to })).blob();
    download(`edits.${to}`, to === "csv" ? withMark(content) : content);
  } catch ({ message }) {
    notify(`Not downloaded. ${message}`);
  }
}
