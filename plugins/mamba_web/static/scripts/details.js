// The panel about the chosen name.

import { organismOf, taxonOf } from "./catalog.js";
import { button, byId, element } from "./dom.js";
import { identifier } from "./links.js";
import { meaningsOf } from "./meanings.js";
import { origin } from "./origins.js";
import { Retrier } from "./retrier.js";
import { isUnsure, scoreText } from "./scores.js";
import { typeLabel } from "./types.js";
import { number } from "./words.js";

export class Details {
  #mention = null;
  #siblings = [];
  #lookUp = new Retrier(byId("meanings-error"));
  #onNarrow;

  constructor({ onMove, onClose, onNarrow }) {
    const move = (step) => {
      const mentions = this.#siblings;
      onMove(mentions.at((mentions.indexOf(this.#mention) + step) % mentions.length));
    };
    this.#onNarrow = onNarrow;
    byId("previous-mention").onclick = () => move(-1);
    byId("next-mention").onclick = () => move(1);
    byId("unchoose").onclick = onClose;
    byId("results").addEventListener("keydown", ({ key }) => key === "Escape" && onClose());
  }

  // `siblings` are all the shown mentions of its entity.
  show(mention, siblings) {
    const before = this.#mention;
    [this.#mention, this.#siblings] = [mention, siblings];
    byId("no-choice").hidden = Boolean(mention);
    byId("choice").hidden = !mention;
    byId("details").classList.toggle("open", Boolean(mention));
    if (!mention) return this.#lookUp.cancel();
    const { entity, text, document, annotation } = mention;
    const [place, count] = [siblings.indexOf(mention) + 1, siblings.length];
    const where = `mention ${number(place)} of ${number(count)}`.replaceAll(" ", "\xa0");
    const page = annotation.page ? ` on page\xa0${annotation.page}` : "";
    byId("choice-place").textContent = `Written “${text}”${page}, ${where}`;
    byId("choice-origin").replaceChildren(...(document.heading ? originLine(document) : []));
    byId("mention-steps").hidden = count === 1;
    byId("relink").textContent = entity.ids.length ? "This means something else…" : "Link it…";
    showScore(annotation.score);
    const isSame = entity.key === before?.entity.key && text === before.text;
    if (isSame && !this.#lookUp.hasFailed) return;
    byId("choice-error").textContent = "";
    byId("choice-type").replaceChildren(typeLabel(entity.type));
    byId("choice-name").textContent = entity.name;
    byId("meanings").replaceChildren(...identifiers(entity.ids, entity.type));
    this.#lookUp.run((signal) => this.#showMeanings(mention, signal));
  }

  focus() {
    byId("details").focus();
  }

  async #showMeanings(mention, signal) {
    const { own, parents, others } = await meaningsOf(mention, signal);
    signal.throwIfAborted();
    byId("meanings").replaceChildren(
      ...identifiers(own ? [own.id, ...own.xrefs] : [], mention.entity.type),
      ...organism(own),
      ...this.#parents(parents),
      element("h3", {}, "Other candidates"),
      others.length
        ? element("ul", { className: "candidates" }, others.map(candidate))
        : element("p", { className: "muted" }, "The name has no other meaning."),
    );
  }

  #parents(parents) {
    if (!parents.length) return [];
    const item = (parent) => {
      const title = `List all that was found under ${parent.name}`;
      const onclick = () => this.#onNarrow(parent);
      return element("li", {}, button({ className: "link", title, onclick }, parent.name));
    };
    const list = element("ul", { className: "parents" }, parents.map(item));
    return [element("h3", {}, "Parents"), list];
  }
}

const originLine = (document) => ["In ", ...origin(document).filter(Boolean)];

function showScore(score) {
  byId("choice-score").hidden = score === undefined;
  if (score === undefined) return;
  byId("choice-meter").value = score;
  byId("choice-score-value").textContent = scoreText(score);
  byId("choice-doubt").hidden = !isUnsure(score);
}

const identifiers = (ids, type) => [
  element("h3", {}, "Identifiers"),
  ids.length
    ? element("ul", { className: "ids" }, ids.map((id) => element("li", {}, identifier(id, type))))
    : element("p", { className: "muted" }, "None. It reads like a name, but is linked to nothing."),
];

function organism(entity) {
  const [taxon, name] = [taxonOf(entity), organismOf(entity)];
  if (!taxon) return [];
  const line = element("p", {}, name !== taxon && `${name} `, identifier(taxon));
  return [element("h3", {}, "Organism"), line];
}

function candidate(entity) {
  const { id, type, name, tied } = entity;
  const notes = [organismOf(entity), tied && "fits as well"];
  return element(
    "li",
    {},
    element("div", { className: "row spread" }, element("strong", {}, name || id), typeLabel(type)),
    identifier(id, type),
    element("span", { className: "muted" }, notes.filter(Boolean).map((note) => ` · ${note}`)),
  );
}
