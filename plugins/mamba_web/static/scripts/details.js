// The panel about the chosen name.

import { byId, element } from "./dom.js";
import { identifier } from "./links.js";
import { meaningsOf } from "./meanings.js";
import { typeLabel } from "./types.js";
import { number } from "./words.js";

const ORGANISMS = {
  "NCBITaxon:3702": "Arabidopsis",
  "NCBITaxon:4896": "Fission yeast",
  "NCBITaxon:4932": "Baker's yeast",
  "NCBITaxon:6239": "C. elegans",
  "NCBITaxon:7227": "Fruit fly",
  "NCBITaxon:7955": "Zebrafish",
  "NCBITaxon:9606": "Human",
  "NCBITaxon:10090": "Mouse",
  "NCBITaxon:10116": "Rat",
};

export class Details {
  #mention = null;
  #lookingUp = new AbortController();

  constructor(onMove, onClose) {
    const move = (step) => {
      const { mentions } = this.#mention.entity;
      onMove(mentions.at((mentions.indexOf(this.#mention) + step) % mentions.length));
    };
    byId("previous-mention").onclick = () => move(-1);
    byId("next-mention").onclick = () => move(1);
    byId("unchoose").onclick = onClose;
    byId("results").addEventListener("keydown", ({ key }) => key === "Escape" && onClose());
  }

  show(mention) {
    const before = this.#mention;
    this.#mention = mention;
    byId("no-choice").hidden = Boolean(mention);
    byId("choice").hidden = !mention;
    byId("details").classList.toggle("open", Boolean(mention));
    if (!mention) return;
    const { entity, text } = mention;
    const [place, count] = [entity.mentions.indexOf(mention) + 1, entity.mentions.length];
    const where = `mention ${number(place)} of ${number(count)}`.replaceAll(" ", "\xa0");
    const page = mention.pdfPage ? ` on page\xa0${mention.pdfPage}` : "";
    byId("choice-place").textContent = `Written “${text}”${page}, ${where}${sureness(mention)}`;
    byId("previous-mention").hidden = byId("next-mention").hidden = count === 1;
    if (entity.key === before?.entity.key && text === before.text) return;
    byId("choice-type").replaceChildren(typeLabel(entity.type));
    byId("choice-name").textContent = entity.name;
    this.#showMeanings(mention);
  }

  focus() {
    byId("details").focus();
  }

  async #showMeanings(mention) {
    const { ids, type } = mention.entity;
    this.#lookingUp.abort();
    const { signal } = (this.#lookingUp = new AbortController());
    const box = byId("meanings");
    if (!ids.length) {
      box.replaceChildren(element("p", { className: "muted" }, "The dictionary has no identifier."));
      return;
    }
    box.replaceChildren(...identifiers(ids, type));
    try {
      const { own, others } = await meaningsOf(mention, signal);
      box.replaceChildren(
        ...identifiers([own.id, ...own.xrefs], type),
        ...organism(own),
        element("h3", {}, "Other candidates"),
        others.length
          ? element("ul", { className: "candidates" }, others.map(candidate))
          : element("p", { className: "muted" }, "The name has no other meaning."),
      );
    } catch (error) {
      if (!signal.aborted) box.append(element("p", { className: "error" }, error.message));
    }
  }
}

const sureness = ({ score }) => (score == null ? "" : `, score\xa0${score.toFixed(2)}`);

const identifiers = (ids, type) => [
  element("h3", {}, "Identifiers"),
  element("ul", { className: "ids" }, ids.map((id) => element("li", {}, identifier(id, type)))),
];

function organism({ type, organism: taxon }) {
  if (!taxon || type === "ORGANISM") return [];
  const name = ORGANISMS[taxon];
  return [element("h3", {}, "Organism"), element("p", {}, name && `${name} `, identifier(taxon))];
}

function candidate({ id, type, name, organism: taxon, tied }) {
  const notes = [type !== "ORGANISM" && (ORGANISMS[taxon] ?? taxon), tied && "fits as well"];
  return element(
    "li",
    {},
    element("div", { className: "row spread" }, element("strong", {}, name || id), typeLabel(type)),
    identifier(id, type),
    element("span", { className: "muted" }, notes.filter(Boolean).map((note) => ` · ${note}`)),
  );
}
