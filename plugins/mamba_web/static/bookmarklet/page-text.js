// The text that a page shows, and the way back from an offset in it to the page's nodes.

import { countLeading } from "../scripts/offsets.js";

const NOT_READ = "script, style, noscript, textarea, select, svg, [contenteditable]:read-write";

const CITED = /^\s*\d[\d\s,\u2010-\u2015-]*$/;
// Two letters or digits, unless the second starts a charge.
const GLUED = /^[\p{L}\d](?!\d[+\u2212-](?!\d))[\p{L}\d]/u;

function tagOf(element, { verticalAlign, position, top }) {
  if (element.matches("a[href*='#']") && CITED.test(element.textContent)) return "a";
  const isShifted = position === "relative" && parseFloat(top) < -2;
  const isRaised = element.localName === "sup" || verticalAlign === "super";
  return isRaised || (isShifted && CITED.test(element.textContent)) ? "sup" : "";
}

export class PageText {
  text = "";
  // `{at, tag}`: where in `text` a superscript or a citation starts or ends.
  marks = [];
  // `{node, skipped, start}`: the node's text after `skipped` units stands at `start`.
  #parts = [];
  #selected;
  // What must come before the next text.
  #gap = "";

  constructor() {
    const selection = getSelection();
    this.#selected = selection.toString().trim() ? selection.getRangeAt(0) : null;
    // A selection inside a form field is no range of the page.
    this.isSelection = Boolean(this.#selected && !this.#selected.collapsed);
    this.#read(document.body, true);
  }

  // For a reader of plain text, where `SOX2` with citation 1 must not become `SOX21`.
  get withCarets() {
    const glues = ({ at, tag }) => tag[1] !== "/" && GLUED.test(this.text.slice(at - 1, at + 3));
    const cuts = [0, ...new Set(this.marks.filter(glues).map(({ at }) => at))];
    return cuts.map((at, index) => this.text.slice(at, cuts[index + 1])).join("^");
  }

  range(start, end) {
    const place = (offset, inside) => {
      const part = this.#parts[countLeading(this.#parts, (each) => each.start <= inside) - 1];
      return [part.node, offset - part.start + part.skipped];
    };
    const [startContainer, startOffset] = place(start, start);
    const [endContainer, endOffset] = place(end, end - 1);
    // Thousands of live ranges would slow down every change that the page makes to itself.
    return new StaticRange({ startContainer, startOffset, endContainer, endOffset });
  }

  #read(node, isVisible) {
    if (this.isSelection && !this.#selected.intersectsNode(node)) return;
    if (node.nodeType === Node.TEXT_NODE && isVisible) this.#take(node);
    if (node.nodeType !== Node.ELEMENT_NODE || node.matches(NOT_READ)) return;
    const style = getComputedStyle(node);
    const { display, visibility, contentVisibility } = style;
    if (display === "none" || contentVisibility === "hidden") return;
    // No name runs over a blank line.
    const gap = /^(inline|contents|ruby)/.test(display) ? "" : "\n\n";
    this.#separate(node.localName === "br" ? "\n" : gap);
    const isFolded = node.matches("details:not([open])");
    const children = isFolded ? node.querySelectorAll(":scope > summary") : node.childNodes;
    const tag = gap ? "" : tagOf(node, style);
    if (tag) this.marks.push({ at: this.text.length, tag: `<${tag}>` });
    for (const child of children) this.#read(child, visibility === "visible");
    if (tag) this.marks.push({ at: this.text.length, tag: `</${tag}>` });
    this.#separate(gap);
  }

  #separate(gap) {
    if (gap.length > this.#gap.length) this.#gap = gap;
  }

  #take(node) {
    if (this.#gap && !node.data.trim()) return;
    const range = this.isSelection ? this.#selected : {};
    const skipped = node === range.startContainer ? range.startOffset : 0;
    const end = node === range.endContainer ? range.endOffset : node.length;
    if (this.text) this.text += this.#gap;
    this.#gap = "";
    this.#parts.push({ node, skipped, start: this.text.length });
    // A line break in markup is only a space.
    this.text += node.data.slice(skipped, end).replace(/[\n\r\t]/g, " ");
  }
}
