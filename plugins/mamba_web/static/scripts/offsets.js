// The server counts code points, and JavaScript counts UTF-16 units.

// How many items at the start of `sorted` pass `test`.
export function countLeading(sorted, test) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(sorted[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function unitConverter(text) {
  const pairs = text.matchAll(/[\ud800-\udbff][\udc00-\udfff]/g);
  const astral = Array.from(pairs, (pair, earlier) => pair.index - earlier);
  return (offset) => offset + countLeading(astral, (position) => position < offset);
}
