// Joins the parts, and shows the view that the address names.

import { offerBookmarklet } from "./bookmarklet-link.js";
import { Curation } from "./curation.js";
import { byId } from "./dom.js";
import { Input } from "./input.js";
import { Results } from "./results.js";
import { Runner } from "./runner.js";
import { about } from "./server.js";
import { Status } from "./status.js";
import { setUpSignIn } from "./token.js";

const VIEWS = ["tag", "bookmarklet", "status"];

const results = new Results();
const runner = new Runner(results);
const input = new Input((source, options) => runner.run(source, options));
const status = new Status();
new Curation(results, () => runner.again());
setUpSignIn();

function showView() {
  const fragment = location.hash.slice(1);
  const view = VIEWS.includes(fragment) ? fragment : "tag";
  for (const name of VIEWS) byId(`${name}-view`).hidden = name !== view;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#${view}` ? "page" : null;
  }
  status.setShown(view === "status");
  if (view === "bookmarklet") offerBookmarklet();
  const text = new URLSearchParams(fragment).get("text");
  if (text !== null) {
    history.replaceState(null, "", "#tag");
    input.setText(text);
  }
}

addEventListener("hashchange", showView);
showView();
about().then(
  ({ version }) => (byId("version").textContent = version),
  (error) => (byId("error").textContent = error.message),
);
