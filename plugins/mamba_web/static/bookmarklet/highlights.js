// Paints over the page's text without changing one of its nodes, so nothing of the page breaks.

import { lookOf } from "../scripts/types.js";

// A highlight cannot carry a letter, so its lines tell the type without colour.
const LINES = new Map([
  ["GENE", "underline solid 2px"],
  ["CHEMICAL", "underline dashed 2px"],
  ["DISEASE", "underline wavy 1px"],
  ["ORGANISM", "underline double 1px"],
  ["TISSUE_AND_ORGAN", "underline dotted 2px"],
  ["SUBCELLULAR_STRUCTURE", "overline dotted 2px"],
  ["GENE_FAMILY", "underline overline solid 2px"],
  ["DRUG_CLASS", "underline overline dashed 2px"],
  ["CELL_LINE", "underline overline dotted 2px"],
  ["VARIANT", "overline solid 2px"],
]);
const CHOSEN_HIGHLIGHT = "mamba-ner-chosen";

// A line can lie outside the tint, so its shade must show on a light page and on a dark one.
export const paintOf = (type) =>
  `color: #111; background-color: oklch(0.89 0.08 ${lookOf(type).hue}); ` +
  `text-decoration: ${LINES.get(type) ?? "overline dashed 1px"} ` +
  `oklch(0.56 0.15 ${lookOf(type).hue});`;

export function liveRange({ startContainer, startOffset, endContainer, endOffset }) {
  const range = new Range();
  // The page may have shortened its text since.
  range.setStart(startContainer, Math.min(startOffset, startContainer.length));
  range.setEnd(endContainer, Math.min(endOffset, endContainer.length));
  return range;
}

// `mentions` each have a `type` and a `range`. All is taken back once `signal` aborts.
export function highlight(mentions, signal) {
  const sheet = new CSSStyleSheet();
  const layers = new Map();
  const addLayer = (name, paint) => {
    sheet.insertRule(`::highlight(${name}) { ${paint} }`);
    layers.set(name, new Highlight());
    return layers.get(name);
  };
  // A type's own name could be any text, and this one goes into a style sheet.
  const types = [...new Set(mentions.map(({ type }) => type))];
  const nameOf = (type) => `mamba-ner-${types.indexOf(type)}`;
  for (const { type, range } of mentions) {
    (layers.get(nameOf(type)) ?? addLayer(nameOf(type), paintOf(type))).add(range);
  }
  const chosen = addLayer(CHOSEN_HIGHLIGHT, "color: #fff; background-color: #12695a;");
  chosen.priority = 1;
  for (const [name, layer] of layers) CSS.highlights.set(name, layer);
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  signal.addEventListener("abort", () => {
    for (const name of layers.keys()) CSS.highlights.delete(name);
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter((each) => each !== sheet);
  });
  return {
    setShown(type, isShown) {
      if (isShown) CSS.highlights.set(nameOf(type), layers.get(nameOf(type)));
      else CSS.highlights.delete(nameOf(type));
    },
    choose({ range }) {
      chosen.clear();
      chosen.add(range);
    },
    mentionAt({ target, clientX: x, clientY: y }) {
      const isUnder = (box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom;
      return mentions.find(
        ({ type, range }) =>
          CSS.highlights.has(nameOf(type)) &&
          [range.startContainer, range.endContainer].some((node) => node.parentNode === target) &&
          [...liveRange(range).getClientRects()].some(isUnder),
      );
    },
  };
}
