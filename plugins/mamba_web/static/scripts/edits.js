// The server's edits: storing, listing and removing them, and how one is worded.

import { forget } from "./catalog.js";
import { ServerError } from "./server.js";
import { callAsCurator } from "./token.js";
import { lookOf } from "./types.js";

const EDITS = "v1/dictionary/edits";
const DONE = { add: "Added", link: "Linked", block: "Blocked", allow: "Allowed" };
const REPEAT = /^this repeats edit/;

// Returns those that are new. With `requireEffect`, nothing is stored that would change nothing.
export async function store(edits, requireEffect) {
  try {
    const path = `${EDITS}?require_effect=${requireEffect}`;
    const reply = await (await callAsCurator(path, { json: { edits } })).json();
    for (const edit of reply.edits) forget(edit.entity_id);
    return reply.edits.filter(({ warning }) => !REPEAT.test(warning));
  } catch (error) {
    if (error.status !== 409) throw error;
    const cause = error.message.replace(/; with ignore_case.*/, ", in this letter case");
    throw new ServerError(`Nothing was changed: ${cause}.`, error.status);
  }
}

// Tells whether it was still there.
export async function remove({ id, entity_id: entityId }) {
  try {
    await callAsCurator(`${EDITS}/${id}`, { method: "DELETE" });
    forget(entityId);
    return true;
  } catch (error) {
    if (error.status === 404) return false;
    throw error;
  }
}

export const listing = (parameters, signal) =>
  callAsCurator(`${EDITS}?${new URLSearchParams(parameters)}`, { signal });

// A stored edit that says the same, as an earlier release or another server may have left.
export async function twinOf(edit) {
  const { edits } = await (await listing({ q: edit.name, order: "newest" })).json();
  const [last] = edits.filter(({ name }) => name === edit.name);
  return last && described(last) === described(edit) ? last : undefined;
}

// `entityName` goes with the edit's entity, if it has one.
export function described(edit, entityName) {
  const { action, name, entity_id: id, type, document_id: place, ignore_case: anyCase } = edit;
  const entity = entityName && id ? `${entityName} (${id})` : id;
  const meaning = entity || (type && lookOf(type).label);
  return [
    `${DONE[action]} “${name.replace(/\s*\n\s*/g, " ↵ ")}”`,
    meaning && `${action === "link" ? "to" : "as"} ${meaning}`,
    anyCase && "in any letter case",
    place && `in document ${place}`,
  ]
    .filter(Boolean)
    .join(" ");
}
