// A curator's controls: the actions in a name's details, and the form under the text.

import { Corrector } from "./corrector.js";
import { byId, onSubmit } from "./dom.js";
import { EditList } from "./edit-list.js";
import { notify } from "./notice.js";
import { pickEntity } from "./picker.js";
import { signIn, token } from "./token.js";

const LONGEST_NAME = 200;
const EVERYWHERE = "in every text, for everyone who uses this server.";

export class Curation {
  #results;
  #corrector;
  #list = new EditList((edit) => this.#attempt("edit-error", () => this.#corrector.undo([edit])));
  // By what started them, the actions that have not ended.
  #running = new Set();

  constructor(results, onEdit) {
    this.#results = results;
    this.#corrector = new Corrector(results, () => {
      this.#list.refresh();
      return onEdit();
    });
    addEventListener("tokenchange", () => this.#open());
    this.#open();
    byId("relink").onclick = () => this.#once(results.chosen, () => this.#relink());
    byId("block").onclick = ({ detail }) => {
      if (detail < 2) this.#once(results.chosen, () => this.#block());
    };
    byId("edit-action").onchange = showFields;
    showFields();
    onSubmit(byId("edit"), () => {
      const name = byId("edit-name").value.trim();
      if (name) this.#once(name, () => this.#attempt("edit-error", () => this.#apply(name)));
    });
    // A double click's second half would find the name gone, and complain of that.
    byId("edit-apply").onclick = (event) => {
      if (event.detail > 1) event.preventDefault();
    };
    document.addEventListener("selectionchange", () => {
      if (!token() || !byId("reader").contains(getSelection().anchorNode)) return;
      const words = getSelection().toString().trim().replace(/\s+/g, " ");
      if (words && words.length <= LONGEST_NAME) byId("edit-name").value = words;
    });
  }

  #open() {
    byId("curation").hidden = byId("block").hidden = !token();
    this.#list.refresh();
  }

  async #once(key, work) {
    if (this.#running.has(key)) return;
    this.#running.add(key);
    await work().finally(() => this.#running.delete(key));
  }

  async #attempt(placeId, work) {
    byId("edit-error").textContent = byId("choice-error").textContent = "";
    try {
      await work();
    } catch ({ message }) {
      const place = byId(placeId);
      if (!place.parentElement.checkVisibility()) return notify(message);
      place.textContent = message;
      place.scrollIntoView({ block: "nearest" });
    }
  }

  async #relink() {
    const { text, entity: current } = this.#results.chosen;
    if (!(await signIn())) return;
    const entity = await pickEntity({
      title: `What does “${text}” mean?`,
      remark: `The name will mean this and nothing else, ${EVERYWHERE}`,
      query: text.replace(/\s+/g, " "),
      currentId: current.ids[0],
      newName: text,
    });
    if (entity) await this.#attempt("choice-error", () => this.#corrector.link(text, entity));
  }

  #block() {
    const { text, entity } = this.#results.chosen;
    // Words are the same at the start of a sentence, but the gene CAT is no cat.
    const anyCase = /\s/.test(text) || (entity.type !== "GENE" && /^\p{L}[\p{Ll}-]+$/u.test(text));
    byId("reader").focus({ preventScroll: true });
    return this.#attempt("choice-error", () => this.#corrector.block(text, { anyCase }));
  }

  async #apply(name) {
    const action = byId("edit-action").value;
    if (action === "add" || action === "link") {
      const effect = action === "add" ? "be found as this" : "mean this and nothing else,";
      const entity = await pickEntity({
        title: `What does “${name}” mean?`,
        remark: `The name will ${effect} ${EVERYWHERE}`,
        query: name,
        newName: name,
      });
      if (!entity) return;
      await this.#corrector[action](name, entity);
    } else {
      const documentId = documentIn(byId("edit-document").value);
      await this.#corrector[action](name, { anyCase: byId("edit-any-case").checked, documentId });
    }
    // Nothing of one edit may slip into the next.
    if (byId("edit-name").value.trim() !== name) return;
    byId("edit").reset();
    byId("edit-action").value = action;
  }
}

// As it was copied from a heading.
const documentIn = (typed) => typed.trim().replace(/^PMID:?\s*(?=\d+$)/i, "") || undefined;

function showFields() {
  const action = byId("edit-action").value;
  for (const field of byId("edit").querySelectorAll("[data-for]")) {
    field.hidden = !field.dataset.for.includes(action);
  }
}
