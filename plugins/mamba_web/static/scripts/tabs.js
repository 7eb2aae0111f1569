// Tabs, with the keys that a screen reader's user expects of them.

import { byId } from "./dom.js";

const STEPS = { ArrowLeft: -1, ArrowRight: 1 };

export class Tabs {
  #tabs;
  #onOpen;

  // The tab `NAME-tab` opens the panel `NAME`.
  constructor(container, onOpen) {
    this.#tabs = [...container.querySelectorAll("[role=tab]")];
    this.#onOpen = onOpen;
    for (const tab of this.#tabs) {
      tab.onclick = () => this.open(nameOf(tab));
      tab.onkeydown = ({ key }) => {
        if (!(key in STEPS)) return;
        const offered = this.#tabs.filter(({ hidden }) => !hidden);
        const next = offered.at((offered.indexOf(tab) + STEPS[key]) % offered.length);
        next.focus();
        this.open(nameOf(next));
      };
    }
  }

  open(name) {
    for (const tab of this.#tabs) {
      const isOpen = nameOf(tab) === name;
      Object.assign(tab, { ariaSelected: isOpen, tabIndex: isOpen ? 0 : -1 });
      byId(nameOf(tab)).hidden = !isOpen;
    }
    this.#onOpen(name);
  }
}

const nameOf = (tab) => tab.getAttribute("aria-controls");
