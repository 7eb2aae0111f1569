// The documents with the mentions that are shown, as the server's writers spell them.

import { annotatedLine, asGiven } from "./annotated.js";
import { byId } from "./dom.js";
import { download } from "./downloads.js";
import { notify } from "./notice.js";
import { about, call } from "./server.js";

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
        download(FORMATS[button.value].name, await written(currentlyShown(), button.value));
      } catch ({ message }) {
        notify(`Not downloaded. ${message}`);
      }
      button.ariaDisabled = false;
    };
  }
}

async function written(shown, to) {
  const { opening, closing, separator = "" } = FORMATS[to];
  const lines = shown.findings.documents.map((document) =>
    annotatedLine({ id: "text", ...document }, document.mentions.filter(shown.has)),
  );
  const bodies = [...batches(lines, (await about()).body_bytes)];
  const parts = [];
  for (const [index, body] of bodies.entries()) {
    if (bodies.length > 1) notify(`Writing the file: part ${index + 1} of ${bodies.length}…`);
    let part = await (await call(`v1/documents?${asGiven({ to })}`, { body })).text();
    if (index > 0) part = separator + part.replace(opening, "");
    parts.push(index < bodies.length - 1 ? part.replace(closing, "") : part);
  }
  return new Blob(parts);
}

// With its annotations, what came in one request may need several to go back.
function* batches(lines, mostBytes) {
  let [batch, size] = [[], 0];
  for (const line of lines) {
    const bytes = 3 * line.length; // At most, in UTF-8.
    if (batch.length && size + bytes > mostBytes) {
      yield new Blob(batch);
      [batch, size] = [[], 0];
    }
    batch.push(line);
    size += bytes;
  }
  yield new Blob(batch);
}
