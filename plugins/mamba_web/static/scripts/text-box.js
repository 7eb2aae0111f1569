// Changes to the text in a box.

// Inserting takes the browser seconds for many lines, and setting the value no time.
const LONGEST_INSERTION = 5000;

// As if typed, so that the browser's own undo brings the old text back.
export function overwrite(box, text) {
  if (box.value && text.length <= LONGEST_INSERTION) {
    const focused = document.activeElement;
    box.focus();
    box.select();
    const command = text ? "insertText" : "delete";
    if (document.activeElement === box) document.execCommand(command, false, text);
    focused.focus();
  }
  if (box.value !== text) box.value = text;
  box.scrollTop = 0;
}

// Whether most of the old text is still there, at the start and the end of the new one.
export function isRevision(old, text) {
  const most = Math.min(old.length, text.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === text[head]) head++;
  while (head + tail < most && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  return 2 * (head + tail) > old.length;
}
