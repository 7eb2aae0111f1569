// The control that chooses an entity to look under, and shows it until it is removed.

import { button, element } from "./dom.js";
import { pickEntity } from "./picker.js";

export class Narrowing {
  root = null;
  #place;
  #words;
  #onChange;

  constructor(place, { invitation, remark }, onChange) {
    [this.#place, this.#words, this.#onChange] = [place, { invitation, remark }, onChange];
    this.reset();
  }

  reset() {
    const { invitation, remark } = this.#words;
    const onclick = async () => {
      const entity = await pickEntity({ title: "Under which entity?", remark });
      if (entity) this.set(entity);
    };
    this.root = null;
    this.#place.replaceChildren(button({ className: "small", onclick }, invitation));
  }

  set(entity) {
    const onclick = () => {
      this.reset();
      this.#changed();
    };
    const ariaLabel = `Under ${entity.name}: remove`;
    const words = element("span", {}, "Under ", element("strong", {}, entity.name));
    this.root = entity;
    this.#place.replaceChildren(
      button({ className: "small narrowed", ariaLabel, title: entity.id, onclick }, words, "✕"),
    );
    this.#changed();
  }

  #changed() {
    this.#place.firstChild.focus();
    this.#onChange();
  }
}
