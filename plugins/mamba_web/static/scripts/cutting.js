// Where a long text may be cut.

// The best place within `most` units of `start`: after a paragraph, line, sentence or word.
export function cutWithin(text, start, most) {
  if (text.length - start <= most) return text.length;
  const from = start + most / 2;
  const stretch = text.slice(from, start + most);
  for (const ending of ["\n\n", "\n", ". ", " "]) {
    const at = stretch.lastIndexOf(ending);
    if (at >= 0) return from + at + ending.length;
  }
  const splitsPair = text.codePointAt(start + most - 1) > 0xffff;
  return start + most - (splitsPair ? 1 : 0);
}

export function* pieces(text, most) {
  for (let start = 0, end; start < text.length; start = end) {
    end = cutWithin(text, start, most);
    yield text.slice(start, end);
  }
}
