// Asks the server which of the shown entities go together.

import { annotatedLine, asGiven } from "./annotated.js";
import { get } from "./server.js";

// Ranks the pairs among the mentions that pass `isWanted`. Ids may repeat between files, so the
// `document` of a pair's evidence is its number.
export async function ranked(documents, isWanted, parameters, signal) {
  const lines = documents.flatMap(({ number, text, sections, mentions }) => {
    const wanted = mentions.filter(isWanted);
    const has = (type) => wanted.some(({ entity }) => entity.type === type && entity.ids.length);
    const mayHavePair = wanted.length > 1 && parameters.between.every(has);
    return mayHavePair ? annotatedLine({ id: `${number}`, text, sections }, wanted) : [];
  });
  if (!lines.length) return { pairs: [], total: 0 };
  try {
    return await get(`v1/associations?${asGiven(parameters)}`, { body: new Blob(lines), signal });
  } catch (error) {
    if (error.status === 413) {
      error.message =
        "These documents have too many pairs for one request. " +
        "Raise the least score, open fewer, or use the command mamba-ner associate.";
    }
    throw error;
  }
}
