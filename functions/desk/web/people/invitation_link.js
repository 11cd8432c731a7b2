// The panel that shows a new invitation's link and its QR code.

import { formatTimestamp } from "../lib/dates.js";
import { h } from "../lib/dom.js";
import { field, quiet } from "../lib/elements.js";
import { openPanel } from "../lib/panel.js";
import { shareButtons } from "../lib/sharing.js";
import { toast } from "../lib/toasts.js";

/** The width of the white border that a scanner needs, in the code's own squares. */
const QR_MARGIN = 4;

/** @type {(rows: string[]) => HTMLElement} */
function qrCode(rows) {
  const size = rows.length + 2 * QR_MARGIN;
  const canvas = h("canvas", {
    width: size,
    height: size,
    className: "qr",
    role: "img",
    ariaLabel: "The link's QR code",
  });
  const context = canvas.getContext("2d");
  for (const [y, row] of rows.entries()) {
    for (const [x, module] of [...row].entries())
      if (module === "#") context?.fillRect(x + QR_MARGIN, y + QR_MARGIN, 1, 1);
  }
  return canvas;
}

/** @type {(reply: object) => void} */
export function showInvitation(reply) {
  const { name, url, qr, until } = /** @type {Invitation} */ (reply);
  if (!url || !qr)
    return toast(`The link for ${name} was made, but got lost on the way here. Make another.`, { isError: true });
  openPanel({
    title: () => "The link",
    body: () => [
      quiet(
        `It signs one device in as ${name}, until ${formatTimestamp(until)}. It is not shown again, and stops if this device signs out.`,
      ),
      qrCode(qr),
      field("Link", h("input", { readOnly: true, value: url })),
    ],
    buttons: () => shareButtons(url),
  });
}
