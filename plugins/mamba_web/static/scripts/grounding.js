// The view that gives identifiers to a pasted list of names.

import { known, learn, organismOf, taxonOf } from "./catalog.js";
import { byId, element, onSubmit } from "./dom.js";
import { identifier } from "./links.js";
import { Retrier } from "./retrier.js";
import { Rows } from "./rows.js";
import { SURE_GROUNDING, isUnsure, scoreLabel } from "./scores.js";
import { get } from "./server.js";
import { offerSheet } from "./sheets.js";
import { offerTypes } from "./type-choice.js";
import { lookOf, typeLabel } from "./types.js";
import { counted, number } from "./words.js";

const NAMES_IN_A_CALL = 1000;
const LONGEST_NAME = 1000;
const HEADER = "given id type name organism taxon score matched".split(" ");

export class Grounding {
  // `{name, candidates, chosen}` for each line, also an empty one: the rows can then be pasted
  // beside the column that they came from.
  #lines = [];
  #rows = new Rows(byId("grounded-table"), byId("more-grounded"));
  #asking = new Retrier(byId("ground-error"));
  #runs = 0;

  constructor() {
    onSubmit(byId("ground-form"), () => this.#asking.run((signal) => this.#ground(signal)));
    offerSheet(byId("grounded-downloads"), "grounded", () => [HEADER, ...this.#lines.map(cells)]);
  }

  open() {
    // Without the dictionary's description, names can still be grounded as any type.
    offerTypes(byId("ground-type"), "Any").catch(() => {});
  }

  async #ground(signal) {
    const names = namesIn(byId("ground-names").value);
    const [type, organism] = ["type", "organism"].map((id) => byId(`ground-${id}`).value.trim());
    const options = { types: type ? [type] : null, organisms: organism ? [organism] : null };
    const lines = [];
    byId("grounded").hidden = true;
    try {
      for (let start = 0; start < names.length; start += NAMES_IN_A_CALL) {
        byId("ground-progress").textContent = `${number(start)} of ${number(names.length)}…`;
        const some = names.slice(start, start + NAMES_IN_A_CALL);
        lines.push(...(await grounded(some, options, signal)));
      }
    } finally {
      if (!signal.aborted) byId("ground-progress").textContent = "";
    }
    signal.throwIfAborted();
    this.#lines = lines;
    const run = ++this.#runs;
    const named = lines.filter(({ name }) => name);
    this.#rows.rewind();
    this.#rows.show(named, ({ name }) => [run, name], (line) => this.#row(line));
    byId("grounded").hidden = false;
    this.#summarize();
  }

  #summarize() {
    const named = this.#lines.filter(({ name }) => name);
    const found = named.filter(({ chosen }) => chosen);
    const unsure = found.filter(({ chosen }) => isUnsure(chosen.score, SURE_GROUNDING)).length;
    byId("ground-summary").textContent =
      `${number(found.length)} of ${counted(named.length, "name")} grounded` +
      (unsure ? `, ${number(unsure)} unsure` : "");
  }

  #row(line) {
    const titles = ["Entity", "Type", "Organism", "Score", "Identifier"];
    const [entity, ...facts] = titles.map((title) => {
      const cell = element("td", { className: title === "Score" ? "number" : "" });
      cell.dataset.title = title;
      return cell;
    });
    const fill = () => {
      const contents = line.chosen ? factsOf(line.chosen) : [];
      facts.forEach((cell, index) => cell.replaceChildren(contents[index] ?? ""));
    };
    const onchange = ({ target }) => {
      line.chosen = line.candidates[target.selectedIndex];
      fill();
      this.#summarize();
    };
    const options = [...line.candidates.map(optionText), "None of these"];
    const ariaLabel = `Entity for ${line.name}`;
    entity.append(
      line.candidates.length
        ? element("select", { ariaLabel, onchange }, options.map((words) => new Option(words)))
        : element("span", { className: "muted" }, "Not found"),
    );
    fill();
    return element("tr", {}, element("th", { scope: "row" }, line.name), entity, facts);
  }
}

// One on each line. A single line is split at tabs or semicolons, or else at commas with a space.
function namesIn(typed) {
  const lines = typed.trimEnd().split(/\r?\n/);
  const separator = /[\t;]/.test(typed) ? /[\t;]/ : /, /;
  return (lines.length > 1 ? lines : lines[0].split(separator)).map((name) => name.trim());
}

async function grounded(names, options, signal) {
  const sent = names.map((name) => (name.length > LONGEST_NAME ? null : name));
  const { results } = await get("v1/ground", { json: { names: sent, ...options }, signal });
  await learn(results.flatMap(({ candidates }) => candidates.map(({ id }) => id)), signal);
  return results.map((result, index) => {
    const candidates = result.candidates.map((each) => {
      const entity = known(each.id);
      return { ...each, organism: organismOf(entity), taxon: taxonOf(entity) };
    });
    return { name: names[index], candidates, chosen: candidates[0] };
  });
}

const optionText = ({ name, type, organism }) => `${name} (${organism || lookOf(type).label})`;

const factsOf = ({ id, type, organism, score }) => [
  typeLabel(type),
  organism,
  scoreLabel(score, SURE_GROUNDING),
  identifier(id, type),
];

const cells = ({ name, chosen }) => [name, ...HEADER.slice(1).map((field) => chosen?.[field])];
