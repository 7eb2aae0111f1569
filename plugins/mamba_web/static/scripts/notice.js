// A passing message at the foot of the window.

import { button, byId, element } from "./dom.js";

const SHOWN_MS = 8000;
let timer;

export function notify(words, undo) {
  const clear = () => byId("notice").replaceChildren();
  const onclick = ({ detail }) => {
    if (detail > 1) return; // A double click must not reach the next notice.
    clear();
    undo();
  };
  byId("notice").replaceChildren(
    element("div", {}, words, undo && button({ className: "small", onclick }, "Undo")),
  );
  clearTimeout(timer);
  const isInUse = () => byId("notice").matches(":hover, :focus-within");
  const expire = () => (isInUse() ? (timer = setTimeout(expire, SHOWN_MS)) : clear());
  timer = setTimeout(expire, undo ? 2 * SHOWN_MS : SHOWN_MS);
}
