// The dialog in which the columns of a table file are chosen.

import { byId, element, onSubmit } from "./dom.js";
import { upload } from "./file-source.js";
import { Retrier } from "./retrier.js";

const [dialog, list, idSelect] = ["columns", "column-list", "id-column"].map(byId);
const listing = new Retrier(byId("columns-error"));
let resolve;

// The reader's options `{text_columns, id_column}`, or null.
export function chooseColumns(given) {
  byId("columns-title").textContent = `Columns of ${given.file.name}`;
  list.replaceChildren();
  idSelect.replaceChildren();
  dialog.showModal();
  listing.run(async (signal) => {
    const { tables } = await (await upload("v1/columns", given, {}, signal)).json();
    show(tables, given.options);
  });
  return new Promise((settle) => (resolve = settle));
}

// The server takes a list with commas, and ignores a heading's punctuation.
const spelled = (name) => name.replaceAll(",", " ");

function show(tables, options) {
  const named = tables.flatMap(({ sheet, columns }) =>
    columns.filter(({ name }) => name).map((column) => ({ ...column, sheet })),
  );
  const columns = [...Map.groupBy(named, ({ name }) => name).values()].map(
    (alike) => alike.find(({ is_text: isText }) => isText) ?? alike[0],
  );
  // Those that are read come first, so that they are seen in a table of eighty columns.
  columns.sort((a, b) => b.is_text - a.is_text);
  list.append(...columns.map((column) => item(column, tables.length > 1)));
  const usual = !options.id_column && named.find(({ is_id: isId }) => isId)?.name;
  idSelect.append(
    new Option(usual ? `Automatic: ${usual}` : "Automatic", ""),
    ...columns.map(({ name }) => new Option(name, name, false, name === options.id_column)),
  );
  list.querySelector("input")?.focus();
}

function item({ name, sample, sheet, is_text: checked }, hasSheets) {
  const value = spelled(name);
  const box = element("input", { type: "checkbox", value, ariaLabel: name, checked });
  const hint = [hasSheets && `In ${sheet}:`, sample || "(empty)"].filter(Boolean).join(" ");
  return element(
    "label",
    {},
    box,
    element("strong", {}, name),
    element("span", { className: "muted" }, hint),
  );
}

function finish(options) {
  listing.cancel();
  dialog.close();
  resolve(options);
}

dialog.oncancel = byId("columns-cancel").onclick = () => finish(null);
onSubmit(byId("columns-form"), () => {
  const names = [...list.querySelectorAll(":checked")].map(({ value }) => value);
  if (names.length) finish({ text_columns: names.join(), id_column: idSelect.value });
  else byId("columns-error").textContent = "Choose at least one column with text.";
});
