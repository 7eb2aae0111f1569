// A button for each type found, which counts its mentions and shows or hides them.

import { button, byId, element } from "./dom.js";
import { inLegendOrder, painted, typeLabel } from "./types.js";
import { number } from "./words.js";

export class Legend {
  hiddenTypes = new Set();
  #buttons = new Map();
  #onChange;

  constructor(onChange) {
    this.#onChange = onChange;
  }

  show(countsByType) {
    const box = byId("legend");
    const buttons = inLegendOrder([...countsByType.keys()]).map((type) => {
      if (!this.#buttons.has(type)) this.#buttons.set(type, this.#button(type));
      const toggle = this.#buttons.get(type);
      toggle.ariaPressed = !this.hiddenTypes.has(type);
      toggle.lastChild.textContent = number(countsByType.get(type));
      return toggle;
    });
    // Putting a button back would take the focus from it.
    const isSame = buttons.every((toggle, index) => toggle === box.children[index]);
    if (!isSame || buttons.length !== box.children.length) box.replaceChildren(...buttons);
  }

  #button(type) {
    const onclick = () => {
      if (!this.hiddenTypes.delete(type)) this.hiddenTypes.add(type);
      this.#onChange();
    };
    const count = element("span", { className: "count" });
    return painted(button({ className: "chip", onclick }, typeLabel(type), " ", count), type);
  }
}
