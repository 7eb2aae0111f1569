// The status view: the server's load, asked for each second while on show, and its dictionary.

import { SPAN_SECONDS, chart } from "./chart.js";
import { byId, element } from "./dom.js";
import { get } from "./server.js";
import { token } from "./token.js";
import { inLegendOrder, typeLabel } from "./types.js";
import { byteSize, counted, number } from "./words.js";

const POLL_MS = 1000;
// The server answers this ahead of all other work, so even a busy one is far quicker.
const PATIENCE_MS = 3000;
const NOT_ANSWERING = "The server is not answering. Its load will be shown as soon as it does.";
const NEEDS_TOKEN = "A public server shows its load only to curators. Sign in to see it.";

export class Status {
  #watching = new AbortController();

  constructor() {
    addEventListener("tokenchange", () => this.setShown(!byId("status-view").hidden));
  }

  setShown(isShown) {
    this.#watching.abort();
    byId("load").hidden = true; // Or the next visit would start with old figures.
    if (!isShown) return;
    this.#watching = new AbortController();
    this.#watch(this.#watching.signal);
  }

  async #watch(signal) {
    showDictionary();
    let isDictionaryStale = false;
    while (!signal.aborted) {
      const deadline = AbortSignal.timeout(PATIENCE_MS);
      try {
        const options = { token: token(), signal: AbortSignal.any([signal, deadline]) };
        showLoad(await get("_web/status", options));
        say("");
        if (isDictionaryStale) showDictionary();
        isDictionaryStale = false;
      } catch (error) {
        if (signal.aborted) return;
        if (deadline.aborted) say(NOT_ANSWERING);
        else say(error.status === 401 ? NEEDS_TOKEN : error.message);
        isDictionaryStale = true; // The server may come back with another.
        byId("load").hidden = true;
        if (error.status === 401 || error.status === 403) return;
      }
      await new Promise((resume) => setTimeout(resume, POLL_MS));
    }
  }
}

function showLoad({ now, samples: all }) {
  const ageOf = (sample) => all.at(-1).uptime_seconds - sample.uptime_seconds;
  const samples = all.filter((sample) => ageOf(sample) <= SPAN_SECONDS);
  const ages = samples.map(ageOf);
  const depth = (name) => [name, samples.map(({ waiting }) => waiting[name])];
  byId("charts").replaceChildren(
    chart("Queue depth", "tasks waiting", ages, Object.keys(now.queues).map(depth)),
    chart("Throughput", "requests a second", ages, [
      ["answered", samples.map((sample) => sample.requests_per_second)],
      ["refused", samples.map((sample) => sample.refusals_per_second)],
    ]),
    chart("Latency", "milliseconds, of those answered", ages, [
      ["median", samples.map((sample) => 1000 * sample.median_seconds)],
      ["99th percentile", samples.map((sample) => 1000 * sample.p99_seconds)],
    ]),
  );
  showFigures(now);
  byId("load").hidden = false;
}

// A screen reader would read it out again at each change.
function say(words) {
  if (byId("status-error").textContent !== words) byId("status-error").textContent = words;
}

function showFigures(now) {
  const { uptime_seconds: uptime, answered, refused, open_jobs: jobs, connections, queues } = now;
  const figures = {
    "Running for": duration(uptime),
    "Requests answered": number(answered),
    "Requests refused": number(refused),
    "Busy workers": number(Object.values(queues).reduce((sum, { running }) => sum + running, 0)),
    "Open jobs": number(jobs),
    Connections: number(connections),
  };
  byId("figures").replaceChildren(
    ...Object.entries(figures).map(([name, value]) =>
      element("div", { className: "card" }, element("dt", {}, name), element("dd", {}, value)),
    ),
  );
}

function duration(seconds) {
  const units = [["day", 86400], ["hour", 3600], ["minute", 60]];
  const [unit, size] = units.find(([, each]) => seconds >= 2 * each) ?? ["second", 1];
  return counted(Math.floor(seconds / size), unit);
}

async function showDictionary() {
  try {
    const { names, entities, size, types, patterns = [], sources = [] } = await get("v1/dictionary");
    byId("dictionary-error").textContent = "";
    byId("dictionary-summary").textContent =
      `${counted(names, "name")} for ${counted(entities, "entity", "entities")}, ${byteSize(size)}`;
    byId("dictionary-types").replaceChildren(
      ...inLegendOrder(Object.keys(types)).map((type) => {
        const { entities: listed } = types[type];
        const words = !listed && patterns.includes(type) ? "by pattern" : number(listed);
        const count = element("span", { className: "count" }, words);
        return element("span", { className: "chip" }, typeLabel(type), " ", count);
      }),
    );
    byId("sources").replaceChildren(...(sources.length ? sources : [{}]).map(sourceRow));
  } catch (error) {
    byId("dictionary-error").textContent = error.message;
  }
}

const sourceRow = ({ name, version, licence }) =>
  element("tr", {}, [name, version, licence].map((x) => element("td", {}, `${x || "not stated"}`)));
