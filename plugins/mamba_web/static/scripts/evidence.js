// The dialog with the sentences that name both entities of a pair.

import { ranked } from "./associations.js";
import { idsUnder } from "./catalog.js";
import { button, byId, element } from "./dom.js";
import { appendMarked, spotsOf } from "./marks.js";
import { origin } from "./origins.js";
import { Retrier } from "./retrier.js";
import { counted, number } from "./words.js";

const MOST_SENTENCES = 1000;
const MOST_DOCUMENTS = 200;
const APART = "Names both, but in different sentences.";
// The server gives a sentence with one space for each run of these.
const SPACE = "[\\s\\x1c-\\x1f\\x85]+";

const dialog = byId("evidence");
const asking = new Retrier(byId("evidence-error"));
byId("evidence-close").onclick = () => dialog.close();

export function showEvidence(pair, question, onMention) {
  const sentences = pair.sentences ? counted(pair.sentences, "sentence") : "no sentence";
  const counts = `${counted(pair.documents, "document")} and ${sentences}`;
  byId("evidence-title").textContent = `${pair.first_name} and ${pair.second_name}`;
  byId("evidence-count").textContent = `Together in ${counts}.`;
  byId("evidence-list").replaceChildren();
  dialog.showModal();
  const onShow = (mention) => {
    dialog.close();
    onMention(mention);
  };
  asking.run(async (signal) => {
    const items = await itemsFor(pair, question, onShow, signal);
    signal.throwIfAborted();
    byId("evidence-list").replaceChildren(...items);
  });
}

async function itemsFor(pair, { shown, types, root }, onShow, signal) {
  const ids = [...shown.entities.values()].flatMap((entity) => entity.ids.slice(0, 1));
  const seconds = root ? await idsUnder(root, ids, signal) : new Set([pair.second_id]);
  const isAmong = (members, type) => (mention) =>
    mention.entity.type === type && members.has(mention.entity.ids[0]) && shown.has(mention);
  const [isFirst, isSecond] = [new Set([pair.first_id]), seconds].map((members, side) =>
    isAmong(members, types[side]),
  );
  const isEither = (mention) => isFirst(mention) || isSecond(mention);
  const all = shown.findings.documents;
  const shared = all.filter(({ mentions }) => mentions.some(isFirst) && mentions.some(isSecond));
  const parameters = { between: types, with: root?.id ?? "", evidence: MOST_SENTENCES };
  const { pairs } = await ranked(shared, isEither, parameters, signal);
  const isAsked = (each) => each.first_id === pair.first_id && each.second_id === pair.second_id;
  const evidence = pairs.find(isAsked)?.evidence ?? [];
  const quoted = new Set(evidence.map(({ document }) => all[document]));
  const apart = evidence.length < MOST_SENTENCES ? shared.filter((each) => !quoted.has(each)) : [];
  const left = Math.max(0, pair.sentences - MOST_SENTENCES, apart.length - MOST_DOCUMENTS);
  const remark = (words) => element("p", { className: "muted" }, words);
  return [
    ...evidence.map(({ document, sentence }) => {
      const [quote, mention] = quotation(all[document], sentence, isEither);
      return item(quote, mention, onShow);
    }),
    ...apart
      .slice(0, MOST_DOCUMENTS)
      .map(({ mentions }) => item(remark(APART), mentions.find(isFirst), onShow)),
    ...(left ? [element("li", {}, remark(`And ${number(left)} more.`))] : []),
  ];
}

// The sentence with the pair highlighted, and the first of those mentions.
function quotation({ text, mentions }, sentence, isEither) {
  const words = sentence.split(" ").map((word) => word.replace(/[$(-+.?[-^{-}]/g, "\\$&"));
  const found = new RegExp(words.join(SPACE)).exec(text);
  const [start, written] = found ? [found.index, found[0]] : [Infinity, sentence];
  const isWithin = (mention) => mention.start >= start && mention.end <= start + written.length;
  const within = mentions.filter((mention) => isEither(mention) && isWithin(mention));
  const quote = appendMarked(element("blockquote"), written, spotsOf(within, start));
  return [quote, within[0] ?? mentions.find(isEither)];
}

function item(content, mention, onShow) {
  const show = button({ className: "small", onclick: () => onShow(mention) }, "Show in the text");
  const source = element("span", { className: "origin" }, origin(mention.document));
  return element("li", {}, content, element("div", { className: "row spread" }, source, show));
}
