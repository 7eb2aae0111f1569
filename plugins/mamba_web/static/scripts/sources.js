// Where documents come from. A source has a `title`, and `read(signal, onProgress)`, which yields
// `{text, annotations, sections?, heading?, address?}`, `{problem, heading?}` or `{note}`.

import { pieces } from "./cutting.js";
import { articleAddress } from "./links.js";
import { ServerError, call, checkSize, get, jsonLines } from "./server.js";
import { counted, number } from "./words.js";

// Any article is shorter, and so is tagged whole, with all the abbreviations that it defines.
const LONG_TEXT = 250_000;
const PART = 100_000;
const ARTICLE_LINK = /[^\s,;]*ncbi\.nlm\.nih\.gov\/(?:[a-z]+\/)*((?:PMC)?\d+)[^\s,;]*/gi;
// The server says what to do without a parameter first, and the page sends none.
const OTHER_WAY = /, or (?:name|use|tag) .*/s;
const inOwnWords = (message) => message.replace(OTHER_WAY, "");

export const textSource = (text) => ({
  title: "your text",
  async *read(signal, onProgress) {
    if (text.length <= LONG_TEXT) {
      yield { text, ...(await get("v1/annotate", { json: { text }, signal })) };
      return;
    }
    const documents = Array.from(pieces(text, PART), (part) => ({ text: part }));
    for await (const line of job({ documents }, "part", signal, onProgress)) {
      yield { ...line, ...documents[line.id - 1] };
    }
  },
});

export const articleSource = (typed) => ({
  title: "PubMed",
  async *read(signal, onProgress) {
    const order = { ...articleIds(typed), include_text: true };
    for await (const line of job(order, "article", signal, onProgress)) {
      const heading = line.id.startsWith("PMC") ? line.id : `PMID ${line.id}`;
      yield line.error
        ? { problem: line.error, heading }
        : { ...line, heading, address: articleAddress(line.id) };
    }
  },
});

export const fileSource = (files) => ({
  title: files.length === 1 ? files[0].name : counted(files.length, "file"),
  async *read(signal, onProgress) {
    for (const file of files) {
      const onCount = (count) => {
        const soFar = count ? `: ${counted(count, "document")}` : "";
        onProgress({ words: `Reading ${file.name}${soFar}` });
      };
      try {
        yield* documentsIn(file, signal, onCount);
      } catch (error) {
        if (signal.aborted) throw error;
        const isNamed = error.message.includes(file.name);
        yield { problem: inOwnWords(error.message), heading: isNamed ? null : file.name };
      }
    }
  },
});

async function* documentsIn(file, signal, onCount) {
  onCount(0);
  await checkSize(file.size);
  const content = await file.arrayBuffer().catch(() => {
    throw new Error("It cannot be read. It may be a folder, or have changed since it was chosen.");
  });
  // Without the browser's guess at a media type, the name and the content decide the format.
  const query = new URLSearchParams({ name: file.name, on_error: "skip" });
  const reply = await call(`v1/documents?${query}`, { body: new Blob([content]), signal });
  const causes = JSON.parse(reply.headers.get("X-Skipped") ?? "[]");
  const skipped = Number(reply.headers.get("X-Skipped-Count"));
  const notes = JSON.parse(reply.headers.get("X-Notes") ?? "[]");
  const moreNotes = Number(reply.headers.get("X-Note-Count")) - notes.length;
  for (const note of notes) yield { note: inOwnWords(note) };
  if (moreNotes > 0) yield { note: `${file.name}: ${counted(moreNotes, "more note")}` };
  for (const cause of causes) yield { problem: inOwnWords(cause) };
  if (skipped > causes.length) {
    yield { problem: counted(skipped - causes.length, "more record"), heading: file.name };
  }
  let [count, hasText] = [0, false];
  for await (const line of jsonLines(reply)) {
    onCount(++count);
    hasText ||= line.text.trim() !== "";
    yield { ...line, heading: line.id };
  }
  if (!hasText && !skipped) throw new Error("It holds no text.");
}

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

async function* job(order, unit, signal, onProgress) {
  // Not abortable: only the answer tells which job there is to delete.
  const { id, total } = await get("v1/jobs", { json: order });
  // If this fails, the job still expires.
  const remove = () => call(`v1/jobs/${id}`, { method: "DELETE", keepalive: true }).catch(() => {});
  const report = (done) =>
    onProgress({ words: `${number(done)} of ${counted(total, unit)}`, done, total });
  addEventListener("pagehide", remove);
  try {
    let done = 0;
    report(done);
    for await (const line of jsonLines(await call(`v1/jobs/${id}/stream`, { signal }))) {
      if (!("id" in line)) throw new ServerError(`The job ended early: ${line.error}`);
      report(++done);
      yield line;
    }
  } finally {
    removeEventListener("pagehide", remove);
    remove();
  }
}
