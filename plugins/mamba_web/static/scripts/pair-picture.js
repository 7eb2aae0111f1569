// The best pairs as a picture: a column of entities for each type, and a line for each pair.

import { element } from "./dom.js";
import { painted, typeLabel } from "./types.js";
import { counted } from "./words.js";

const MOST_PAIRS = 20;
const [THINNEST, THICKEST] = [1, 7];
const SIDES = ["first", "second"];

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export function drawPairs(place, ranking, types, onChoose) {
  const pairs = ranking.slice(0, MOST_PAIRS);
  const columns = arranged(pairs);
  const links = pairs.map((pair) => link(pair, columns, pairs[0].score, onChoose));
  const light = (isLit) => {
    links.forEach((each, index) => each.classList.toggle("lit", isLit(pairs[index])));
  };
  const labels = SIDES.map((side, at) => {
    const label = (id) => {
      const isOwn = (pair) => pair[`${side}_id`] === id;
      const name = pairs.find(isOwn)[`${side}_name`];
      const onpointerenter = () => light(isOwn);
      const onpointerleave = () => light(() => false);
      return element("span", { title: name, onpointerenter, onpointerleave }, name);
    };
    return painted(element("div", { className: side }, columns[at].map(label)), types[at]);
  });
  // The best are drawn last, and so lie on top.
  const lines = shape("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" });
  lines.append(...links.toReversed());
  const best = pairs.length === 1 ? "The only pair" : `The ${pairs.length} best pairs`;
  const ariaLabel = `${best}, as lines between two columns. The table has the same.`;
  place.replaceChildren(
    element("div", { className: "row spread" }, types.map(typeLabel)),
    element("div", { className: "graph", role: "img", ariaLabel }, labels[0], lines, labels[1]),
    element("p", {}, `${best}. A thicker line scores higher; choose one for its evidence.`),
  );
}

// The ids of each column. An entity goes to the mean height of its partners, so few lines cross.
function arranged(pairs) {
  const columns = SIDES.map((side) => [...new Set(pairs.map((pair) => pair[`${side}_id`]))]);
  for (const at of [1, 0, 1, 0]) {
    const [own, other] = [`${SIDES[at]}_id`, `${SIDES[1 - at]}_id`];
    const height = (id) => {
      const partners = pairs.filter((pair) => pair[own] === id);
      const places = partners.map((pair) => columns[1 - at].indexOf(pair[other]));
      return places.reduce((sum, place) => sum + place) / places.length;
    };
    columns[at].sort((a, b) => height(a) - height(b));
  }
  return columns;
}

function link(pair, columns, bestScore, onChoose) {
  const [from, to] = SIDES.map(
    (side, at) => (100 * (columns[at].indexOf(pair[`${side}_id`]) + 0.5)) / columns[at].length,
  );
  const d = `M0 ${from} C50 ${from} 50 ${to} 100 ${to}`;
  const width = THINNEST + (THICKEST - THINNEST) * (pair.score / bestScore) ** 2;
  const { first_name: first, second_name: second, documents } = pair;
  const words = `${first} and ${second}: ${counted(documents, "document")}`;
  const group = shape(
    "g",
    {},
    shape("title", {}, words),
    shape("path", { d, class: "reach" }),
    shape("path", { d, "stroke-width": width }),
  );
  group.onclick = () => onChoose(pair);
  return group;
}
