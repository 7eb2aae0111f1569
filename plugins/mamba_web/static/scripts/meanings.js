// What the dictionary knows of a mention: its entity, and what else the name can mean.

import { get } from "./server.js";

const MOST_SPELLINGS = 6;

// `{own, others}`, each shaped like an entity of /v1/lookup. An other that is `tied` fits the
// mention as well as `own` does.
export async function meaningsOf({ text, entity, readings }, signal) {
  const lookUp = async (name) =>
    (await get(`v1/lookup?${new URLSearchParams({ name })}`, { signal })).entities;
  const isReported = (candidate) => isPartOf(entity, candidate);
  const candidates = await lookUp(text);
  const known = candidates.filter(isReported);
  // An abbreviation that the text defines is no name in the dictionary, but its long form is.
  for (const name of [entity.name, ...entity.texts].slice(0, MOST_SPELLINGS)) {
    if (entity.ids.every((id) => known.some((each) => each.id === id))) break;
    known.push(...(await lookUp(name)).filter(isReported));
  }
  const [own, ...tied] = entity.ids.map(
    (id) => known.find((each) => each.id === id) ?? { id, type: entity.type, xrefs: [] },
  );
  const rest = candidates.filter((each) => !isReported(each));
  const fits = (each) => readings.some((reading) => isPartOf(reading.entity, each));
  return { own, others: [...tied, ...rest].map((each) => ({ ...each, tied: fits(each) })) };
}

const isPartOf = (entity, { type, id }) => type === entity.type && entity.ids.includes(id);
