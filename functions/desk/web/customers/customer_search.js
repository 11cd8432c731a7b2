// Looking for a customer as someone types.

import { reading, redraw } from "../lib/state.js";

const PAUSE_MS = 200;

export function customerSearch() {
  const found = reading("customers");
  let query = "";
  let timer = 0;
  /** A number is found by its last four digits or more. */
  const isEnough = () => (/\p{L}/u.test(query) ? query.length > 1 : query.replace(/\D/g, "").length > 3);
  const again = () => isEnough() && found.read({ query });
  return {
    found,
    again,
    isEnough,
    /** No one is shown meanwhile, so that one customer never stands under another's name. @param {string} text */
    type(text) {
      query = text.trim();
      found.clear();
      clearTimeout(timer);
      timer = setTimeout(again, PAUSE_MS);
      redraw();
    },
  };
}
