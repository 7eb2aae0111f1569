// Keeps the legend, the text, the details and the table showing the same findings and choice.

import { Details } from "./details.js";
import { byId, element } from "./dom.js";
import { Findings } from "./findings.js";
import { Legend } from "./legend.js";
import { Reader } from "./reader.js";
import { Table } from "./table.js";
import { abridged, counted, number } from "./words.js";

const MOST_CAUSES = 20;
const MOST_NAMES = 30;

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
  #table = new Table((mention) => {
    this.#goTo(mention);
    this.#reader.focus();
  });

  show(findings) {
    this.#findings = findings;
    const { hiddenTypes } = this.#legend;
    byId("welcome").hidden = findings.documentCount > 0;
    byId("results").hidden = findings.documentCount === 0;
    showProblems(findings.problems);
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

function showProblems(problems) {
  const box = byId("problems");
  const lines = [...problems]
    .slice(0, MOST_CAUSES)
    .map(([cause, names]) => (names.length ? `${abridged(names, MOST_NAMES).join("")}: ${cause}` : cause));
  if (problems.size > MOST_CAUSES) lines.push(`and ${number(problems.size - MOST_CAUSES)} more`);
  const parts = [
    element("strong", {}, "Could not be read"),
    element("ul", {}, lines.map((line) => element("li", {}, line))),
  ];
  // A screen reader would read it out again at each change.
  const words = lines.length ? parts.map((part) => part.textContent).join("") : "";
  if (words !== box.textContent) box.replaceChildren(...(words ? parts : []));
}

export function summaryOf({ documentCount, entities, countsByType, pages }, title) {
  if (!documentCount) return "";
  const mentions = [...countsByType.values()].reduce((sum, count) => sum + count, 0);
  const hasHeadings = Boolean(pages[0][0]?.heading);
  const place = hasHeadings ? `${counted(documentCount, "document")} from ${title}` : title;
  return mentions
    ? `${counted(mentions, "mention")} of ${counted(entities.size, "entity", "entities")} in ${place}`
    : `No names found in ${place}`;
}
