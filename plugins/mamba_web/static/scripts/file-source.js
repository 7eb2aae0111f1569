// Files as a source. Each is `{file, options}`, with the reader's options that were chosen for it.

import { originsIn } from "./origins.js";
import { call, checkSize, jsonLines } from "./server.js";
import { TAG_OPTIONS } from "./sources.js";
import { counted } from "./words.js";

// The server says what to do without a parameter first, and then which parameter would help.
const OTHER_WAY = /, or (?:name|use|tag) .*/s;
const OTHER_FORMAT = /`from=([\w-]+)`/;
const NOT_DECODED = /this is (?:UTF-16, )?not [\w-]+ text/;
const ABOUT_COLUMNS = /read the text from|for a header|no known header|no column|the prose in/;
const TABLE_FORMATS = ["csv", "tsv", "xlsx"];

export const fileSource = (files) => ({
  title: files.length === 1 ? files[0].file.name : counted(files.length, "file"),
  async *read(signal, onProgress) {
    for (const [index, { file, options }] of files.entries()) {
      const onCount = (count) => {
        const soFar = count ? `: ${counted(count, "document")}` : "";
        onProgress({ words: `Reading ${file.name}${soFar}` });
      };
      const remedies = new Remedies(options);
      try {
        yield* documentsIn({ file, options }, remedies, signal, onCount);
      } catch (error) {
        if (signal.aborted) throw error;
        const isNamed = error.message.includes(file.name);
        yield { problem: remedies.reworded(error.message), heading: isNamed ? null : file.name };
      }
      if (remedies.offer) yield { offer: { index, name: file.name, options, ...remedies.offer } };
    }
  },
});

// Sends the file to a route that reads files.
export async function upload(path, { file, options }, parameters, signal) {
  await checkSize(file.size);
  const content = await file.arrayBuffer().catch(() => {
    throw new Error("It cannot be read. It may be a folder, or have changed since it was chosen.");
  });
  // Without the browser's guess at a media type, the name and the content decide the format.
  const query = new URLSearchParams({ name: file.name, ...options, ...parameters });
  return call(`${path}?${query}`, { body: new Blob([content]), signal });
}

async function* documentsIn(given, remedies, signal, onCount) {
  const { name } = given.file;
  onCount(0);
  const reply = await upload("v1/documents", given, { on_error: "skip", ...TAG_OPTIONS }, signal);
  const format = reply.headers.get("X-Format");
  const causes = JSON.parse(reply.headers.get("X-Skipped") ?? "[]");
  const skipped = Number(reply.headers.get("X-Skipped-Count"));
  const notes = JSON.parse(reply.headers.get("X-Notes") ?? "[]");
  const moreNotes = Number(reply.headers.get("X-Note-Count")) - notes.length;
  remedies.format = format;
  for (const note of notes) yield { note: remedies.reworded(note) };
  if (moreNotes > 0) yield { note: `${name}: ${counted(moreNotes, "more note")}` };
  for (const cause of causes) yield { problem: remedies.reworded(cause) };
  if (skipped > causes.length) {
    yield { problem: counted(skipped - causes.length, "more record"), heading: name };
  }
  const originOf = originsIn(format, notes);
  let [count, hasText] = [0, false];
  for await (const line of jsonLines(reply)) {
    onCount(++count);
    hasText ||= line.text.trim() !== "";
    yield { ...line, ...originOf(line), file: name };
  }
  if (!hasText && !skipped) throw new Error("It holds no text.");
}

// Gathers from the server's messages how else a file could be read.
class Remedies {
  // Unknown if the file was refused.
  format;
  // `{columns?, encoding?, format?}`
  offer;

  constructor(options) {
    // What was chosen can be chosen again.
    if (options.text_columns) this.#add({ columns: true });
    if (options.encoding) this.#add({ encoding: true });
    if (options.from) this.#add({ format: options.from });
  }

  // The message, with the page's own control in place of a parameter.
  reworded(message) {
    const remedy = this.#remedy(message);
    return message.replace(OTHER_WAY, remedy ? `, or choose ${remedy} below` : "");
  }

  #remedy(message) {
    const [, format] = OTHER_FORMAT.exec(message) ?? [];
    const mayBeTable = !this.format || TABLE_FORMATS.includes(this.format);
    if (NOT_DECODED.test(message)) return this.#add({ encoding: true }, "its encoding");
    if (format) return this.#add({ format }, "its format");
    const isAboutColumns = mayBeTable && ABOUT_COLUMNS.test(message);
    return isAboutColumns ? this.#add({ columns: true }, "the columns") : "";
  }

  #add(choice, words) {
    this.offer = { ...this.offer, ...choice };
    return words;
  }
}
