// How an entity type looks. Its letter says what its colour says. Ten hues are too close to tell
// apart, so the later types also have a square frame.

import { element } from "./dom.js";

const BUILT_IN_TYPES = new Map([
  ["GENE", { label: "Gene", letter: "G", hue: 255 }],
  ["CHEMICAL", { label: "Chemical", letter: "C", hue: 80 }],
  ["DISEASE", { label: "Disease", letter: "D", hue: 20 }],
  ["ORGANISM", { label: "Organism", letter: "O", hue: 140 }],
  ["TISSUE_AND_ORGAN", { label: "Tissue or organ", letter: "T", hue: 315 }],
  ["SUBCELLULAR_STRUCTURE", { label: "Subcellular", letter: "S", hue: 195 }],
  ["GENE_FAMILY", { label: "Gene family", letter: "GF", hue: 285, isBoxed: true }],
  ["DRUG_CLASS", { label: "Drug class", letter: "DC", hue: 50, isBoxed: true }],
  ["CELL_LINE", { label: "Cell line", letter: "CL", hue: 348, isBoxed: true }],
  ["VARIANT", { label: "Variant", letter: "V", hue: 110, isBoxed: true }],
]);
const SPARE_HUES = [50, 110, 168, 225, 285, 348];

export function lookOf(type) {
  if (BUILT_IN_TYPES.has(type)) return BUILT_IN_TYPES.get(type);
  const [first = "?", ...rest] = type.toLowerCase().replaceAll("_", " ");
  const second = rest.includes(" ") ? rest[rest.indexOf(" ") + 1]?.toUpperCase() : rest[0];
  const sum = [...type].reduce((total, character) => total + character.codePointAt(0), 0);
  return {
    label: first.toUpperCase() + rest.join(""),
    letter: first.toUpperCase() + (second ?? ""),
    hue: SPARE_HUES[sum % SPARE_HUES.length],
    isBoxed: true,
  };
}

export const inLegendOrder = (types) =>
  [...new Set([...BUILT_IN_TYPES.keys(), ...types.toSorted()])].filter((x) => types.includes(x));

export function painted(target, type) {
  const { hue, isBoxed = false } = lookOf(type);
  target.style.setProperty("--hue", hue);
  target.classList.toggle("boxed", isBoxed);
  return target;
}

export function typeLabel(type) {
  const { label, letter } = lookOf(type);
  const badge = element("span", { className: "badge", ariaHidden: "true" }, letter);
  return painted(element("span", { className: "type" }, badge, label), type);
}
