// The text that a page shows, and the way back from an offset in it to the page's nodes.

import { countLeading } from "../scripts/offsets.js";

const NOT_READ = "script, style, noscript, textarea, select, svg, [contenteditable]:read-write";

export class PageText {
  text = "";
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
    const { display, visibility, contentVisibility } = getComputedStyle(node);
    if (display === "none" || contentVisibility === "hidden") return;
    // No name runs over a blank line.
    const gap = /^(inline|contents|ruby)/.test(display) ? "" : "\n\n";
    this.#separate(node.localName === "br" ? "\n" : gap);
    const isFolded = node.matches("details:not([open])");
    const children = isFolded ? node.querySelectorAll(":scope > summary") : node.childNodes;
    for (const child of children) this.#read(child, visibility === "visible");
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
