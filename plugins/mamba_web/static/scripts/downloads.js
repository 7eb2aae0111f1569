// Handing the reader a file.

import { element } from "./dom.js";

// Without a byte order mark, Excel garbles α and β.
export const withMark = (content) => new Blob(["\ufeff", content]);

export function download(name, blob) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
