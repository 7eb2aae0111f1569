// The text with its names highlighted, a page at a time.

import { byId, element } from "./dom.js";
import { appendMarked, spotsOf } from "./marks.js";
import { origin } from "./origins.js";
import { Recycler } from "./recycler.js";
import { number } from "./words.js";

const STEPS = { ArrowLeft: -1, ArrowRight: 1 };
// More than fill a window, on either side of a name.
const NEAR_CHARACTERS = 6000;
const CHARACTERS_OF_A_LINE = 100;

export class Reader {
  #box = byId("reader");
  #pages = [[]];
  #page = 0;
  #isShown;
  #chosen = null;
  #sections = new Recycler(this.#box);
  #paragraphsOf = new WeakMap();
  #paragraphs = [];
  // `{mark, mentions}` in text order. A name of several types has a mention for each.
  #spots = [];

  constructor(onChoose, onOpen) {
    const indexOf = (target) => this.#spots.findIndex(({ mark }) => mark === target);
    this.#box.onclick = ({ target }) => {
      const spot = this.#spots[indexOf(target)];
      if (spot) onChoose(spot.mentions[0]);
    };
    this.#box.onkeydown = (event) => {
      if (event.shiftKey || event.altKey || event.ctrlKey || event.metaKey) return;
      const at = indexOf(event.target);
      if (event.key in STEPS) {
        const spot = this.#spots[at < 0 ? this.#firstInView() : at + STEPS[event.key]];
        if (spot) onChoose(spot.mentions[0]);
        spot?.mark.focus();
      } else if (at >= 0 && (event.key === "Enter" || event.key === " ")) {
        onChoose(this.#spots[at].mentions[0]);
        onOpen();
      } else {
        return;
      }
      event.preventDefault();
    };
    byId("earlier").onclick = () => this.#turnTo(this.#page - 1);
    byId("later").onclick = () => this.#turnTo(this.#page + 1);
  }

  show(pages, isShown) {
    [this.#pages, this.#isShown] = [pages, isShown];
    this.#draw();
  }

  rewind() {
    this.#page = this.#box.scrollTop = 0;
  }

  choose(mention) {
    this.#chosen = mention;
    for (const { mark, mentions } of this.#spots) {
      const isRelated = mentions.some(({ entity }) => entity === mention?.entity);
      mark.classList.toggle("related", isRelated);
      mark.classList.toggle("chosen", isRelated && mentions.includes(mention));
    }
  }

  // For a name that is at hand: it moves as little as it can.
  keepInView(mention) {
    this.#markOf(mention).scrollIntoView({ block: "nearest" });
  }

  // For a name that may be anywhere. The whole box comes into view, with the document's heading.
  reveal(mention) {
    this.#turnTo(mention.page);
    const mark = this.#markOf(mention);
    this.#layOutAround(mark.parentElement);
    const [box, { top }] = [this.#box.getBoundingClientRect(), mark.getBoundingClientRect()];
    this.#box.scrollTop += top - box.top - box.height / 3;
    this.#box.scrollIntoView({ block: "nearest" });
    this.keepInView(mention);
  }

  focus() {
    (this.#markOf(this.#chosen) ?? this.#box).focus();
  }

  // A paragraph out of view has only a guessed height. Its true one would push the name away.
  #layOutAround(paragraph) {
    const at = this.#paragraphs.indexOf(paragraph);
    for (const side of [this.#paragraphs.slice(0, at).reverse(), this.#paragraphs.slice(at + 1)]) {
      let left = NEAR_CHARACTERS;
      for (const near of side) {
        near.classList.add("laid-out");
        if ((left -= near.textContent.length + CHARACTERS_OF_A_LINE) < 0) break;
      }
    }
    paragraph.classList.add("laid-out");
  }

  #markOf(mention) {
    return this.#spots.find(({ mentions }) => mentions.includes(mention))?.mark;
  }

  #firstInView() {
    const top = this.#box.getBoundingClientRect().top;
    const isInView = ({ mark }) => mark.parentElement.getBoundingClientRect().bottom > top;
    return this.#spots.findIndex(isInView);
  }

  #turnTo(page) {
    if (page === this.#page || !this.#pages[page]) return;
    this.#page = page;
    this.#draw();
    this.#box.scrollTop = 0;
  }

  #draw() {
    const count = this.#pages.length;
    const page = (this.#page = Math.min(this.#page, count - 1));
    byId("pager").hidden = count === 1;
    byId("page-number").textContent = `Page ${number(page + 1)} of ${number(count)}`;
    byId("earlier").ariaDisabled = page === 0;
    byId("later").ariaDisabled = page === count - 1;
    const documents = [...Map.groupBy(this.#pages[page], ({ document }) => document)];
    const sections = this.#sections.show(
      documents,
      ([{ heading, address, file }]) => [heading, address, file],
      ([document]) => this.#section(document),
    );
    [this.#paragraphs, this.#spots] = [[], []];
    documents.forEach(([, blocks], index) => this.#drawBlocks(sections[index], blocks));
    this.choose(this.#chosen);
  }

  #section(document) {
    const body = element("div");
    const heading = document.heading && element("h3", {}, origin(document));
    const section = element("section", {}, heading, body);
    this.#paragraphsOf.set(section, new Recycler(body));
    return section;
  }

  #drawBlocks(section, blocks) {
    const parts = blocks.map((block) => ({
      ...block,
      spots: spotsOf(block.mentions.filter(this.#isShown), block.start),
    }));
    const drawn = this.#paragraphsOf.get(section).show(parts, factsOf, paragraph);
    parts.forEach(({ spots }, part) => {
      const marks = [...drawn[part].children];
      this.#paragraphs.push(drawn[part]);
      spots.forEach(({ mentions }, index) => this.#spots.push({ mark: marks[index], mentions }));
    });
  }
}

const factsOf = ({ text, section, spots }) => [
  text,
  section,
  spots.map(({ start, end, look }) => [start, end, ...Object.values(look)]),
];

function paragraph({ text, section, spots }) {
  const made = element("p", { className: section.endsWith("title") ? "title" : "" });
  // Stands in for its height until it has been in view.
  made.style.setProperty("--characters", text.length);
  return appendMarked(made, text, spots, { role: "button", tabIndex: -1 });
}
