// Makes the bookmarklet's address. It carries all its code, since most sites forbid loading any.

import { copy } from "./clipboard.js";
import { byId } from "./dom.js";
import { notify } from "./notice.js";
import { about, call } from "./server.js";

// Each after those that it imports. They come to share one scope.
const MODULES = [
  ...["dom", "words", "types", "links", "offsets"].map((name) => `scripts/${name}`),
  ...["page-text", "mentions", "highlights", "panel", "main"].map((name) => `bookmarklet/${name}`),
];
const NOT_CODE = /^\s*(?:import .*;$|\/\/.*|export )?/gm;

async function address() {
  if ((await about()).disabled_plugins.includes("jensenlab")) {
    throw new Error("This needs the plugin “jensenlab”, which is disabled on this server.");
  }
  const sources = MODULES.map(async (name) => (await call(`_web/${name}.js`)).text());
  const code = (await Promise.all(sources)).join("\n").replace(NOT_CODE, "");
  const home = JSON.stringify(new URL(".", location).href);
  return `javascript:${encodeURIComponent(`(()=>{"use strict";${code}tagThisPage(${home})})()`)}`;
}

export async function offerBookmarklet() {
  const link = byId("bookmarklet");
  link.onclick = (event) => {
    event.preventDefault();
    notify("Drag it to your bookmarks bar, then use it on another page.");
  };
  try {
    link.href = await address();
    byId("copy-bookmarklet").onclick = () => copy(link.href, "the bookmarklet's address");
    byId("bookmarklet-error").textContent = "";
  } catch (error) {
    byId("bookmarklet-error").textContent = error.message;
  }
  link.parentElement.hidden = !link.href;
}
