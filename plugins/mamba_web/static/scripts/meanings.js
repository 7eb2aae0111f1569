// What the dictionary knows of a mention: its entity, and what else the name can mean.

import { known, learn, learnOrganisms } from "./catalog.js";
import { get } from "./server.js";

// `{own, parents, others}`, with entities as the catalog has them. An other that is `tied` fits the
// mention as well as `own` does. A name without an identifier has no `own`.
export async function meaningsOf({ text, entity, readings }, signal) {
  const [{ entities: candidates }] = await Promise.all([
    get(`v1/lookup?${new URLSearchParams({ name: text })}`, { signal }),
    learn(entity.ids, signal),
  ]);
  const described = (id) => known(id) ?? { id, type: entity.type, xrefs: [], parents: [] };
  const [own, ...tied] = entity.ids.map(described);
  const above = own?.parents ?? [];
  await Promise.all([learn(above, signal), learnOrganisms(candidates, signal)]);
  const rest = candidates.filter((each) => !isPartOf(entity, each));
  const fits = (each) => readings.some((reading) => isPartOf(reading.entity, each));
  const others = [...tied, ...rest].map((each) => ({ ...each, tied: fits(each) }));
  return { own, parents: above.map(known).filter(Boolean), others };
}

const isPartOf = (entity, { type, id }) => type === entity.type && entity.ids.includes(id);
