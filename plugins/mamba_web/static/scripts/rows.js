// The body of a table that shows its first rows, with a button for more.

import { Recycler } from "./recycler.js";
import { number } from "./words.js";

const FIRST_ROWS = 50;
const MORE_ROWS = 500;

export class Rows {
  #body;
  #more;
  #recycler;
  #limit = FIRST_ROWS;
  #shown;

  constructor(table, more) {
    [this.#body, this.#more] = [table.tBodies[0], more];
    this.#recycler = new Recycler(this.#body);
    more.onclick = () => {
      const firstNew = this.#limit;
      this.#limit += MORE_ROWS;
      this.show(...this.#shown);
      const row = this.#body.rows[firstNew];
      (row.querySelector("button") ?? Object.assign(row, { tabIndex: -1 })).focus();
    };
  }

  rewind() {
    this.#limit = FIRST_ROWS;
  }

  // As a `Recycler` does.
  show(items, factsOf, make) {
    this.#shown = [items, factsOf, make];
    this.#recycler.show(items.slice(0, this.#limit), factsOf, make);
    const left = items.length - this.#limit;
    this.#more.hidden = left <= 0;
    this.#more.textContent =
      left > MORE_ROWS ? `Show ${MORE_ROWS} more of ${number(left)}` : `Show ${left} more`;
  }
}
