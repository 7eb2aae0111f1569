// Joins the parts, and shows the view that the address names.

import { offerBookmarklet } from "./bookmarklet-link.js";
import { Curation } from "./curation.js";
import { byId } from "./dom.js";
import { FileChoices } from "./file-choices.js";
import { Grounding } from "./grounding.js";
import { Input } from "./input.js";
import { Results } from "./results.js";
import { Retrier } from "./retrier.js";
import { Runner } from "./runner.js";
import { about } from "./server.js";
import { Status } from "./status.js";
import { setUpSignIn } from "./token.js";

const VIEWS = ["tag", "ground", "bookmarklet", "status"];

const results = new Results();
const runner = new Runner(results, ({ offers }) => fileChoices.show(offers));
const input = new Input(runner);
const fileChoices = new FileChoices(input);
const grounding = new Grounding();
const status = new Status();
setUpSignIn();
new Curation(results, () => runner.again());

function showView() {
  const fragment = location.hash.slice(1);
  const view = VIEWS.includes(fragment) ? fragment : "tag";
  for (const name of VIEWS) byId(`${name}-view`).hidden = name !== view;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#${view}` ? "page" : null;
  }
  status.setShown(view === "status");
  if (view === "ground") grounding.open();
  if (view === "bookmarklet") offerBookmarklet();
  const text = new URLSearchParams(fragment).get("text");
  if (text !== null) {
    history.replaceState(null, "", "#tag");
    input.setText(text, "The linked text has replaced");
  }
}

addEventListener("hashchange", showView);
showView();
new Retrier(byId("server-error")).run(async () => {
  const { version, disabled_plugins: disabled } = await about();
  byId("version").textContent = version;
  byId("relink").hidden = disabled.includes("edits");
});
