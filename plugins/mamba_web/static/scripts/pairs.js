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
    const documentsByType = new Map();
    for (const { ids, type, documents } of this.#shown.entities.values()) {
      if (!ids.length) continue;
      if (!documentsByType.has(type)) documentsByType.set(type, new Set());
      for (const document of documents) documentsByType.get(type).add(document);
    }
    const chosen = this.#selects.map(({ value }) => value);
    const isKept = this.#isTypeChosen && chosen.every((type) => documentsByType.has(type));
    const pair = isKept ? chosen : likeliestTypes(documentsByType);
    this.#selects.forEach((select, side) => {
      fillWithTypes(select, [...documentsByType.keys()]);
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

// The two that most documents have both of, unless a usual question comes near that.
function likeliestTypes(documentsByType) {
  const types = [...documentsByType.keys()];
  const shared = (pair) => {
    const [first = [], second] = pair.map((type) => documentsByType.get(type));
    return [...first].filter((document) => second?.has(document)).length;
  };
  const pairs = types.flatMap((first, at) => types.slice(at + 1).map((second) => [first, second]));
  const [best] = pairs.filter(shared).sort((a, b) => shared(b) - shared(a));
  if (!best) return [types[0], types[0]];
  return USUAL_QUESTIONS.find((pair) => 4 * shared(pair) >= shared(best)) ?? best;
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
