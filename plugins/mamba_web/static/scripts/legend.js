// A button for each type found, which counts its mentions and shows or hides them.

import { button, byId, element } from "./dom.js";
import { Recycler } from "./recycler.js";
import { inLegendOrder, painted, typeLabel } from "./types.js";
import { number } from "./words.js";

export class Legend {
  hiddenTypes = new Set();
  #buttons = new Recycler(byId("legend"));
  #onChange;

  constructor(onChange) {
    this.#onChange = onChange;
  }

  show(countsByType) {
    const types = inLegendOrder([...countsByType.keys()]);
    const buttons = this.#buttons.show(types, String, (type) => this.#button(type));
    types.forEach((type, index) => {
      buttons[index].ariaPressed = !this.hiddenTypes.has(type);
      buttons[index].lastChild.textContent = number(countsByType.get(type));
    });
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
