// Blocking, allowing and adding names, and undoing that.

import { button, byId, element } from "./dom.js";
import { notify } from "./notice.js";
import { call, get } from "./server.js";
import { token } from "./token.js";
import { inLegendOrder, lookOf } from "./types.js";

const EDITS = "v1/dictionary/edits";
const DONE = { add: "Added", block: "Blocked", allow: "Allowed" };
const MOST_EDITS = 100;
const MOST_SUGGESTIONS = 500;
const LONGEST_NAME = 200;

export class Curation {
  #onEdit;

  constructor(results, onEdit) {
    this.#onEdit = onEdit;
    addEventListener("tokenchange", () => this.#open());
    this.#open();
    byId("block").onclick = () => {
      this.#make({ action: "block", name: results.chosen.text });
      byId("reader").focus({ preventScroll: true });
    };
    byId("edit-action").onchange = ({ target }) => {
      for (const field of byId("edit").querySelectorAll("[data-for]")) {
        field.hidden = !field.dataset.for.includes(target.value);
      }
    };
    byId("edit-id").onfocus = () => {
      const found = results.entities.slice(0, MOST_SUGGESTIONS);
      byId("found-ids").replaceChildren(...found.map(({ name, ids }) => new Option(name, ids[0])));
    };
    byId("edit").onsubmit = (event) => {
      event.preventDefault();
      this.#make(editInForm());
    };
    document.addEventListener("selectionchange", () => {
      if (!token() || !byId("reader").contains(getSelection().anchorNode)) return;
      const words = getSelection().toString().trim().replace(/\s+/g, " ");
      if (words && words.length <= LONGEST_NAME) byId("edit-name").value = words;
    });
  }

  async #open() {
    byId("curation").hidden = byId("block").hidden = !token();
    if (!token()) return;
    await this.#attempt(async () => {
      const types = inLegendOrder(Object.keys((await get("v1/dictionary")).types));
      byId("edit-type").replaceChildren(
        new Option("That of the identifier", ""),
        ...types.map((type) => new Option(lookOf(type).label, type)),
      );
    });
  }

  #make(json) {
    return this.#attempt(async () => {
      const edit = await get(EDITS, { json, token: token() });
      byId("edit-name").value = "";
      byId("edit-warning").textContent = edit.warning ? `No effect yet: ${edit.warning}.` : "";
      notify(`${described(edit)}.`, () => this.#undo(edit));
      this.#onEdit();
    });
  }

  #undo(edit) {
    return this.#attempt(async () => {
      await call(`${EDITS}/${edit.id}`, { method: "DELETE", token: token() });
      notify(`Undone: ${described(edit)}.`);
      this.#onEdit();
    });
  }

  async #attempt(work) {
    byId("edit-error").textContent = byId("edit-warning").textContent = "";
    try {
      await work();
      const { edits } = await get(EDITS, { token: token() });
      const latest = edits.slice(-MOST_EDITS).reverse();
      byId("edits").replaceChildren(...latest.map((edit) => this.#item(edit)));
    } catch (error) {
      byId("edit-error").textContent = error.message;
      byId("edit-error").scrollIntoView({ block: "nearest" });
    }
  }

  #item(edit) {
    const words = described(edit);
    const onclick = () => {
      byId("edit-action").focus({ preventScroll: true }); // This button is about to go.
      this.#undo(edit);
    };
    const undo = button({ className: "small", ariaLabel: `Undo: ${words}`, onclick }, "Undo");
    return element("li", {}, element("span", {}, words), undo);
  }
}

function editInForm() {
  const value = (field) => byId(`edit-${field}`).value || null;
  const edit = { action: value("action"), name: value("name") };
  return edit.action === "add"
    ? { ...edit, entity_id: value("id"), type: value("type") }
    : { ...edit, document_id: value("document") };
}

function described({ action, name, entity_id: entity, document_id: place }) {
  const parts = [DONE[action], `“${name}”`, entity && `as ${entity}`, place && `in ${place}`];
  return parts.filter(Boolean).join(" ");
}
