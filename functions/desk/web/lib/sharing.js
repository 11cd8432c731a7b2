// The buttons that pass a link on.

import { button } from "./elements.js";
import { toast } from "./toasts.js";

/** @type {(url: string) => Child[]} */
export const shareButtons = (url) => [
  button("Copy", () => navigator.clipboard.writeText(url).then(() => toast("The link is copied."))),
  "share" in navigator && button("Send…", () => navigator.share({ url }).catch(() => {})),
];
