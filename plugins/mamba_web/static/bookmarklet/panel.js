// The panel in the corner. It lives in a shadow tree, where the page's styles do not reach.

import { button, element } from "../scripts/dom.js";
import { externalLink, identifier } from "../scripts/links.js";
import { inLegendOrder, lookOf } from "../scripts/types.js";
import { number } from "../scripts/words.js";
import { paintOf } from "./highlights.js";

export const PANEL_TAG = "mamba-ner-panel";
// Browsers refuse an address of over two million characters.
const LONGEST_ADDRESS = 1_900_000;
const PANEL_STYLE = `
  :host { all: initial !important; }
  section {
    position: fixed; inset: auto 12px 12px auto; z-index: 2147483647; box-sizing: border-box;
    display: flex; flex-direction: column; gap: 10px; padding: 14px; direction: ltr;
    width: min(360px, 100vw - 24px); max-height: min(520px, 55vh); outline: none;
    color-scheme: light dark; color: light-dark(#1b2422, #e6ecea);
    font: 14px/1.4 system-ui, sans-serif;
    background: light-dark(#fff, #1a2120); border: 1px solid #8888; border-radius: 12px;
    box-shadow: 0 8px 32px #0005; overflow-wrap: anywhere;
  }
  @media (min-width: 900px) { section { max-height: min(640px, 70vh); } }
  header, li > div {
    display: flex; justify-content: space-between; align-items: baseline; gap: 8px;
  }
  .results { display: contents; }
  .note, li p { color: light-dark(#55615e, #a5b3af); }
  .note { font-size: 13px; }
  p, ul { margin: 0; padding: 0; }
  ul { list-style: none; overflow: auto; min-height: 60px; border-block: 1px solid #8884; }
  li { padding: 6px 8px; border-left: 3px solid transparent; font-size: 12px; }
  li { content-visibility: auto; contain-intrinsic-height: auto 44px; }
  li[aria-current] { border-color: currentColor; background: #8882; }
  a { color: light-dark(#0d6353, #6fd6bf); }
  button { font: 14px system-ui; color: inherit; background: none; border: 0; cursor: pointer; }
  li button { font-weight: 600; padding: 2px 0; text-align: left; }
  li div > span { white-space: nowrap; }
  li p { margin-top: 2px; }
  .legend { display: flex; flex-wrap: wrap; gap: 6px 12px; font-size: 13px; }
  .sample { padding: 1px 3px; border-radius: 3px; }
  input { accent-color: #12695a; margin: 0 4px 0 0; vertical-align: -2px; }
`;

export class Panel {
  #closing = new AbortController();
  // Aborts when the panel closes.
  signal = this.#closing.signal;
  #message = element("p", { role: "status" });
  #results = element("div", { className: "results" });
  #box;
  #rows = new Map();

  constructor(home, text) {
    const host = element(PANEL_TAG);
    const close = () => {
      this.#closing.abort();
      host.remove();
    };
    host.addEventListener("close", close);
    const title = element("strong", {}, "mamba-ner");
    const header = element("header", {}, title, button({ onclick: close }, "Close"));
    const onkeydown = ({ key }) => key === "Escape" && close();
    const properties = { ariaLabel: "mamba-ner", lang: "en", tabIndex: -1, onkeydown };
    this.#box = element("section", properties, header, this.#message, this.#results);
    // Following a link is open to every page, and a fragment is sent to no server.
    const address = `${home}#${new URLSearchParams({ text: text.replace(/ +/g, " ") })}`;
    if (text && address.length <= LONGEST_ADDRESS) {
      this.#box.append(externalLink(address, "Open this text in mamba-ner"));
    }
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(PANEL_STYLE);
    const root = host.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [sheet];
    root.append(this.#box);
    document.documentElement.append(host);
    this.#box.focus({ preventScroll: true });
  }

  say(words) {
    this.#message.textContent = words;
  }

  // `frames` are the addresses of those that the page shows, the largest first.
  tellOfFrames(frames) {
    const address = frames.find((each) => /^https?:/.test(each));
    const which = frames.length > 1 ? "the largest" : "it";
    const way = address ? [externalLink(address, `Open ${which}`), " and use the bookmark there."] : [];
    const words = `Frames are not read, and this page has ${number(frames.length)}. `;
    this.#message.after(element("p", { className: "note" }, words, way));
  }

  // `mentions` each have a `text`, a `type` and `entities`.
  list(mentions, onFilter, onChoose) {
    const meaning = ({ type, entities }) => `${type} ${entities.map(({ id }) => id)}`;
    const rows = [...Map.groupBy(mentions, meaning).values()]
      .sort((a, b) => b.length - a.length)
      .map((own) => {
        const row = entityRow(own, onChoose);
        for (const mention of own) this.#rows.set(mention, row);
        return row;
      });
    const byType = Map.groupBy(mentions, ({ type }) => type);
    const filters = inLegendOrder([...byType.keys()]).map((type) =>
      typeFilter(type, byType.get(type).length, (isShown) => {
        for (const mention of byType.get(type)) this.#rows.get(mention).hidden = !isShown;
        onFilter(type, isShown);
      }),
    );
    this.#results.append(element("div", { className: "legend" }, filters), element("ul", {}, rows));
  }

  choose(mention) {
    this.#box.querySelector("[aria-current]")?.removeAttribute("aria-current");
    this.#rows.get(mention).ariaCurrent = "true";
    this.#rows.get(mention).scrollIntoView({ block: "nearest" });
  }
}

function sampleOf(type) {
  const sample = element("span", { className: "sample" }, lookOf(type).label);
  sample.style.cssText = paintOf(type);
  return sample;
}

function typeFilter(type, count, onChange) {
  const onchange = ({ target }) => onChange(target.checked);
  const box = element("input", { type: "checkbox", checked: true, onchange });
  return element("label", {}, box, sampleOf(type), ` ${number(count)}`);
}

function entityRow(mentions, onChoose) {
  const [{ text, type, entities }] = mentions;
  let visits = 0;
  const onclick = () => onChoose(mentions[visits++ % mentions.length]);
  const name = button({ title: "Go to the next mention", onclick }, text);
  const facts = element("span", {}, sampleOf(type), ` ${number(mentions.length)}`);
  const lines = entities.map(({ id, name: preferred, organism }, rank) => {
    const words = [preferred, organism].filter(Boolean).map((each) => `${each} · `);
    return element("p", {}, rank > 0 && "or ", words, identifier(id, type));
  });
  return element("li", {}, element("div", {}, name, facts), lines);
}
