// Which entities the documents name together: the question, the table and the picture.

import { ranked } from "./associations.js";
import { button, byId, element } from "./dom.js";
import { showEvidence } from "./evidence.js";
import { Narrowing } from "./narrowing.js";
import { drawPairs } from "./pair-picture.js";
import { Retrier } from "./retrier.js";
import { Rows } from "./rows.js";
import { offerSheet } from "./sheets.js";
import { fillWithTypes } from "./type-choice.js";
import { counted, number } from "./words.js";

const MOST_LISTED = 2000;
const MOST_DOWNLOADED = 100_000;
const USUAL_QUESTIONS = [
  ["CHEMICAL", "DISEASE"],
  ["GENE", "DISEASE"],
  ["CHEMICAL", "GENE"],
];
const FIELDS = "first_id first_name second_id second_name documents sentences score".split(" ");
const NARROWING = {
  invitation: "Second under…",
  remark: "All that lies under this entity counts as it, and other second entities are left out.",
};

export class Pairs {
  #selects = [byId("first-type"), byId("second-type")];
  #narrowing = new Narrowing(byId("pairs-under"), NARROWING, () => this.#ask());
  #rows = new Rows(byId("pair-table"), byId("more-pairs"));
  #asking = new Retrier(byId("pairs-error"));
  #shown = null;
  #isOpen = false;
  #isTypeChosen = false;
  // What the rows on show answer: `{shown, types, root}`.
  #question;
  #onMention;

  constructor(onMention) {
    this.#onMention = onMention;
    for (const select of this.#selects) {
      select.onchange = () => {
        this.#isTypeChosen = true;
        if (select === this.#selects[1]) this.#narrowing.reset();
        this.#ask();
      };
    }
    byId("least-documents").onchange = () => this.#ask();
    offerSheet(byId("pair-downloads"), "pairs", () => this.#sheet());
  }

  // Null while the findings still grow.
  show(shown) {
    this.#shown = shown;
    this.#ask();
  }

  setOpen(isOpen) {
    if (isOpen === this.#isOpen) return;
    this.#isOpen = isOpen;
    this.#ask();
  }

  rewind() {
    this.#isTypeChosen = false;
    this.#rows.rewind();
    this.#narrowing.reset();
  }

  #ask() {
    this.#asking.cancel();
    if (!this.#isOpen) return;
    // The rows stay, so that the page holds still, but they lead nowhere until they are renewed.
    byId("pair-answers").inert = true;
    byId("pair-count").textContent = "Counting…";
    if (!this.#shown) return;
    const question = { shown: this.#shown, types: this.#types(), root: this.#narrowing.root };
    this.#asking.run(async (signal) => {
      try {
        const ranking = await rankingFor(question, MOST_LISTED, signal);
        signal.throwIfAborted();
        this.#draw(question, ranking);
      } catch (error) {
        if (!signal.aborted) this.#draw(question, { pairs: [] });
        throw error;
      }
    });
  }

  #types() {
    const linked = [...this.#shown.entities.values()].filter(({ ids }) => ids.length);
    const byType = [...Map.groupBy(linked, ({ type }) => type)];
    const types = byType.sort((a, b) => b[1].length - a[1].length).map(([type]) => type);
    const isThere = (pair) => pair.every((type) => types.includes(type));
    const chosen = this.#isTypeChosen ? [this.#selects.map(({ value }) => value)] : [];
    const pair = [...chosen, ...USUAL_QUESTIONS].find(isThere) ?? [types[0], types[1] ?? types[0]];
    this.#selects.forEach((select, side) => {
      fillWithTypes(select, types);
      select.value = pair[side];
    });
    return pair;
  }

  #draw(question, { pairs, total }) {
    this.#question = question;
    const words = total ? `${counted(total, "pair")}, best first` : "No such pairs";
    const rest = total > pairs.length ? `; ${number(pairs.length)} are listed` : "";
    byId("pair-count").textContent = total === undefined ? "" : words + rest;
    byId("pair-answers").inert = false;
    byId("pair-answers").hidden = byId("pair-downloads").hidden = !pairs.length;
    const onChoose = (pair) => showEvidence(pair, this.#question, this.#onMention);
    if (pairs.length) drawPairs(byId("pair-picture"), pairs, question.types, onChoose);
    this.#rows.show(
      pairs,
      (pair) => FIELDS.map((field) => pair[field]),
      (pair) => row(pair, () => onChoose(pair)),
    );
  }

  async #sheet() {
    const { documents } = this.#question.shown.findings;
    const { pairs } = await rankingFor(this.#question, MOST_DOWNLOADED);
    const rows = pairs.map((pair) => {
      const [best] = pair.evidence;
      return [...FIELDS.map((field) => pair[field]), documents[best?.document]?.id, best?.sentence];
    });
    return [[...FIELDS, "evidence_document", "evidence"], ...rows];
  }
}

function rankingFor({ shown, types, root }, limit, signal) {
  const isWanted = (mention) => shown.has(mention) && types.includes(mention.entity.type);
  const least = Math.max(1, Math.floor(byId("least-documents").valueAsNumber) || 1);
  const parameters = { between: types, with: root?.id ?? "", min_documents: least, limit };
  return ranked(shown.findings.documents, isWanted, parameters, signal);
}

function row(pair, onclick) {
  const { first_name: first, second_name: second, documents, sentences, score } = pair;
  const figure = (title, text) => {
    const cell = element("td", { className: "number" }, text);
    cell.dataset.title = title;
    return cell;
  };
  const ariaLabel = `Evidence for ${first} and ${second}`;
  return element(
    "tr",
    {},
    element("th", { scope: "row", title: pair.first_id }, first),
    element("th", { scope: "row", title: pair.second_id }, second),
    figure("Documents", number(documents)),
    figure("Sentences", number(sentences)),
    figure("Score", score.toFixed(2)),
    element("td", {}, button({ className: "small", ariaLabel, onclick }, "Evidence")),
  );
}
