// navigator.clipboard does not exist on plain http beyond loopback, as on a lab's own server.

import { element } from "./dom.js";
import { notify } from "./notice.js";

export function copy(text, what) {
  const focused = document.activeElement;
  const holder = element("textarea", { value: text, readOnly: true, className: "offscreen" });
  document.body.append(holder);
  holder.select();
  const isCopied = document.execCommand("copy");
  holder.remove();
  focused.focus({ preventScroll: true });
  notify(isCopied ? `Copied ${what}.` : "The browser does not let this page copy.");
}
