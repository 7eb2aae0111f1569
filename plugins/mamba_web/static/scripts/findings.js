// What one run has found so far: its documents and mentions, and its text as pages of short blocks.

import { cutWithin } from "./cutting.js";
import { unitConverter } from "./offsets.js";

// The browser lays out only the blocks in view, and typing redraws only those that changed.
const LONGEST_BLOCK = 4000;
const PAGE_WEIGHT = 300_000;
const WEIGHT_OF_A_BLOCK = 20;
const PARAGRAPH_END = /\n[ \t\r]*\n\s*/;

export class Findings {
  // Each is `{number, id, text, sections, mentions}`, perhaps with `metadata`, `heading`, `address`
  // and `file`.
  documents = [];
  // By cause, the names of what could not be read.
  problems = new Map();
  // What was read from files, and what was left.
  notes = [];
  // The files that could be read in another way, and how.
  offers = [];
  // Each is a list of blocks: `{document, text, start, mentions, section}`.
  pages = [[]];
  // By type and identifiers: `{key, type, ids, name}`.
  #entities = new Map();
  #weight = 0;

  add({ problem, note, offer, ...item }) {
    if (offer) {
      this.offers.push(offer);
    } else if (note) {
      this.notes.push(note);
    } else if (problem) {
      if (!this.problems.has(problem)) this.problems.set(problem, []);
      if (item.heading) this.problems.get(problem).push(item.heading);
    } else {
      this.#addDocument(item);
    }
  }

  // Also those that are hidden.
  get mentions() {
    return this.documents.flatMap(({ mentions }) => mentions);
  }

  #addDocument({ annotations, sections = [], ...facts }) {
    const document = { ...facts, sections, number: this.documents.length };
    this.documents.push(document);
    const inUnits = unitConverter(document.text);
    document.mentions = annotations.map((annotation) => {
      const [start, end] = [inUnits(annotation.start), inUnits(annotation.end)];
      const text = document.text.slice(start, end);
      const entity = this.#entity(annotation, text);
      return { entity, document, annotation, text, start, end, page: 0, readings: [] };
    });
    // A name of several types has a mention for each. They are one another's `readings`.
    for (const together of Map.groupBy(document.mentions, ({ start }) => start).values()) {
      for (const mention of together) mention.readings = together;
    }
    const starts = new Map([[0, ""], ...sections.map(({ name, start }) => [inUnits(start), name])]);
    for (const block of blocks(document, starts)) this.#place(block);
  }

  #entity({ type, ids, name }, text) {
    // Names without an identifier are told apart by their text.
    const key = JSON.stringify([type, ids.length ? ids : text]);
    if (!this.#entities.has(key)) this.#entities.set(key, { key, type, ids, name: name || text });
    return this.#entities.get(key);
  }

  #place(block) {
    // A page ends between documents, unless one is too long for that.
    if (this.#weight > (block.start ? 1.5 * PAGE_WEIGHT : PAGE_WEIGHT)) {
      this.pages.push([]);
      this.#weight = 0;
    }
    this.#weight += block.text.length + WEIGHT_OF_A_BLOCK;
    this.pages.at(-1).push(block);
    for (const mention of block.mentions) mention.page = this.pages.length - 1;
  }
}

function* blocks(document, sectionsByStart) {
  const { text, mentions } = document;
  const limits = [...sectionsByStart.keys(), text.length];
  let [start, next] = [0, 0];
  for (const [number, section] of [...sectionsByStart.values()].entries()) {
    const upToLimit = text.slice(0, limits[number + 1]);
    while (start < upToLimit.length) {
      const ending = PARAGRAPH_END.exec(upToLimit.slice(start, start + LONGEST_BLOCK));
      let end = ending
        ? start + ending.index + ending[0].length
        : cutWithin(upToLimit, start, LONGEST_BLOCK);
      const first = next;
      while (next < mentions.length && mentions[next].start < end) {
        end = Math.max(end, mentions[next++].end);
      }
      const within = mentions.slice(first, next);
      yield { document, text: text.slice(start, end), start, section, mentions: within };
      start = end;
    }
  }
}
