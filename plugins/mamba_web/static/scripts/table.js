// The sortable table of the entities found.

import { copy } from "./clipboard.js";
import { button, byId, element } from "./dom.js";
import { identifier } from "./links.js";
import { Recycler } from "./recycler.js";
import { asCsv, asTsv, download } from "./sheets.js";
import { lookOf, typeLabel } from "./types.js";
import { abridged, counted, number } from "./words.js";

const FIRST_ROWS = 50;
const MORE_ROWS = 500;
const MOST_IN_A_CELL = 4;
const { compare } = new Intl.Collator("en", { numeric: true });

const COLUMNS = [
  { title: "Name", value: ({ name }) => name },
  { title: "Type", value: ({ type }) => lookOf(type).label },
  { title: "Mentions", value: ({ mentions }) => mentions.length, isNumber: true },
  { title: "Identifiers", value: ({ ids }) => ids[0] ?? "" },
  { title: "As written", value: ({ mentions }) => mentions[0].text },
];

export class Table {
  #rows = new Recycler(byId("table").tBodies[0]);
  #entities = [];
  #column = COLUMNS[2];
  #descending = true;
  #limit = FIRST_ROWS;
  #onChoose;

  constructor(onChoose) {
    this.#onChoose = onChoose;
    byId("table").tHead.rows[0].append(...COLUMNS.map((column) => this.#header(column)));
    byId("more-rows").onclick = () => {
      const firstNew = this.#limit;
      this.#limit += MORE_ROWS;
      this.#draw();
      byId("table").tBodies[0].rows[firstNew].querySelector("button").focus();
    };
    byId("copy").onclick = () => copy(asTsv(this.#entities), counted(this.#entities.length, "row"));
    byId("save-csv").onclick = () => download("entities.csv", asCsv(this.#entities));
    byId("save-tsv").onclick = () => download("entities.tsv", asTsv(this.#entities));
  }

  show(entities) {
    this.#entities = entities;
    byId("entities").hidden = !entities.length;
    this.#draw();
  }

  rewind() {
    this.#limit = FIRST_ROWS;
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
    const { value, isNumber } = this.#column;
    const [sign, order] = this.#descending ? [-1, "descending"] : [1, "ascending"];
    const difference = (a, b) => (isNumber ? a - b : compare(a, b));
    this.#entities.sort((a, b) => sign * difference(value(a), value(b)) || compare(a.name, b.name));
    COLUMNS.forEach((column, index) => {
      byId("table").tHead.rows[0].cells[index].ariaSort = column === this.#column ? order : null;
    });
    this.#rows.show(
      this.#entities.slice(0, this.#limit),
      ({ key, name, texts, mentions }) => [key, name, [...texts], mentions.length],
      (entity) => this.#row(entity),
    );
    const left = this.#entities.length - this.#limit;
    byId("more-rows").hidden = left <= 0;
    byId("more-rows").textContent =
      left > MORE_ROWS ? `Show ${MORE_ROWS} more of ${number(left)}` : `Show ${left} more`;
  }

  #row({ key, name, type, ids, texts, mentions }) {
    const onclick = () => this.#onChoose(key);
    return element(
      "tr",
      {},
      element("th", { scope: "row" }, button({ className: "link", onclick }, name)),
      element("td", {}, typeLabel(type)),
      element("td", { className: "number" }, number(mentions.length)),
      element("td", {}, abridged(ids, MOST_IN_A_CELL, (id) => identifier(id, type))),
      element("td", {}, abridged([...texts], MOST_IN_A_CELL)),
    );
  }
}
