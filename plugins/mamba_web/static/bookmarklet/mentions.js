// Asks the server through GetMentions, as only the JensenLab routes allow every origin.

import { countLeading, unitConverter } from "../scripts/offsets.js";

// What the server would take for markup, and what the page shows as a single space.
const NOT_LITERAL = /[<&]| {2,}/g;
const ESCAPES = { "<": "&lt;", "&": "&amp;" };
const PATIENCE_MS = 4000;
const DEADLINE_MS = 60_000;

// `{start, end, type, entities}` in UTF-16 units. An entity is `{id, name, organism}`.
export async function mentionsIn(page, home, { signal, onSilence }) {
  const { document, inText } = markedUp(page);
  const silence = setTimeout(onSilence, PATIENCE_MS);
  const asking = askServer(home, new URLSearchParams({ document }), signal);
  const { annotations, entities } = await asking.finally(() => clearTimeout(silence));
  const known = new Map(Object.entries(entities));
  const entity = (id) => {
    const { name, organism } = known.get(id) ?? {};
    return { id, name, organism: known.get(organism)?.name || organism };
  };
  const inUnits = unitConverter(document);
  return annotations.map(({ start, end, type, ids }) => ({
    start: inText(inUnits(start)),
    end: inText(inUnits(end)),
    type,
    entities: ids.map(entity),
  }));
}

// The text as HTML with its superscripts, as the server knows which are part of a name.
function markedUp({ text, marks }) {
  const changes = [
    ...marks.map(({ at, tag }) => ({ at, length: 0, written: tag })),
    ...Array.from(text.matchAll(NOT_LITERAL), ({ 0: found, index: at }) => {
      return { at, length: found.length, written: ESCAPES[found] ?? " " };
    }),
  ].sort((a, b) => a.at - b.at);
  let [document, taken] = ["", 0];
  const ends = changes.map(({ at, length, written }) => {
    document += text.slice(taken, at) + written;
    taken = Math.max(taken, at + length);
    return { inDocument: document.length, inText: taken };
  });
  const inText = (offset) => {
    const last = ends[countLeading(ends, ({ inDocument }) => inDocument <= offset) - 1];
    return last ? last.inText + offset - last.inDocument : offset;
  };
  return { document: document + text.slice(taken), inText };
}

async function askServer(home, body, closing) {
  const { origin, protocol } = new URL(home);
  let isForbidden = false;
  const notice = (event) => {
    isForbidden ||= event.disposition === "enforce" && event.blockedURI.startsWith(origin);
  };
  addEventListener("securitypolicyviolation", notice, { signal: closing });
  const deadline = AbortSignal.timeout(DEADLINE_MS);
  const signal = AbortSignal.any([closing, deadline]);
  const options = { method: "POST", body, credentials: "omit", referrerPolicy: "no-referrer" };
  let reply;
  try {
    reply = await fetch(`${home}GetMentions`, { ...options, signal });
    if (reply.ok) return await reply.json();
  } catch {
    reply = null;
    await new Promise((resume) => setTimeout(resume, 100)); // A violation is reported later.
  }
  if (reply?.status === 413) throw new Error("This is too much text. Select a part of it.");
  if ([429, 503].includes(reply?.status)) throw new Error("The server is busy. Try again soon.");
  if (reply) throw new Error(`The server answered ${reply.status} ${reply.statusText}.`);
  if (deadline.aborted) throw new Error(`The server at ${origin} is not answering.`);
  if (isForbidden) throw new Error("This site's security policy forbids calls to other servers.");
  const isMixed = location.protocol === "https:" && protocol === "http:";
  throw new Error(
    `The server at ${origin} cannot be reached. It may be down, or the browser may forbid ` +
      `${isMixed ? "an https page" : "this page"} to call it.`,
  );
}
