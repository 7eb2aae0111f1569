// Keeps the legend, the text, the details and the table showing the same findings and choice.

import { Details } from "./details.js";
import { byId } from "./dom.js";
import { Findings } from "./findings.js";
import { Legend } from "./legend.js";
import { showNotes, showProblems } from "./problems.js";
import { Reader } from "./reader.js";
import { Table } from "./table.js";
import { counted } from "./words.js";

export class Results {
  chosen = null;
  #findings = new Findings();
  #legend = new Legend(() => this.show(this.#findings));
  #reader = new Reader(
    (mention) => this.#goTo(mention),
    () => this.#details.focus(),
  );
  #details = new Details(
    (mention) => this.#goTo(mention),
    () => {
      this.#reader.focus();
      this.#choose(null);
    },
  );
  #table = new Table((key) => {
    this.#goTo(this.#findings.entities.get(key).mentions[0]);
    this.#reader.focus();
  });

  show(findings) {
    this.#findings = findings;
    const { hiddenTypes } = this.#legend;
    byId("welcome").hidden = findings.documentCount > 0;
    byId("results").hidden = findings.documentCount === 0;
    showProblems(findings.problems);
    showNotes(findings.notes);
    this.#legend.show(findings.countsByType);
    this.#reader.show(findings.pages, hiddenTypes);
    this.#table.show(this.entities.filter(({ type }) => !hiddenTypes.has(type)));
    this.#choose(this.#successor());
  }

  get entities() {
    return [...this.#findings.entities.values()];
  }

  // For findings that have nothing to do with the last.
  rewind() {
    this.#choose(null);
    this.#reader.rewind();
    this.#table.rewind();
  }

  // The choice outlives a change to the text or the dictionary, if its entity does.
  #successor() {
    const { chosen } = this;
    const entity = this.#findings.entities.get(chosen?.entity.key);
    if (!entity || this.#legend.hiddenTypes.has(entity.type)) return null;
    const same = entity.mentions[chosen.entity.mentions.indexOf(chosen)];
    return same?.text === chosen.text ? same : null;
  }

  #choose(mention) {
    this.chosen = mention;
    this.#details.show(mention);
    this.#reader.choose(mention);
  }

  #goTo(mention) {
    this.#choose(mention);
    this.#reader.reveal(mention);
  }
}

export function summaryOf({ documentCount, entities, countsByType, pages }, title) {
  if (!documentCount) return "";
  const mentions = [...countsByType.values()].reduce((sum, count) => sum + count, 0);
  const hasHeadings = Boolean(pages[0][0]?.heading);
  const place = hasHeadings ? `${counted(documentCount, "document")} from ${title}` : title;
  if (!mentions) return `No names found in ${place}`;
  const distinct = counted(entities.size, "entity", "entities");
  return `${counted(mentions, "mention")} of ${distinct} in ${place}`;
}
