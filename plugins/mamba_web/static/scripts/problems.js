// The lists of the files, records and PMIDs that could not be read, and of the notes on those read.

import { byId, element } from "./dom.js";
import { Recycler } from "./recycler.js";
import { abridged, number } from "./words.js";

const MOST_CAUSES = 20;
const MOST_NAMES = 30;
const box = new Recycler(byId("problems"));
const notesBox = new Recycler(byId("notes"));

export function showProblems(namesByCause) {
  const lines = [...namesByCause]
    .slice(0, MOST_CAUSES)
    .map(([cause, names]) => [abridged(names, MOST_NAMES).join(""), cause])
    .map((parts) => parts.filter(Boolean).join(": "));
  showList(box, "Could not be read", lines, namesByCause.size);
}

export function showNotes(notes) {
  showList(notesBox, "How it was read", notes.slice(0, MOST_CAUSES), notes.length);
}

function showList(place, title, lines, total) {
  if (total > lines.length) lines.push(`and ${number(total - lines.length)} more`);
  const items = () => lines.map((line) => element("li", {}, line));
  place.show(lines.length ? [lines] : [], String, () =>
    element("div", {}, element("strong", {}, title), element("ul", {}, items())),
  );
}
