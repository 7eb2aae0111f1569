// A line chart of the last two minutes. Lines differ in their dashes as well as their colour.

import { element } from "./dom.js";
import { number } from "./words.js";

export const SPAN_SECONDS = 120;
// Samples come each second, so a longer gap is a time when the server stood still.
const LONGEST_STEP_SECONDS = 3;
const HEIGHT = 100;
const DASHES = ["none", "7 4", "1.5 4", "10 4 1.5 4"];
const HUES = [175, 50, 265, 340];

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

function line(points, index) {
  const dashes = DASHES[index % DASHES.length];
  const made = shape("polyline", { points: points.join(" "), "stroke-dasharray": dashes });
  made.style.setProperty("--hue", HUES[index % HUES.length]);
  return made;
}

// The first of 2, 4, 10, 20, 40... that is high enough. Its half is round too.
function ceiling(highest) {
  const power = 10 ** Math.floor(Math.log10(Math.max(highest, 1)));
  return [2, 4, 10].find((step) => step * power >= highest) * power;
}

// The indexes of each unbroken stretch of samples.
function stretches(ages) {
  const found = [];
  for (const [index, age] of ages.entries()) {
    if (!index || ages[index - 1] - age > LONGEST_STEP_SECONDS) found.push([]);
    found.at(-1).push(index);
  }
  return found;
}

const rounded = (value) => number(Number(value.toFixed(value < 10 ? 1 : 0)));

// `series` is a list of `[name, values]`, and `ages` says how many seconds old each value is.
export function chart(title, unit, ages, series) {
  const top = ceiling(Math.max(...series.flatMap(([, values]) => values)));
  const point = (value, index) => `${SPAN_SECONDS - ages[index]},${HEIGHT * (1 - value / top)}`;
  const peaks = series.map(([name, values]) => `${name} ${rounded(Math.max(...values))}`);
  const plot = shape(
    "svg",
    {
      viewBox: `0 0 ${SPAN_SECONDS} ${HEIGHT}`,
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": `Highest in the last two minutes, in ${unit}: ${peaks.join(", ")}`,
    },
    shape("path", { d: [0, HEIGHT / 2, HEIGHT].map((y) => `M0 ${y}H${SPAN_SECONDS}`).join("") }),
    ...stretches(ages).flatMap((stretch) =>
      series.map(([, values], index) => line(stretch.map((at) => point(values[at], at)), index)),
    ),
  );
  const axis = (className, labels) =>
    element("div", { className, ariaHidden: "true" }, labels.map((x) => element("span", {}, x)));
  const keys = series.map(([name, values], index) => {
    const sample = shape("svg", { viewBox: "0 0 26 6" }, line(["1,3", "25,3"], index));
    return element("li", {}, sample, `${name} `, element("strong", {}, rounded(values.at(-1))));
  });
  return element(
    "figure",
    { className: "card" },
    element("figcaption", { className: "muted" }, element("h2", {}, title), unit),
    element(
      "div",
      { className: "plot" },
      axis("levels", [top, top / 2, 0].map(number)),
      plot,
      axis("times", ["2 min ago", "1 min ago", "now"]),
    ),
    element("ul", { className: "keys" }, keys),
  );
}
