// Which mentions to show: by type, by score, and whether also those without an identifier.

import { byId } from "./dom.js";
import { Legend } from "./legend.js";
import { scoreText } from "./scores.js";
import { number } from "./words.js";

export class Filters {
  #legend;
  #slider = byId("least-score");
  #unlinked = byId("unlinked");

  constructor(onChange) {
    this.#legend = new Legend(onChange);
    this.#unlinked.onchange = onChange;
    // A drag gives more values than a long text can be drawn for.
    let pending;
    this.#slider.oninput = () => {
      byId("least-score-value").textContent = scoreText(this.leastScore);
      clearTimeout(pending);
      pending = setTimeout(onChange, 60);
    };
    byId("show-all").onclick = () => {
      this.reset();
      byId("reader").focus({ preventScroll: true }); // This button is about to go.
      onChange();
    };
  }

  get hiddenTypes() {
    return this.#legend.hiddenTypes;
  }

  get leastScore() {
    return this.#slider.valueAsNumber;
  }

  get withUnlinked() {
    return this.#unlinked.checked;
  }

  reset() {
    this.hiddenTypes.clear();
    this.#slider.value = 0;
  }

  show({ countsByType, hiddenCount, unlinkedCount, isScored }) {
    this.#legend.show(countsByType);
    byId("show-all").hidden = !hiddenCount;
    byId("score-filters").hidden = byId("score-key").hidden = !isScored;
    byId("least-score-value").textContent = scoreText(this.leastScore);
    byId("unlinked-count").textContent = number(unlinkedCount);
  }
}
