// The dialog in which an entity is found by its name, id or cross-reference, or made anew.

import { forget, known, learn, organismOf, search } from "./catalog.js";
import { button, byId, element, onSubmit } from "./dom.js";
import { Retrier } from "./retrier.js";
import { offerTypes } from "./type-choice.js";
import { typeLabel } from "./types.js";
import { counted } from "./words.js";

const TYPING_PAUSE_MS = 200;
const STEPS = { ArrowUp: -1, ArrowDown: 1 };

const [dialog, box, list] = ["picker", "picker-query", "picker-results"].map(byId);
const searching = new Retrier(byId("picker-error"));
const listingTypes = new Retrier(byId("new-error"));
let asked, pause;

// The chosen entity, or null. `currentId` is marked in the list. With `newName`, an entity of that
// name can be made: it comes back with `isNew`.
export function pickEntity({ title, remark, query = "", currentId, newName }) {
  byId("picker-title").textContent = title;
  byId("picker-remark").textContent = remark;
  byId("new-entity").hidden = !newName;
  byId("new-entity").open = false;
  byId("new-form").reset();
  byId("new-id").value = `local:${(newName ?? "").replace(/[^\p{L}\p{N}]+/gu, "-")}`;
  box.value = query;
  list.replaceChildren();
  dialog.showModal();
  box.select();
  return new Promise((resolve) => {
    asked = { currentId, newName, resolve };
    find();
  });
}

function finish(entity) {
  clearTimeout(pause);
  searching.cancel();
  listingTypes.cancel();
  dialog.close();
  asked.resolve(entity);
}

function find() {
  clearTimeout(pause);
  const typed = box.value.trim();
  return searching.run(async (signal) => {
    const entities = typed ? await search(typed, signal) : [];
    signal.throwIfAborted();
    list.replaceChildren(...entities.map((entity) => element("li", {}, choice(entity))));
    byId("picker-count").textContent = entities.length
      ? counted(entities.length, "entity", "entities")
      : typed && `Nothing is called “${typed}”. Try a whole name, a synonym or an identifier.`;
  });
}

function choice(entity) {
  const { id, type, name, matched } = entity;
  const isTelling = [id, name, box.value].every((it) => it.toLowerCase() !== matched.toLowerCase());
  const facts = [id, organismOf(entity), isTelling && `found as ${matched}`];
  const now = id === asked.currentId && element("span", { className: "tag" }, "its meaning now");
  // The second click of a double one may have been meant for the button that opened this.
  const onclick = ({ detail }) => detail < 2 && finish(entity);
  return button(
    { onclick },
    element("span", {}, element("strong", {}, name || id), " ", now),
    " ",
    typeLabel(type),
    " ",
    element("span", { className: "muted" }, facts.filter(Boolean).join(" · ")),
  );
}

async function makeNew() {
  const id = byId("new-id").value.trim();
  forget(id);
  await learn([id]);
  if (known(id)) throw new Error(`${id} is taken: it is ${known(id).name}. Search for it above.`);
  const organism = byId("new-organism").valueAsNumber || undefined;
  finish({ id, type: byId("new-type").value, name: asked.newName, organism, isNew: true });
}

box.oninput = () => {
  clearTimeout(pause);
  pause = setTimeout(find, TYPING_PAUSE_MS);
};
onSubmit(byId("picker-form"), async () => {
  await find();
  list.querySelector("button")?.focus();
});
dialog.onkeydown = (event) => {
  const stops = [box, ...list.querySelectorAll("button")];
  if (!(event.key in STEPS) || !stops.includes(event.target)) return;
  event.preventDefault();
  stops[stops.indexOf(event.target) + STEPS[event.key]]?.focus();
};
dialog.oncancel = byId("picker-cancel").onclick = () => finish(null);
byId("new-entity").ontoggle = ({ target }) => {
  if (target.open) listingTypes.run((signal) => offerTypes(byId("new-type"), "Choose…", signal));
};
onSubmit(byId("new-form"), () =>
  makeNew().catch(({ message }) => (byId("new-error").textContent = message)),
);
