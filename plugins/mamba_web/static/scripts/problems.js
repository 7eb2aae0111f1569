// The list of the files, records and PMIDs that could not be read.

import { byId, element } from "./dom.js";
import { Recycler } from "./recycler.js";
import { abridged, number } from "./words.js";

const MOST_CAUSES = 20;
const MOST_NAMES = 30;
const box = new Recycler(byId("problems"));

export function showProblems(namesByCause) {
  const lines = [...namesByCause]
    .slice(0, MOST_CAUSES)
    .map(([cause, names]) => [abridged(names, MOST_NAMES).join(""), cause])
    .map((parts) => parts.filter(Boolean).join(": "));
  const left = namesByCause.size - MOST_CAUSES;
  if (left > 0) lines.push(`and ${number(left)} more`);
  box.show(lines.length ? [lines] : [], String, listOf);
}

const listOf = (lines) =>
  element(
    "div",
    {},
    element("strong", {}, "Could not be read"),
    element("ul", {}, lines.map((line) => element("li", {}, line))),
  );
