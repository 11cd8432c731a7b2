// Looking for a customer as someone types.

import { reader } from "../lib/reader.js";
import { redraw } from "../lib/state.js";

const DEBOUNCE_MS = 200;

export function customerSearch() {
  const found = reader("customers");
  let query = "";
  let timer = 0;
  /** A number is found by its last four digits or more. */
  const isLongEnough = () => (/\p{L}/u.test(query) ? query.length > 1 : query.replace(/\D/g, "").length > 3);
  const search = () => isLongEnough() && found.read({ query });
  return {
    found,
    reload: search,
    isLongEnough,
    /** No one is shown meanwhile, so that one customer never stands under another's name. @param {string} text */
    setQuery(text) {
      query = text.trim();
      found.clear();
      clearTimeout(timer);
      timer = setTimeout(search, DEBOUNCE_MS);
      redraw();
    },
  };
}
