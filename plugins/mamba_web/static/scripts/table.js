// The sortable table of the entities found.

import { idsUnder, isNew, known, learn, organismOf } from "./catalog.js";
import { button, byId, element } from "./dom.js";
import { entitySheet, mentionSheet } from "./entity-sheets.js";
import { identifier } from "./links.js";
import { Narrowing } from "./narrowing.js";
import { Retrier } from "./retrier.js";
import { Rows } from "./rows.js";
import { scoreLabel } from "./scores.js";
import { csvSaver, offerSheet } from "./sheets.js";
import { lookOf, typeLabel } from "./types.js";
import { abridged, counted, number } from "./words.js";

const MOST_IN_A_CELL = 4;
const { compare } = new Intl.Collator("en", { numeric: true });
const NARROWING = {
  invitation: "Only under…",
  remark: "The table keeps this entity and all below it, such as every cardiovascular disease.",
};

const organism = ({ ids }) => organismOf(known(ids[0]));

// A column with `isTelling` is left out unless that holds for some row.
const COLUMNS = [
  { title: "Name", value: ({ name }) => name },
  { title: "Type", value: ({ type }) => lookOf(type).label, cell: ({ type }) => typeLabel(type) },
  { title: "Organism", value: organism, cell: organism, isTelling: organism },
  { title: "Mentions", value: ({ mentions }) => mentions.length, isNumber: true },
  {
    title: "Documents",
    value: ({ documents }) => documents.size,
    isNumber: true,
    isTelling: ({ mentions }) => mentions.at(-1).document.number > 0,
  },
  {
    title: "Score",
    value: ({ score }) => score ?? 0,
    cell: ({ score }) => scoreLabel(score),
    isNumber: true,
    isTelling: ({ score }) => score !== undefined,
  },
  {
    title: "Identifiers",
    value: ({ ids }) => ids[0] ?? "",
    cell: ({ ids, type }) =>
      ids.length ? abridged(ids, MOST_IN_A_CELL, (id) => identifier(id, type)) : "none",
  },
  {
    title: "As written",
    value: ({ mentions }) => mentions[0].text,
    cell: ({ texts }) => abridged([...texts], MOST_IN_A_CELL),
  },
];

export class Table {
  #rows = new Rows(byId("table"), byId("more-rows"));
  #narrowing = new Narrowing(byId("under"), NARROWING, () => this.show(this.#all));
  #lookUp = new Retrier(byId("table-error"));
  #all = [];
  #entities = [];
  // The ids that are known to lie under the chosen entity.
  #under = new Set();
  #column = COLUMNS[3];
  #descending = true;
  #onChoose;

  constructor(onChoose) {
    this.#onChoose = onChoose;
    byId("table").tHead.rows[0].append(...COLUMNS.map((column) => this.#header(column)));
    const sheet = (make) => async () => {
      await this.#complete();
      return make(this.#entities);
    };
    offerSheet(byId("table-downloads"), "entities", sheet(entitySheet));
    byId("save-mentions").onclick = csvSaver("mentions", sheet(mentionSheet));
  }

  show(entities) {
    this.#all = entities;
    this.#draw();
    if (this.#narrowing.root || this.#ids().some(isNew)) {
      this.#lookUp.run((signal) => this.#complete(signal));
    } else {
      this.#lookUp.cancel();
    }
  }

  narrowTo(entity) {
    this.#narrowing.set(entity);
    byId("answers").scrollIntoView({ block: "start" });
  }

  rewind() {
    this.#rows.rewind();
    this.#narrowing.reset();
  }

  #ids() {
    return this.#all.flatMap(({ ids }) => ids.slice(0, 1));
  }

  // An annotation tells neither the organism nor the place in the hierarchy.
  async #complete(signal) {
    const [ids, { root }] = [this.#ids(), this.#narrowing];
    const [under] = await Promise.all([root && idsUnder(root, ids, signal), learn(ids, signal)]);
    signal?.throwIfAborted();
    if (root === this.#narrowing.root) this.#under = under ?? new Set();
    this.#draw();
  }

  #header(column) {
    const onclick = () => {
      this.#descending = column === this.#column ? !this.#descending : Boolean(column.isNumber);
      this.#column = column;
      this.#draw();
    };
    const className = column.isNumber ? "number" : "";
    return element("th", { scope: "col", className }, button({ onclick }, column.title));
  }

  #draw() {
    const { root } = this.#narrowing;
    const entities = this.#all.filter(({ ids }) => !root || this.#under.has(ids[0]));
    const { value, isNumber } = this.#column;
    const [sign, order] = this.#descending ? [-1, "descending"] : [1, "ascending"];
    const difference = (a, b) => (isNumber ? a - b : compare(a, b));
    entities.sort((a, b) => sign * difference(value(a), value(b)) || compare(a.name, b.name));
    this.#entities = entities;
    const columns = COLUMNS.filter(({ isTelling }) => !isTelling || entities.some(isTelling));
    COLUMNS.forEach((column, index) => {
      const header = byId("table").tHead.rows[0].cells[index];
      header.ariaSort = column === this.#column ? order : null;
      header.hidden = !columns.includes(column);
    });
    const all = counted(this.#all.length, "entity", "entities");
    byId("under-count").textContent = root ? `${number(entities.length)} of ${all}` : "";
    this.#rows.show(
      entities,
      (entity) => [entity.key, [...entity.texts], columns.map((c) => [c.title, c.value(entity)])],
      (entity) => this.#row(entity, columns.slice(1)),
    );
  }

  #row(entity, columns) {
    const { key, name } = entity;
    const cells = columns.map(({ title, value, cell, isNumber }) => {
      const content = cell ? cell(entity) : number(value(entity));
      const made = element("td", { className: isNumber ? "number" : "" }, content);
      made.dataset.title = title;
      return made;
    });
    const link = button({ className: "link", onclick: () => this.#onChoose(key) }, name);
    return element("tr", {}, element("th", { scope: "row" }, link), cells);
  }
}
