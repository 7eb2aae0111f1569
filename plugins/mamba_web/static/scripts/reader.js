// The text with its names highlighted, a page at a time.

import { byId, element } from "./dom.js";
import { externalLink } from "./links.js";
import { Recycler } from "./recycler.js";
import { lookOf, painted } from "./types.js";
import { number } from "./words.js";

const STEPS = { ArrowLeft: -1, ArrowRight: 1 };

export class Reader {
  #box = byId("reader");
  #pages = [[]];
  #page = 0;
  #hiddenTypes = new Set();
  #chosen = null;
  #children = new Recycler(this.#box);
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

  show(pages, hiddenTypes) {
    [this.#pages, this.#hiddenTypes] = [pages, hiddenTypes];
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

  reveal(mention) {
    this.#turnTo(mention.page);
    this.#markOf(mention).scrollIntoView({ block: "nearest" });
  }

  focus() {
    (this.#markOf(this.#chosen) ?? this.#box).focus();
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
    this.#drawBlocks(this.#pages[page]);
    this.choose(this.#chosen);
  }

  #drawBlocks(blocks) {
    const parts = blocks.flatMap((block) => [
      ...(block.heading ? [{ block, spots: [], isHeading: true }] : []),
      { block, spots: spotsIn(block, this.#hiddenTypes) },
    ]);
    const drawn = this.#children.show(
      parts,
      ({ block, spots, isHeading }) =>
        isHeading
          ? [block.heading, block.address]
          : [block.text, block.section, spots.map(({ start, end, types }) => [start, end, types])],
      ({ block, spots, isHeading }) => (isHeading ? heading(block) : paragraph(block, spots)),
    );
    this.#spots = parts.flatMap(({ spots }, part) =>
      spots.map(({ mentions }, index) => ({ mark: drawn[part].children[index], mentions })),
    );
  }
}

function spotsIn(block, hiddenTypes) {
  const spots = [];
  for (const mention of block.mentions) {
    if (hiddenTypes.has(mention.entity.type)) continue;
    const [start, end] = [mention.start - block.start, mention.end - block.start];
    if (!(spots.at(-1)?.end > start)) spots.push({ start, end, types: [], mentions: [] });
    spots.at(-1).types.push(mention.entity.type);
    spots.at(-1).mentions.push(mention);
  }
  return spots;
}

const heading = ({ heading: words, address }) =>
  element("h3", {}, address ? externalLink(address, words) : words);

function paragraph({ text, section }, spots) {
  const made = element("p", { className: section === "title" ? "title" : "" });
  // Stands in for its height until it has been in view.
  made.style.setProperty("--characters", text.length);
  let position = 0;
  for (const { start, end, types } of spots) {
    const looks = types.map(lookOf);
    const title = looks.map(({ label }) => label).join(", ");
    const mark = element("mark", { role: "button", tabIndex: -1, title }, text.slice(start, end));
    mark.dataset.letters = looks.map(({ letter }) => letter).join("·");
    made.append(text.slice(position, start), painted(mark, types[0]));
    position = end;
  }
  made.append(text.slice(position).trimEnd());
  return made;
}
