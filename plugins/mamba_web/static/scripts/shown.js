// The part of the findings that passes the filters. The text, the tables and the downloads use it.

import { counted, number } from "./words.js";

export class Shown {
  // By key, each entity with its shown `mentions`, their `texts`, `documents` and best `score`.
  entities = new Map();
  // Of the mentions that would be shown if no type were hidden.
  countsByType = new Map();
  count = 0;
  // By type or by score. Names without an identifier are extra, and so are never missed.
  hiddenCount = 0;
  unlinkedCount = 0;
  isScored = false;
  #filters;

  constructor(findings, { hiddenTypes, leastScore, withUnlinked }) {
    this.findings = findings;
    this.#filters = { hiddenTypes: new Set(hiddenTypes), leastScore, withUnlinked };
    for (const { mentions } of findings.documents) mentions.forEach((each) => this.#count(each));
  }

  has = (mention) =>
    this.#isAskedFor(mention) &&
    this.#isSureEnough(mention) &&
    !this.#filters.hiddenTypes.has(mention.entity.type);

  summary(title) {
    const { documents } = this.findings;
    if (!documents.length) return "";
    const hasHeadings = Boolean(documents[0].heading);
    const place = hasHeadings ? `${counted(documents.length, "document")} from ${title}` : title;
    const hidden = this.hiddenCount;
    const are = hidden === 1 ? "is" : "are";
    if (!this.count && hidden) return `${counted(hidden, "mention")} in ${place} ${are} hidden`;
    if (!this.count) return `No names found in ${place}`;
    const distinct = counted(this.entities.size, "entity", "entities");
    const rest = hidden ? `; ${number(hidden)} more ${are} hidden` : "";
    return `${counted(this.count, "mention")} of ${distinct} in ${place}${rest}`;
  }

  #isAskedFor({ entity }) {
    return entity.ids.length > 0 || this.#filters.withUnlinked;
  }

  #isSureEnough({ annotation }) {
    return (annotation.score ?? 1) >= this.#filters.leastScore;
  }

  #count(mention) {
    const { type, ids } = mention.entity;
    const isSure = this.#isSureEnough(mention);
    this.isScored ||= mention.annotation.score !== undefined;
    if (isSure && !ids.length) this.unlinkedCount++;
    if (!this.#isAskedFor(mention)) return;
    this.countsByType.set(type, (this.countsByType.get(type) ?? 0) + Number(isSure));
    if (this.has(mention)) this.#add(mention);
    else this.hiddenCount++;
  }

  #add(mention) {
    const { entity, text, document, annotation } = mention;
    if (!this.entities.has(entity.key)) {
      const seen = { mentions: [], texts: new Set(), documents: new Set(), score: undefined };
      this.entities.set(entity.key, { ...entity, ...seen });
    }
    const row = this.entities.get(entity.key);
    row.mentions.push(mention);
    row.texts.add(text);
    row.documents.add(document);
    if (!(row.score >= annotation.score)) row.score = annotation.score;
    this.count++;
  }
}
