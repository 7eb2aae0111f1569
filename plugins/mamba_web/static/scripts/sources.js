// Where documents come from. A source has a `title`, and `read(signal, onProgress)`, which yields
// documents as `Findings` takes them, `{problem, heading?}`, `{note}` or `{offer}`.

import { asArticle } from "./origins.js";
import { ServerError, call, get, inOwnWords, jsonLines } from "./server.js";
import { counted, number } from "./words.js";

const ARTICLE_LINK = /[^\s,;]*ncbi\.nlm\.nih\.gov\/(?:[a-z]+\/)*((?:PMC)?\d+)[^\s,;]*/gi;
// This only adds matches, so the page can show and hide them without asking again.
export const TAG_OPTIONS = { unlinked: true };

// Whole, however long: a text's abbreviations and organisms hold for all of it.
export const textSource = (text) => ({
  title: "your text",
  async *read(signal) {
    yield { text, ...(await get("v1/annotate", { json: { text, ...TAG_OPTIONS }, signal })) };
  },
});

export const articleSource = (typed) => ({
  title: "PubMed",
  async *read(signal, onProgress) {
    const order = { ...articleIds(typed), ...TAG_OPTIONS, include_text: true };
    for await (const line of job(order, signal, onProgress)) {
      const article = asArticle(line.id);
      if (line.warning) yield { note: `${article.heading}: ${line.warning}` };
      yield line.error ? { problem: inOwnWords(line.error), ...article } : { ...line, ...article };
    }
  },
});

function articleIds(typed) {
  const words = typed
    .replace(ARTICLE_LINK, " $1 ")
    .replace(/\bPMC?IDs?:?/gi, " ")
    .split(/[\s,;'"()[\]]+/)
    .map((word) => word.replace(/\.$/, ""))
    .filter(Boolean);
  const odd = words.find((word) => !/^(PMC)?\d+$/i.test(word));
  if (odd || !words.length) {
    const fault = odd ? `“${odd.slice(0, 60)}” is not a PMID.` : "Give at least one PMID.";
    throw new Error(`${fault} A PMID is a number, and a PMC id is PMC and a number.`);
  }
  const ids = [...new Set(words.map((word) => word.toUpperCase()))];
  const isPmc = (id) => id.startsWith("PMC");
  return { pmids: ids.filter((id) => !isPmc(id)), pmcids: ids.filter(isPmc) };
}

async function* job(order, signal, onProgress) {
  // Not abortable: only the answer tells which job there is to delete.
  const { id, total } = await get("v1/jobs", { json: order });
  // If this fails, the job still expires.
  const remove = () => call(`v1/jobs/${id}`, { method: "DELETE", keepalive: true }).catch(() => {});
  const report = (done) =>
    onProgress({ words: `${number(done)} of ${counted(total, "article")}`, done, total });
  addEventListener("pagehide", remove);
  try {
    let done = 0;
    report(done);
    for await (const line of jsonLines(await call(`v1/jobs/${id}/stream`, { signal }))) {
      if (!("id" in line)) throw new ServerError(`The job ended early: ${inOwnWords(line.error)}`);
      report(++done);
      yield line;
    }
  } finally {
    removeEventListener("pagehide", remove);
    remove();
  }
}
