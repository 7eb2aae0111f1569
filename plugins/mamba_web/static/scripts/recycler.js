// Changes an element's children, but keeps each that would look the same. That spares layout,
// leaves the focus where it is, and keeps a screen reader from repeating itself.

export class Recycler {
  #parent;
  #byFacts = new Map();

  constructor(parent) {
    this.#parent = parent;
  }

  // `factsOf(item)` is JSON for all that `make(item)` shows. Returns each item's element.
  show(items, factsOf, make) {
    const spare = this.#byFacts;
    this.#byFacts = new Map();
    const wanted = items.map((item) => {
      const key = JSON.stringify(factsOf(item));
      const child = spare.get(key)?.shift() ?? make(item);
      if (!this.#byFacts.has(key)) this.#byFacts.set(key, []);
      this.#byFacts.get(key).push(child);
      return child;
    });
    for (const unused of [...spare.values()].flat()) unused.remove();
    let next = this.#parent.firstChild;
    for (const child of wanted) {
      if (child === next) next = next.nextSibling;
      else this.#parent.insertBefore(child, next);
    }
    return wanted;
  }
}
