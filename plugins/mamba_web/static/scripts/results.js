// Keeps the filters, the text, the details and the tables showing the same findings and choice.

import { Details } from "./details.js";
import { byId } from "./dom.js";
import { offerDocuments } from "./exports.js";
import { Filters } from "./filters.js";
import { Findings } from "./findings.js";
import { Pairs } from "./pairs.js";
import { showNotes, showProblems } from "./problems.js";
import { Reader } from "./reader.js";
import { Shown } from "./shown.js";
import { Table } from "./table.js";
import { Tabs } from "./tabs.js";

export class Results {
  chosen = null;
  findings = new Findings();
  #summarize = () => "";
  #filters = new Filters(() => this.#draw());
  #shown = new Shown(this.findings, this.#filters);
  #reader = new Reader(
    (mention) => {
      this.#choose(mention);
      this.#reader.keepInView(mention);
    },
    () => this.#details.focus(),
  );
  #details = new Details({
    onMove: (mention) => this.#goTo(mention),
    onClose: () => {
      this.#reader.focus();
      this.#choose(null);
    },
    onNarrow: (entity) => {
      this.#choose(null);
      this.#tabs.open("entities");
      this.#table.narrowTo(entity);
    },
  });
  #table = new Table((key) => this.#jumpTo(this.#shown.entities.get(key).mentions[0]));
  #pairs = new Pairs((mention) => this.#jumpTo(mention));
  #tabs = new Tabs(byId("answers"), (name) => this.#pairs.setOpen(name === "pairs"));

  constructor() {
    offerDocuments(() => this.#shown);
  }

  // `summarize(shown)` words the line above the results. Findings that still grow have none.
  show(findings, summarize) {
    this.findings = findings;
    this.#summarize = summarize;
    byId("welcome").hidden = findings.documents.length > 0;
    byId("results").hidden = findings.documents.length === 0;
    showProblems(findings.problems);
    showNotes(findings.notes);
    this.#draw();
  }

  // For findings that have nothing to do with the last.
  rewind() {
    this.#choose(null);
    this.#reader.rewind();
    this.#table.rewind();
    this.#pairs.rewind();
  }

  resetFilters() {
    this.#filters.reset();
  }

  #draw() {
    const place = this.#shown.entities.get(this.chosen?.entity.key)?.mentions.indexOf(this.chosen);
    const shown = (this.#shown = new Shown(this.findings, this.#filters));
    const hasSeveral = this.findings.documents.length > 1;
    byId("summary").textContent = this.#summarize?.(shown) ?? "";
    byId("answers").hidden = !shown.count;
    byId("pairs-tab").hidden = !hasSeveral;
    if (!hasSeveral) this.#tabs.open("entities");
    this.#filters.show(shown);
    this.#reader.show(this.findings.pages, shown.has);
    this.#table.show([...shown.entities.values()]);
    this.#pairs.show(this.#summarize ? shown : null);
    this.#choose(this.#successor(place));
  }

  // The choice outlives a change to the filters, the dictionary or the text, if its name does.
  // It was the mention of its entity at `place`.
  #successor(place) {
    const { chosen } = this;
    if (!chosen) return null;
    const document = this.findings.documents[chosen.document.number];
    if (document?.text !== chosen.document.text) {
      const same = this.#shown.entities.get(chosen.entity.key)?.mentions[place];
      return same?.text === chosen.text ? same : null;
    }
    const there = document.mentions.filter(
      (each) => each.start === chosen.start && each.end === chosen.end && this.#shown.has(each),
    );
    return there.find(({ entity }) => entity.key === chosen.entity.key) ?? there[0] ?? null;
  }

  #choose(mention) {
    this.chosen = mention;
    this.#details.show(mention, this.#shown.entities.get(mention?.entity.key)?.mentions);
    this.#reader.choose(mention);
  }

  #goTo(mention) {
    this.#choose(mention);
    this.#reader.reveal(mention);
  }

  #jumpTo(mention) {
    this.#goTo(mention);
    this.#reader.focus();
  }
}
