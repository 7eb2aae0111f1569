// How a score is written, and below which one a name counts as unsure.

import { element } from "./dom.js";

const SURE_MENTION = 0.5;
// A grounding's score is no chance, and one typo leaves it above this.
export const SURE_GROUNDING = 0.8;

export const isUnsure = (score, least = SURE_MENTION) => score < least;

// Rounded down, so that 0.499 does not pass for 0.50.
export const scoreText = (score) =>
  score === undefined ? "" : (Math.floor(100 * score + 1e-6) / 100).toFixed(2);

export const scoreLabel = (score, least) =>
  element(
    "span",
    { className: "score" },
    isUnsure(score, least) && [element("span", { className: "doubt" }, "unsure"), " "],
    scoreText(score),
  );
