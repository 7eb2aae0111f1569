// What the dictionary knows of entities. Each is asked for once.

import { get } from "./server.js";

const IDS_IN_A_CALL = 2000;
const COMMON_ORGANISMS = {
  "NCBITaxon:3702": "Arabidopsis",
  "NCBITaxon:4896": "Fission yeast",
  "NCBITaxon:4932": "Baker's yeast",
  "NCBITaxon:6239": "C. elegans",
  "NCBITaxon:7227": "Fruit fly",
  "NCBITaxon:7955": "Zebrafish",
  "NCBITaxon:9606": "Human",
  "NCBITaxon:10090": "Mouse",
  "NCBITaxon:10116": "Rat",
  "NCBITaxon:559292": "Baker's yeast",
};

// By id. An id that the dictionary lacks has null.
const entities = new Map();

// An edit can make an entity, and undoing it takes that away.
export const forget = (id) => entities.delete(id);

// `{id, type, name, xrefs, organism, parents}`, once `learn` has been given the id.
export const known = (id) => entities.get(id);

export const isNew = (id) => !entities.has(id);

// Of an entity that belongs to an organism, and is none itself.
export const taxonOf = (entity) => (entity && entity.type !== "ORGANISM" && entity.organism) || "";

export function organismOf(entity) {
  const taxon = taxonOf(entity);
  return COMMON_ORGANISMS[taxon] ?? known(taxon)?.name ?? taxon;
}

async function entitiesWith(ids, under, signal) {
  const found = new Map();
  for (let start = 0; start < ids.length; start += IDS_IN_A_CALL) {
    const json = { ids: ids.slice(start, start + IDS_IN_A_CALL), under };
    const reply = await get("v1/entities", { json, signal });
    for (const [id, entity] of Object.entries(reply.entities)) found.set(id, entity);
  }
  return found;
}

// Also learns the names of their organisms.
export async function learn(ids, signal) {
  const wanted = [...new Set(ids)].filter(isNew);
  const found = await entitiesWith(wanted, [], signal);
  await learnOrganisms([...found.values()], signal);
  for (const id of wanted) entities.set(id, found.get(id) ?? null);
}

export async function learnOrganisms(members, signal) {
  const taxa = members.map(taxonOf).filter((taxon) => taxon && !(taxon in COMMON_ORGANISMS));
  const wanted = [...new Set(taxa)].filter(isNew);
  const found = await entitiesWith(wanted, [], signal);
  for (const id of wanted) entities.set(id, found.get(id) ?? null);
}

// Those of the ids that are `root` or lie below it.
export const idsUnder = async (root, ids, signal) =>
  new Set((await entitiesWith([...new Set(ids)], [root.id], signal)).keys());

export async function search(q, signal) {
  const reply = await get(`v1/entities?${new URLSearchParams({ q })}`, { signal });
  await learnOrganisms(reply.entities, signal);
  return reply.entities;
}
