// Makes the bookmarklet's address. It carries all its code, since most sites forbid loading any.

import { copy } from "./clipboard.js";
import { byId } from "./dom.js";
import { notify } from "./notice.js";
import { about, call } from "./server.js";

const MAIN = "_web/bookmarklet/main.js";
const IMPORT = /^import (\{[^}]*\}) from "(.+)";$/gm;
const EXPORTED = /(?<=^export (?:async )?(?:const|class|function\*?) )\w+/gm;
const NOT_CODE = /^\s*(?:\/\/.*|export )?/gm;
const PATIENCE_MS = 3000;

// Adds the module to `modules` after those that it imports, each as code with a scope of its own.
async function gather(path, modules) {
  if (modules.has(path)) return;
  const source = await (await call(path)).text();
  const pathOf = (relative) => new URL(relative, `file:///${path}`).pathname.slice(1);
  for (const [, , relative] of source.matchAll(IMPORT)) await gather(pathOf(relative), modules);
  const code = source.replace(IMPORT, (_, names, relative) => {
    return `const ${names.replaceAll(" as ", ":")}=${modules.get(pathOf(relative)).name};`;
  });
  const body = `${code.replace(NOT_CODE, "")}return{${source.match(EXPORTED)}}`;
  modules.set(path, { name: `$${modules.size}`, body });
}

async function address() {
  if ((await about()).disabled_plugins.includes("jensenlab")) {
    throw new Error("This needs the plugin “jensenlab”, which is disabled on this server.");
  }
  const modules = new Map();
  await gather(MAIN, modules);
  const code = Array.from(modules.values(), ({ name, body }) => `const ${name}=(()=>{${body}})();`);
  const home = JSON.stringify(new URL(".", location).href);
  const start = `${modules.get(MAIN).name}.tagThisPage(${home})`;
  // Firefox keeps no bookmark of over 65,536 characters, and encodeURI escapes fewer.
  const escaped = encodeURI(`(()=>{"use strict";${code.join("")}${start}})()`);
  return `javascript:${escaped.replaceAll("#", "%23")}`;
}

export async function offerBookmarklet() {
  const link = byId("bookmarklet");
  link.onclick = (event) => {
    event.preventDefault();
    notify("Drag it to your bookmarks bar, then use it on another page.");
  };
  const say = (words) => (byId("bookmarklet-error").textContent = words);
  link.parentElement.hidden = !link.href;
  const waiting = setTimeout(say, PATIENCE_MS, "The server is not answering. Still waiting…");
  try {
    link.href = await address();
    byId("copy-bookmarklet").onclick = () => copy(link.href, "the bookmarklet's address");
    say("");
  } catch (error) {
    say(error.message);
  }
  clearTimeout(waiting);
  link.parentElement.hidden = !link.href;
}
