// What one run has found so far: its entities, and its text as pages of short blocks.

import { cutWithin } from "./cutting.js";
import { unitConverter } from "./offsets.js";

// The browser lays out only the blocks in view, and typing redraws only those that changed.
const LONGEST_BLOCK = 4000;
const PAGE_WEIGHT = 300_000;
const WEIGHT_OF_A_BLOCK = 20;
const PARAGRAPH_END = /\n[ \t\r]*\n\s*/;

export class Findings {
  documentCount = 0;
  // By cause, the names of what could not be read.
  problems = new Map();
  // What was read from files, and what was left.
  notes = [];
  // By type and identifiers: `{key, type, ids, name, texts, mentions, documents}`.
  entities = new Map();
  countsByType = new Map();
  // Each is a list of blocks: `{text, start, mentions, section, heading?, address?}`.
  pages = [[]];
  #weight = 0;

  add({ problem, note, text, annotations, sections = [], heading, address }) {
    if (note) {
      this.notes.push(note);
      return;
    }
    if (problem) {
      if (!this.problems.has(problem)) this.problems.set(problem, []);
      if (heading) this.problems.get(problem).push(heading);
      return;
    }
    this.documentCount++;
    const inUnits = unitConverter(text);
    const mentions = annotations.map((annotation) => {
      const [start, end] = [inUnits(annotation.start), inUnits(annotation.end)];
      return this.#mention(annotation, text.slice(start, end), start, end, heading);
    });
    for (const together of Map.groupBy(mentions, ({ start }) => start).values()) {
      for (const mention of together) mention.readings = together;
    }
    const starts = new Map([[0, ""], ...sections.map(({ name, start }) => [inUnits(start), name])]);
    for (const block of blocks(text, mentions, starts)) {
      this.#place(block.start ? block : { ...block, heading, address });
    }
  }

  #mention({ type, ids, name, score, page: pdfPage }, text, start, end, heading) {
    // Names without an identifier are told apart by their text.
    const key = JSON.stringify([type, ids.length ? ids : text]);
    if (!this.entities.has(key)) {
      const seen = { mentions: [], texts: new Set(), documents: new Set() };
      this.entities.set(key, { key, type, ids, name: name || text, ...seen });
    }
    const entity = this.entities.get(key);
    // A name of several types has a mention for each. They are one another's `readings`.
    const mention = { entity, text, start, end, score, page: 0, pdfPage, readings: [] };
    entity.mentions.push(mention);
    entity.texts.add(text);
    if (heading) entity.documents.add(heading);
    this.countsByType.set(type, (this.countsByType.get(type) ?? 0) + 1);
    return mention;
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

function* blocks(text, mentions, sectionsByStart) {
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
      yield { text: text.slice(start, end), start, section, mentions: mentions.slice(first, next) };
      start = end;
    }
  }
}
