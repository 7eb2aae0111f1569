// A passing message at the foot of the window.

import { button, byId, element } from "./dom.js";

const SHOWN_MS = 8000;
let timer;

export function notify(words, undo) {
  const clear = () => byId("notice").replaceChildren();
  const onclick = () => {
    clear();
    undo();
  };
  byId("notice").replaceChildren(
    element("div", {}, words, undo && button({ className: "small", onclick }, "Undo")),
  );
  clearTimeout(timer);
  timer = setTimeout(clear, SHOWN_MS);
}
