// The documents with the mentions that are shown, as the server's writers spell them.

import { annotatedLine, asGiven } from "./annotated.js";
import { halves } from "./cutting.js";
import { byId } from "./dom.js";
import { download } from "./downloads.js";
import { notify } from "./notice.js";
import { call } from "./server.js";
import { counted } from "./words.js";

// Each call's documents lie between `opening` and `closing`, which one file has only once.
const FORMATS = {
  "bioc-xml": {
    name: "documents.bioc.xml",
    opening: /^.*?(?=<document>)/s,
    closing: /<\/collection>\s*$/,
  },
  "bioc-json": {
    name: "documents.bioc.json",
    opening: /^.*?"documents":\s*\[/s,
    closing: /\s*\]\}\s*$/,
    separator: ",",
  },
  pubtator: { name: "documents.pubtator", opening: /^/, closing: /$/ },
};

export function offerDocuments(currentlyShown) {
  for (const button of byId("exports").querySelectorAll("button")) {
    button.onclick = async () => {
      if (button.ariaDisabled === "true") return;
      button.ariaDisabled = true;
      try {
        await save(currentlyShown(), button.value);
      } catch ({ message }) {
        notify(`Not downloaded. ${message}`);
      }
      button.ariaDisabled = false;
    };
  }
}

async function save(shown, to) {
  const { name, opening, closing, separator = "" } = FORMATS[to];
  const documents = shown.findings.documents.map((document) => ({
    id: "text",
    ...document,
    mentions: document.mentions.filter(shown.has),
  }));
  const [parts, cut] = [[], new Set()];
  for await (const part of written(documents, to, cut)) {
    parts.push(parts.length ? separator + part.replace(opening, "") : part);
    if (parts.length === 1) continue;
    parts[parts.length - 2] = parts.at(-2).replace(closing, "");
    notify(`Writing the file: part ${parts.length}…`);
  }
  download(name, new Blob(parts));
  if (cut.size) {
    notify(
      `${counted(cut.size, "document")} had to be written in parts, being too long for the ` +
        "server. Each part's id ends in the offset where it starts.",
    );
  }
}

// With its annotations, what came in one request may need several to go back. Only the server knows
// how much fits in its memory, so what it refuses is halved. `cut` gets the documents that were.
async function* written(documents, to, cut) {
  try {
    const body = new Blob(documents.map((document) => annotatedLine(document, document.mentions)));
    yield await (await call(`v1/documents?${asGiven({ to })}`, { body })).text();
  } catch (error) {
    if (error.status !== 413) throw error;
    if (documents.length === 1) {
      cut.add(documents[0].number);
      documents = halves(documents[0]);
    }
    if (documents.length < 2) throw error;
    const middle = documents.length >> 1;
    yield* written(documents.slice(0, middle), to, cut);
    yield* written(documents.slice(middle), to, cut);
  }
}
