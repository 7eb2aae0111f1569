// Signing in with the admin token. A change fires the event `tokenchange` on the window.

import { byId } from "./dom.js";
import { about, call } from "./server.js";

const KEY = "mamba-ner token";
const WRONG = "That is not this server's admin token.";

export const token = () => sessionStorage.getItem(KEY);

function setToken(value) {
  if (value) sessionStorage.setItem(KEY, value);
  else sessionStorage.removeItem(KEY);
  dispatchEvent(new Event("tokenchange"));
}

async function check(candidate) {
  // A browser cannot put anything else into a header.
  if (/[^ -~\xa0-\xff]/.test(candidate)) throw new Error(WRONG);
  const canEdit = !(await about()).disabled_plugins.includes("edits");
  await call(canEdit ? "v1/dictionary/edits" : "_web/status", { token: candidate });
}

export function setUpSignIn() {
  const dialog = byId("token-dialog");
  const label = () => (byId("sign").textContent = token() ? "Sign out" : "Curator sign-in");
  addEventListener("tokenchange", label);
  label();
  byId("sign").onclick = () => (token() ? setToken(null) : dialog.showModal());
  byId("token-cancel").onclick = () => dialog.close();
  dialog.onclose = () => (byId("token").value = byId("token-error").textContent = "");
  byId("token-form").onsubmit = async (event) => {
    event.preventDefault();
    const candidate = byId("token").value.trim();
    try {
      await check(candidate);
      setToken(candidate);
      dialog.close();
    } catch (error) {
      byId("token-error").textContent = error.status === 401 ? WRONG : error.message;
    }
  };
}
