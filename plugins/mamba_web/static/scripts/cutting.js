// Where a long text may be cut.

const SHORTEST_TO_HALVE = 2000;

// A paragraph, a sentence, a line, a word. A name may run over a line, and "E. coli" ends nothing.
const ENDINGS = [/\n\n/g, /\.\n/g, /[a-z]{3}\. (?=[A-Z])/g, /\n/g, / /g];

// The best place within `most` units of `start`.
export function cutWithin(text, start, most) {
  if (text.length - start <= most) return text.length;
  const from = start + most / 2;
  const stretch = text.slice(from, start + most);
  for (const ending of ENDINGS) {
    const last = [...stretch.matchAll(ending)].at(-1);
    if (last) return from + last.index + last[0].length;
  }
  const splitsPair = text.codePointAt(start + most - 1) > 0xffff;
  return start + most - (splitsPair ? 1 : 0);
}

// Two documents, cut between mentions, or none if it is too short. Each has the id `ID@OFFSET`.
export function halves(document) {
  const { text, mentions, sections, wholeId = document.id, offset = 0 } = document;
  if (text.length < SHORTEST_TO_HALVE) return [];
  let cut = cutWithin(text, 0, 2 * Math.floor(text.length / 3));
  for (const { start, end } of mentions) if (start < cut) cut = Math.max(cut, end);
  if (cut === text.length) return [];

  // A mention's own offsets count UTF-16 units; an annotation's and a section's, code points.
  const moved = (span, by) => ({ ...span, start: span.start - by, end: span.end - by });
  const part = (firstUnit, endUnit, first, size) => ({
    ...document,
    id: `${wholeId}@${offset + first}`,
    wholeId,
    offset: offset + first,
    text: text.slice(firstUnit, endUnit),
    sections: sections
      .map((section) => moved(section, first))
      .map(({ name, start, end }) => ({ name, start: Math.max(start, 0), end: Math.min(end, size) }))
      .filter(({ start, end }) => start < end),
    mentions: mentions
      .filter(({ start }) => firstUnit <= start && start < endUnit)
      .map((each) => ({ ...moved(each, firstUnit), annotation: moved(each.annotation, first) })),
  });
  const [before, after] = [text.slice(0, cut), text.slice(cut)].map((half) => [...half].length);
  return [part(0, cut, 0, before), part(cut, text.length, before, after)];
}
