// A document with some of its mentions, as a line of JSON that the server reads back.

export function annotatedLine({ id, text, sections, metadata }, mentions) {
  const annotations = mentions.map(({ annotation: { start, end, type, ids, name, score } }) => ({
    start,
    end,
    type,
    ids,
    name,
    score,
  }));
  const document = { id, text: text.toWellFormed(), sections, metadata, annotations };
  return `${JSON.stringify(document)}\n`;
}

// For a route that takes such lines, and is not to tag them again.
export const asGiven = (parameters) =>
  new URLSearchParams({ from: "jsonl", tag: false, name: "the results", ...parameters });
