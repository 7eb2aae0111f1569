// Rows as text for a spreadsheet, and the buttons that copy and download them.

import { copy } from "./clipboard.js";
import { button, element } from "./dom.js";
import { download, withMark } from "./downloads.js";
import { notify } from "./notice.js";
import { counted } from "./words.js";

// As in the server's own tables: what a spreadsheet would run, or take for a quoted cell.
const FORMULA = /^'*(?:"|\s*[=+\-@])/;

// A cell may be a list, whose values are joined by bars.
function cellText(value) {
  const text = [value ?? ""].flat().join("|").replace(/[\s\p{Cc}]+/gu, " ");
  return FORMULA.test(text) ? `'${text}` : text;
}

const quoted = (cell) => (/[",;]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
const asTsv = (rows) => rows.map((row) => `${row.map(cellText).join("\t")}\n`).join("");
const asCsv = (rows) =>
  rows.map((row) => `${row.map(cellText).map(quoted).join(",")}\r\n`).join("");

const acting = (rowsOf, act) => async () => {
  try {
    act(await rowsOf());
  } catch ({ message }) {
    notify(message);
  }
};

// `rowsOf()` gives, or promises, the header and the rows.
export const csvSaver = (name, rowsOf) =>
  acting(rowsOf, (rows) => download(`${name}.csv`, withMark(asCsv(rows))));

export function offerSheet(place, name, rowsOf) {
  const saver = (format, onclick) =>
    button(
      { className: "small", ariaLabel: `Download ${format}`, onclick },
      element("span", { className: "if-wide" }, "Download "),
      format,
    );
  const onCopy = acting(rowsOf, (rows) => copy(asTsv(rows), counted(rows.length - 1, "row")));
  place.prepend(
    button({ className: "small", onclick: onCopy }, "Copy"),
    saver("CSV", csvSaver(name, rowsOf)),
    saver("TSV", acting(rowsOf, (rows) => download(`${name}.tsv`, withMark(asTsv(rows))))),
  );
}
