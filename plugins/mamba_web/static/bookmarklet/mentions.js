// Asks the server through its JensenLab routes, the only ones that any site may call.

import { countLeading, unitConverter } from "../scripts/offsets.js";

const TYPE_OF_NUMBER = new Map([
  [9606, "GENE"],
  [-1, "CHEMICAL"],
  [-2, "ORGANISM"],
  [-21, "BIOLOGICAL_PROCESS"],
  [-22, "SUBCELLULAR_STRUCTURE"],
  [-23, "MOLECULAR_FUNCTION"],
  [-25, "TISSUE_AND_ORGAN"],
  [-26, "DISEASE"],
  [-27, "ENVIRONMENT"],
]);
const ADDED_PREFIX = /^(?:stringdb:\d+\.|stitchdb:|taxonomy:|_:)/;

// `{start, end, type, ids}` in UTF-16 units, one for each type that a name can have.
export async function mentionsIn(page, home) {
  const { document, inText } = markedUp(page);
  const types = [...TYPE_OF_NUMBER.keys()].join(" ");
  const body = new URLSearchParams({ document, entity_types: types, format: "tsv" });
  const ask = (action) => askServer(home, action, body);
  // One has the places, and the other the types.
  const [places, table] = await Promise.all([ask("OpenAnnotation"), ask("GetEntities")]);
  const rows = table.split("\n").map((row) => row.split("\t"));
  // The genes of any organism that the text names come too, under its number.
  const typeOfId = new Map(rows.map(([, type, id]) => [id, TYPE_OF_NUMBER.get(+type) ?? "GENE"]));
  const inUnits = unitConverter(document);
  return JSON.parse(places)["@graph"].flatMap(({ target, body: meanings }) => {
    const [start, end] = /(\d+),(\d+)$/.exec(target).slice(1).map(Number).map(inUnits).map(inText);
    const ids = [meanings].flat().map((meaning) => meaning["@id"].replace(ADDED_PREFIX, ""));
    return [...Map.groupBy(ids, (id) => typeOfId.get(id) ?? "OTHER")].map(([type, own]) => ({
      start,
      end,
      type,
      ids: own,
    }));
  });
}

// The text with tags around its superscripts, as the server knows which are part of a name.
function markedUp({ text, marks }) {
  // These routes would take whatever looks like a tag or a character reference for one.
  const plain = text.replace(/<(?=[a-z/!?])|&(?=#?\w+;)/gi, "|");
  let [document, taken] = ["", 0];
  const tags = marks.map(({ at, tag }) => {
    document += plain.slice(taken, at) + tag;
    taken = at;
    return { end: document.length, at };
  });
  const inText = (offset) => {
    const last = tags[countLeading(tags, ({ end }) => end <= offset) - 1];
    return last ? last.at + offset - last.end : offset;
  };
  return { document: document + plain.slice(taken), inText };
}

async function askServer(home, action, body) {
  let isForbidden = false;
  const watching = new AbortController();
  const notice = (event) => {
    isForbidden ||= event.disposition === "enforce" && event.blockedURI.startsWith(origin);
  };
  const { origin, protocol } = new URL(home);
  addEventListener("securitypolicyviolation", notice, { signal: watching.signal });
  const options = { method: "POST", body, credentials: "omit", referrerPolicy: "no-referrer" };
  const reply = await fetch(home + action, options).catch(async () => {
    await new Promise((resume) => setTimeout(resume, 100)); // The violation is reported later.
  });
  watching.abort();
  if (reply?.ok) return reply.text();
  if (reply?.status === 413) throw new Error("This is too much text. Select a part of it.");
  if (reply) throw new Error(`The server answered ${reply.status} ${reply.statusText}.`);
  if (isForbidden) throw new Error("This site's security policy forbids calls to other servers.");
  const isMixed = location.protocol === "https:" && protocol === "http:";
  throw new Error(
    `The server at ${origin} cannot be reached. It may be down, or the browser may forbid ` +
      `${isMixed ? "an https page" : "this page"} to call it.`,
  );
}
