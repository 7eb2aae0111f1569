// Turns what a curator wants into edits, and reports success only if they do something.

import { described, remove, store, twinOf } from "./edits.js";
import { notify } from "./notice.js";
import { get } from "./server.js";

const spaced = (text) => text.trim().replace(/\s+/g, " ");
const folded = (text) => spaced(text).toLowerCase();

export class Corrector {
  #results;
  #onEdit;

  // `onEdit()` tags the input again, and tells whether that ran to its end.
  constructor(results, onEdit) {
    this.#results = results;
    this.#onEdit = onEdit;
  }

  async block(name, { anyCase, documentId }) {
    const key = anyCase ? folded : spaced;
    const isWrong = ({ text, document }) =>
      key(text) === key(name) && (!documentId || document.id === documentId);
    if (anyCase && !documentId && (await get("v1/dictionary")).profile === "mamba") {
      return this.#make([{ action: "block", name: spaced(name), ignore_case: true }], { isWrong });
    }
    // Any other block is of an exact text, so each way in which it is written here needs one.
    const written = this.#wrong(isWrong).map(({ text }) => text);
    const names = [...new Set(written.length ? [...written.map(spaced), ...written] : [name])];
    const edits = names.map((each) => ({ action: "block", name: each, document_id: documentId }));
    return this.#make(edits, { isWrong });
  }

  allow(name, { documentId }) {
    return this.#make([{ action: "allow", name, document_id: documentId }]);
  }

  link(name, entity) {
    const isWrong = ({ text, entity: { ids } }) =>
      spaced(text) === spaced(name) && (ids.length !== 1 || ids[0] !== entity.id);
    return this.#make([naming("link", name, entity)], { isWrong, entity });
  }

  async add(name, entity) {
    const edit = naming("add", name, entity);
    try {
      await this.#make([edit], { entity });
    } catch (error) {
      if (error.status !== 409 || !error.message.includes("allow it too")) throw error;
      await this.#make([edit, { action: "allow", name: edit.name }], { entity });
    }
  }

  async undo(edits) {
    let isRemoved = false;
    for (const edit of edits) isRemoved = (await remove(edit)) || isRemoved;
    this.#onEdit();
    const [words, twin] = [described(edits[0]), await twinOf(edits[0])];
    if (twin) notify(`An identical edit still holds: ${words}.`, this.#undoer([twin]));
    else notify(isRemoved ? `Undone: ${words}.` : `This had been undone already: ${words}.`);
  }

  #undoer(edits) {
    return () => this.undo(edits).catch(({ message }) => notify(`Not undone. ${message}`));
  }

  #wrong(isWrong) {
    return this.#results.findings.mentions.filter(isWrong);
  }

  // The server can judge a name only by itself. A mention here may owe its meaning to its text, as
  // an abbreviation does, so for those the proof is that they go.
  async #make(edits, { isWrong = () => false, entity } = {}) {
    const before = this.#wrong(isWrong).length;
    const stored = await store(edits, before === 0);
    const isRetagged = this.#onEdit();
    if (before && (await isRetagged) && this.#wrong(isWrong).length >= before) {
      for (const edit of stored) await remove(edit);
      this.#onEdit();
      throw new Error(`Nothing was changed: this edit has no hold on “${edits[0].name}” here.`);
    }
    const words = described(stored[0] ?? edits[0], !entity?.isNew && entity?.name);
    notify(`${words}.`, stored.length ? this.#undoer(stored) : undefined);
  }
}

// The type tells apart the entities of a dictionary that gives two the same id.
const naming = (action, name, { id, type, organism, isNew }) => ({
  action,
  name: spaced(name),
  entity_id: id,
  type,
  ...(isNew && { organism }),
});
