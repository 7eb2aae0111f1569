// The entities as text for a spreadsheet.

import { element } from "./dom.js";

const HEADER = ["name", "type", "mentions", "ids", "texts", "documents"];
// As in the server's own tables: what a spreadsheet would run, or take for a quoted cell.
const FORMULA = /^'*(?:"|\s*[=+\-@])/;

function rows(entities) {
  const cells = entities.map(({ name, type, mentions, ids, texts, documents }) =>
    [name, type, `${mentions.length}`, ...[ids, texts, documents].map((x) => [...x].join("|"))]
      .map((cell) => cell.replace(/[\s\p{Cc}]+/gu, " "))
      .map((cell) => (FORMULA.test(cell) ? `'${cell}` : cell)),
  );
  return [HEADER, ...cells];
}

export const asTsv = (entities) => rows(entities).map((row) => `${row.join("\t")}\n`).join("");

export function asCsv(entities) {
  const quoted = (cell) => (/[",;]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
  return rows(entities).map((row) => `${row.map(quoted).join(",")}\r\n`).join("");
}

export function download(name, text) {
  // Without a byte order mark, Excel garbles α and β.
  const href = URL.createObjectURL(new Blob(["\ufeff", text]));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
