// What the bookmark does. scripts/bookmarklet-link.js joins these modules into its address.

import { counted } from "../scripts/words.js";
import { highlight, liveRange } from "./highlights.js";
import { mentionsIn } from "./mentions.js";
import { PageText } from "./page-text.js";
import { PANEL_TAG, Panel } from "./panel.js";

export async function tagThisPage(home) {
  document.querySelector(PANEL_TAG)?.dispatchEvent(new Event("close"));
  const page = new PageText();
  const panel = new Panel(home, page.withCarets.trim());
  if (page.frames.length) panel.tellOfFrames(page.frames);
  try {
    if (!page.text.trim()) throw new Error("There is no text here that a bookmark can read.");
    if (!CSS.highlights) throw new Error("This browser is too old to highlight the page.");
    panel.say("Finding names…");
    const onSilence = () =>
      panel.say(`The server at ${new URL(home).origin} is not answering. Still waiting…`);
    const found = await mentionsIn(page, home, { signal: panel.signal, onSilence });
    if (!panel.signal.aborted) showMentions(found, page, panel);
  } catch (error) {
    panel.say(`Not tagged. ${error.message}`);
  }
}

function showMentions(found, page, panel) {
  const place = page.isSelection ? "in the selection" : "on this page";
  panel.say(`${found.length ? counted(found.length, "mention") : "No names found"} ${place}`);
  if (!found.length) return;
  const mentions = found.map(({ start, end, type, entities }) => {
    return { type, entities, text: page.text.slice(start, end), range: page.range(start, end) };
  });
  if (page.isSelection) getSelection().removeAllRanges(); // It would cover the highlights.
  const highlights = highlight(mentions, panel.signal);
  const choose = (mention) => {
    highlights.choose(mention);
    panel.choose(mention);
  };
  panel.list(mentions, highlights.setShown, (mention) => {
    choose(mention);
    mention.range.startContainer.parentElement?.scrollIntoView({ block: "nearest" });
    // Its paragraph may be taller than the window, and the panel covers the lower half.
    scrollBy(0, liveRange(mention.range).getBoundingClientRect().top - innerHeight / 4);
  });
  const onClick = (event) => {
    const mention = highlights.mentionAt(event);
    if (mention) choose(mention);
  };
  addEventListener("click", onClick, { capture: true, passive: true, signal: panel.signal });
}
