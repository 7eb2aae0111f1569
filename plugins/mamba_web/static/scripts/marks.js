// A stretch of text with its names highlighted.

import { element } from "./dom.js";
import { isUnsure } from "./scores.js";
import { lookOf, painted } from "./types.js";

// `{start, end, mentions, look}` for each name, counted from `origin`. A name of several types has
// a mention for each.
export function spotsOf(mentions, origin) {
  const spots = [];
  for (const mention of mentions) {
    const [start, end] = [mention.start - origin, mention.end - origin];
    if (!(spots.at(-1)?.end > start)) spots.push({ start, end, mentions: [] });
    spots.at(-1).mentions.push(mention);
  }
  for (const spot of spots) {
    spot.look = {
      types: spot.mentions.map(({ entity }) => entity.type),
      unsure: spot.mentions.every(({ annotation }) => isUnsure(annotation.score)),
      unlinked: spot.mentions.every(({ entity }) => !entity.ids.length),
    };
  }
  return spots;
}

// Appends the text to `parent`. Each mark also gets the `properties`.
export function appendMarked(parent, text, spots, properties = {}) {
  let position = 0;
  for (const { start, end, look } of spots) {
    parent.append(text.slice(position, start), mark(text.slice(start, end), look, properties));
    position = end;
  }
  parent.append(text.slice(position).trimEnd());
  return parent;
}

function mark(words, { types, unsure, unlinked }, properties) {
  const looks = types.map(lookOf);
  const remarks = [unsure && "unsure", unlinked && "no identifier"].filter(Boolean);
  const title = [...looks.map(({ label }) => label), ...remarks].join(", ");
  const made = element("mark", { ...properties, title }, words);
  made.dataset.letters = looks.map(({ letter }) => letter).join("·");
  made.classList.toggle("unsure", unsure);
  made.classList.toggle("unlinked", unlinked);
  return painted(made, types[0]);
}
