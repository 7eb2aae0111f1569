// Paints over the page's text without changing one of its nodes, so nothing of the page breaks.

import { lookOf } from "../scripts/types.js";

// A highlight cannot carry a letter, so its underline tells the type without colour.
const UNDERLINES = new Map([
  ["GENE", "solid 2px"],
  ["CHEMICAL", "dashed 2px"],
  ["DISEASE", "wavy 1px"],
  ["ORGANISM", "double 1px"],
  ["TISSUE_AND_ORGAN", "dotted 2px"],
  ["SUBCELLULAR_STRUCTURE", "overline solid 1px"],
]);
const CHOSEN_HIGHLIGHT = "mamba-ner-chosen";

export const paintOf = (type) =>
  `color: #111; background-color: oklch(0.89 0.08 ${lookOf(type).hue}); ` +
  `text-decoration: underline ${UNDERLINES.get(type) ?? "overline dashed 1px"} #333;`;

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
  const nameOf = (type) => `mamba-ner-${type}`;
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
