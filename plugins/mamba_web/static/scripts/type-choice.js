// Fills a list box with types.

import { get } from "./server.js";
import { inLegendOrder, lookOf } from "./types.js";

// What was chosen stays chosen, if it is still there.
export function fillWithTypes(select, types, ...leading) {
  const { value } = select;
  const options = inLegendOrder(types).map((type) => new Option(lookOf(type).label, type));
  select.replaceChildren(...leading, ...options);
  if (types.includes(value)) select.value = value;
}

// The dictionary's, after a choice with the words `none`.
export async function offerTypes(select, none, signal) {
  const { types } = await get("v1/dictionary", { signal });
  fillWithTypes(select, Object.keys(types), new Option(none, ""));
}
