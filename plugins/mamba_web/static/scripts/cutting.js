// Where a long text may be cut.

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
