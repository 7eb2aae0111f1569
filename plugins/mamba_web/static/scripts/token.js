// Signing in with the admin token. A change fires the event `tokenchange` on the window.

import { byId, onSubmit } from "./dom.js";
import { about, call } from "./server.js";

const KEY = "mamba-ner token";
const WRONG = "That is not this server's admin token.";
const OUTDATED = "The server no longer takes your token. Sign in again.";

// Those who wait for the dialog to close.
const waiting = [];

export const token = () => sessionStorage.getItem(KEY);

function setToken(value) {
  if (value) sessionStorage.setItem(KEY, value);
  else sessionStorage.removeItem(KEY);
  dispatchEvent(new Event("tokenchange"));
}

// Asks for the token if there is none, and tells whether there is one then.
export async function signIn(why = "") {
  if (token()) return true;
  const dialog = byId("token-dialog");
  if (!dialog.open) {
    byId("token-error").textContent = why;
    dialog.showModal();
  }
  return new Promise((resume) => waiting.push(resume));
}

// A call with the token. If that is outdated, the call is made again after a new sign-in.
export async function callAsCurator(path, options) {
  for (let why; await signIn(why); why = OUTDATED) {
    const used = token();
    try {
      return await call(path, { ...options, token: used });
    } catch (error) {
      if (error.status !== 401 && error.status !== 403) throw error;
      if (token() === used) setToken(null);
    }
  }
  throw new Error("Nothing was done, since you are not signed in.");
}

async function check(candidate) {
  // A browser cannot put anything else into a header.
  if (/[^ -~\xa0-\xff]/.test(candidate)) throw new Error(WRONG);
  const canEdit = !(await about()).disabled_plugins.includes("edits");
  await call(canEdit ? "v1/dictionary/edits?limit=1" : "_web/status", { token: candidate });
}

function close() {
  byId("token-dialog").close();
  byId("token").value = "";
  for (const resume of waiting.splice(0)) resume(Boolean(token()));
}

export function setUpSignIn() {
  const label = () => (byId("sign").textContent = token() ? "Sign out" : "Curator sign-in");
  addEventListener("tokenchange", label);
  label();
  byId("sign").onclick = () => (token() ? setToken(null) : signIn());
  byId("token-dialog").oncancel = byId("token-cancel").onclick = close;
  onSubmit(byId("token-form"), async () => {
    const candidate = byId("token").value.trim();
    try {
      await check(candidate);
      setToken(candidate);
      close();
    } catch (error) {
      byId("token-error").textContent = error.status === 401 ? WRONG : error.message;
    }
  });
}
