// Calls to the server. Each failure becomes an error whose message is for the reader.

import { byteSize } from "./words.js";

const UNREACHABLE = "The server cannot be reached. Check that it is running, then try again.";
const PLUGIN_OF_ROUTE = {
  associations: "pipelines",
  columns: "pipelines",
  dictionary: "edits",
  documents: "pipelines",
  jobs: "jobs",
};
// A message may name a flag beside the setting that does the same.
const FLAG = /--[a-z-]+ \S+ or (?=the config key)/g;
const LONGEST_TURN_MS = 25;

export class ServerError extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export const inOwnWords = (message) => message.replace(FLAG, "");

let facts;

// The server's version, body limit and disabled plugins.
export async function about() {
  facts ??= await get("_web/about");
  return facts;
}

// Paths are relative, so that the page also works under a proxy's prefix.
export async function call(path, { json, token, ...options } = {}) {
  const body = json ? new Blob([JSON.stringify(json)], { type: "application/json" }) : options.body;
  if (body) await checkSize(body.size);
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  let reply;
  try {
    reply = await fetch(path, { method: body ? "POST" : "GET", ...options, body, headers });
  } catch (error) {
    throw options.signal?.aborted ? error : new ServerError(UNREACHABLE);
  }
  if (!reply.ok) throw new ServerError(await causeOf(reply, path), reply.status);
  return reply;
}

export const get = async (path, options) => (await call(path, options)).json();

// The server hangs up on a body that is too large, and a browser then hides its answer.
export async function checkSize(bytes) {
  const limit = (await about()).body_bytes;
  if (bytes <= limit) return;
  throw new ServerError(
    `This is ${byteSize(bytes)}, and the server takes ${byteSize(limit)} at a time ` +
      "(limits.body_bytes). Split it, or use the command mamba-ner tag.",
    413,
  );
}

async function causeOf(reply, path) {
  const plugin = PLUGIN_OF_ROUTE[path.split(/[/?]/)[1]];
  if (reply.status === 404 && plugin && (await about()).disabled_plugins.includes(plugin)) {
    return `This needs the plugin “${plugin}”, which is disabled on this server.`;
  }
  const problem = await reply.json().catch(() => null);
  if (problem?.detail) return inOwnWords(String(problem.detail));
  return `The server, or a proxy before it, answered ${reply.status}.`;
}

// Not a timer, which a tab in the background gets only once a second.
const nextTurn = () =>
  new Promise((resume) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resume(port1.close());
    port2.postMessage(null);
  });

// The objects of a JSON Lines reply, as they arrive.
export async function* jsonLines(reply) {
  const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
  let [unfinished, turnStart] = ["", performance.now()];
  for (;;) {
    const { value, done } = await reader.read().catch(() => {
      throw new ServerError("The connection to the server broke off, so this is incomplete.");
    });
    if (done) return;
    const lines = value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop();
    for (const line of lines) {
      yield JSON.parse(line);
      // Lines that are already here would otherwise keep the browser from drawing.
      if (performance.now() - turnStart > LONGEST_TURN_MS) {
        await nextTurn();
        turnStart = performance.now();
      }
    }
  }
}
