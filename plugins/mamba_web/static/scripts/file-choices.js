// For each file that could be read in another way: its columns, its encoding or its format.

import { chooseColumns } from "./columns.js";
import { button, byId, element } from "./dom.js";
import { Recycler } from "./recycler.js";

const ENCODINGS = {
  "": "UTF-8",
  "windows-1252": "Western European (Windows, Latin-1)",
  "mac-roman": "Western European (Mac)",
  "utf-16": "UTF-16",
  "utf-16-le": "UTF-16, little-endian",
  "utf-16-be": "UTF-16, big-endian",
  "windows-1250": "Central European (Windows)",
  "windows-1251": "Cyrillic (Windows)",
  "windows-1253": "Greek (Windows)",
  "windows-1254": "Turkish (Windows)",
  gb18030: "Simplified Chinese (GB18030)",
  big5: "Traditional Chinese (Big5)",
  cp932: "Japanese (Shift JIS)",
  cp949: "Korean (EUC-KR)",
};
const FORMATS = { text: "One plain text", csv: "A table (CSV)", tsv: "A table (TSV)" };

export class FileChoices {
  #rows = new Recycler(byId("file-choices"));
  #input;

  constructor(input) {
    this.#input = input;
  }

  show(offers) {
    // Not by the options: a control that was just used shows them, and has the focus.
    const factsOf = ({ options, ...offer }) => [this.#input.openings, offer];
    this.#rows.show(offers, factsOf, (offer) => this.#row(offer));
  }

  #row({ index, name, options, columns, encoding, format }) {
    const list = (label, option, choices) => {
      const onchange = ({ target }) => this.#input.reread(index, { [option]: target.value });
      const select = element("select", { ariaLabel: `${label} of ${name}`, onchange });
      select.append(...Object.entries(choices).map(([value, words]) => new Option(words, value)));
      select.value = options[option] ?? "";
      return element("label", {}, label, select);
    };
    const onclick = async () => {
      const chosen = await chooseColumns(this.#input.file(index));
      if (chosen) this.#input.reread(index, chosen);
    };
    const ariaLabel = `Choose columns of ${name}`;
    return element(
      "li",
      { className: "row" },
      element("strong", {}, name),
      columns && button({ className: "small", ariaLabel, onclick }, "Choose columns…"),
      encoding && list("Encoding", "encoding", ENCODINGS),
      format && list("Format", "from", { "": "As detected", [format]: FORMATS[format] ?? format }),
    );
  }
}
