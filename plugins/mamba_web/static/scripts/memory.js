// The input, kept in the browser's entry for this page, from which Back and a reload restore it.

// The browser copies all of it at each change.
const MOST_FILE_BYTES = 8_000_000;

let latest;
let kept;

// `{text, pmids?, files?}`, or nothing. `lostNames` are those of files that were not kept.
export function recalled() {
  const { files, ...rest } = history.state?.given ?? {};
  if (rest.text === undefined) return undefined;
  const revived = ({ name, bytes, options }) => ({ file: new File([bytes], name), options });
  return { ...rest, files: files?.map(revived) };
}

export async function remember(given) {
  // At once, since the page may be left before its files could be read again.
  if (given === latest) return keep(kept);
  latest = given;
  const { files, ...rest } = given;
  keep({ ...rest, lostNames: files?.map(({ file }) => file.name) });
  if (!files || files.reduce((sum, { file }) => sum + file.size, 0) > MOST_FILE_BYTES) return;
  // A `File` itself does not outlive its page.
  const copied = async ({ file, options }) => ({
    name: file.name,
    bytes: await file.arrayBuffer(),
    options,
  });
  const copies = await Promise.all(files.map(copied)).catch(() => null);
  if (copies && latest === given) keep({ ...rest, files: copies });
}

function keep(given) {
  kept = given;
  try {
    history.replaceState({ given }, "");
  } catch {
    history.replaceState(null, ""); // Too large for this browser; older input must not return.
  }
}
