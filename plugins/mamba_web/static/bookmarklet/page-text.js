// The text that a page shows, and the way back from an offset in it to the page's nodes.

import { countLeading } from "../scripts/offsets.js";

const FRAMES = "iframe, frame, embed, object[data]";
const NOT_READ =
  "script, style, noscript, noframes, textarea, select, svg, [contenteditable]:read-write";
const PICTURES_AND_FIELDS = "img, svg, input, select, textarea, video, canvas";
// In pixels. A smaller frame is a button or a tracker, and less room is no space between words.
const [SMALLEST_FRAME, NARROWEST_SPACE] = [50, 3];
const WORD_CHARACTER = /[\p{L}\d]/u;

const CITED = /^\s*\d[\d\s,\u2010-\u2015-]*$/;
// Two letters or digits, unless the second starts a charge.
const GLUED = /^[\p{L}\d](?!\d[+\u2212-](?!\d))[\p{L}\d]/u;

function tagOf(element, { verticalAlign, position, top }) {
  if (element.matches("a[href*='#']") && CITED.test(element.textContent)) return "a";
  const isShifted = position === "relative" && parseFloat(top) < -2;
  const isRaised = element.localName === "sup" || verticalAlign === "super";
  return isRaised || (isShifted && CITED.test(element.textContent)) ? "sup" : "";
}

// Whether an inline element is seen apart from the text on that side, though no space is written.
function standsApart(element, style, side, pseudoElement) {
  if (element.matches("sub, sup") || /^(sub|super)$/.test(style.verticalAlign)) return false;
  if (style.display.startsWith("inline-") || element.matches(PICTURES_AND_FIELDS)) return true;
  const room = parseFloat(style[`margin${side}`]) + parseFloat(style[`padding${side}`]);
  return room > NARROWEST_SPACE || /^".+"/.test(getComputedStyle(element, pseudoElement).content);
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
  // Whether the next text starts a new word, whatever its first character.
  #isApart = false;
  #lastCharacter = "";
  #openedTags = [];
  #frames = [];

  constructor() {
    const selection = getSelection();
    this.#selected = selection.toString().trim() ? selection.getRangeAt(0) : null;
    // A selection inside a form field is no range of the page.
    this.isSelection = Boolean(this.#selected && !this.#selected.collapsed);
    this.#read(document.body ?? document.documentElement);
  }

  // The addresses of the frames on show, the largest first.
  get frames() {
    return this.#frames.sort((a, b) => b.area - a.area).map(({ address }) => address);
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

  #read(node, parentStyle) {
    if (this.isSelection && !this.#selected.intersectsNode(node)) return;
    if (node.nodeType === Node.TEXT_NODE) this.#take(node, parentStyle);
    if (node.nodeType !== Node.ELEMENT_NODE) return;
    const style = getComputedStyle(node);
    if (style.display === "none" || style.contentVisibility === "hidden") return;
    // No name runs over a blank line.
    const gap = /^(inline|contents|ruby)/.test(style.display) ? "" : "\n\n";
    const tag = gap ? "" : tagOf(node, style);
    this.#separate(node.localName === "br" ? "\n" : gap);
    if (!gap && !tag) this.#isApart ||= standsApart(node, style, "Left", "::before");
    if (tag) this.#openedTags.push(tag);
    if (node.matches(FRAMES)) this.#noteFrame(node, style);
    else if (!node.matches(NOT_READ)) this.#readChildren(node, style);
    // One that is still there held no text.
    if (tag && !this.#openedTags.pop()) this.marks.push({ at: this.text.length, tag: `</${tag}>` });
    if (!gap && !tag) this.#isApart ||= standsApart(node, style, "Right", "::after");
    this.#separate(gap);
  }

  #readChildren(element, style) {
    const isFolded = element.matches("details:not([open])");
    const children = isFolded ? element.querySelectorAll(":scope > summary") : element.childNodes;
    for (const child of children) this.#read(child, style);
  }

  #noteFrame(frame, { visibility }) {
    const { width, height } = frame.getBoundingClientRect();
    if (visibility !== "visible" || Math.min(width, height) < SMALLEST_FRAME) return;
    this.#frames.push({ address: frame.src ?? frame.data, area: width * height });
  }

  #separate(gap) {
    if (gap.length > this.#gap.length) this.#gap = gap;
  }

  #take(node, { visibility, whiteSpace }) {
    if (visibility !== "visible") this.#isApart = true;
    if (visibility !== "visible" || (this.#gap && !node.data.trim())) return;
    const range = this.isSelection ? this.#selected : {};
    const skipped = node === range.startContainer ? range.startOffset : 0;
    const end = node === range.endContainer ? range.endOffset : node.length;
    // A line break in markup is only a space, unless the page shows it.
    const layout = /^(pre|break-spaces)/.test(whiteSpace) ? /\r/g : /[\n\r\t]/g;
    const words = node.data.slice(skipped, end).replace(layout, " ");
    if (!words) return;
    if (this.text) this.text += this.#gapBefore(words[0]);
    for (const tag of this.#openedTags.splice(0)) {
      this.marks.push({ at: this.text.length, tag: `<${tag}>` });
    }
    this.#parts.push({ node, skipped, start: this.text.length });
    this.text += words;
    [this.#gap, this.#isApart, this.#lastCharacter] = ["", false, words.at(-1)];
  }

  #gapBefore(character) {
    const isGlued = [this.#lastCharacter, character].every((each) => WORD_CHARACTER.test(each));
    if (this.#gap || !this.#isApart || !isGlued) return this.#gap;
    // A name runs over a space, and the tag `breast cancer` with the count 2 is not BRCA2.
    return /\d/.test(character) ? "\n\n" : " ";
  }
}
