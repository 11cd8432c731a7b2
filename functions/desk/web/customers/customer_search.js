// Searches for customers as the user types. The Customers view and the new booking form both use it.

import { reader } from "../lib/reader.js";
import { limits, redraw } from "../lib/state.js";

const DEBOUNCE_MS = 200;

export function customerSearch() {
  const found = reader("customers");
  let query = "";
  let timer = 0;
  /** Whether there is enough to search for: two characters of a name, or the last digits of a number. */
  const isLongEnough = () =>
    /\p{L}/u.test(query) ? query.length > 1 : query.replace(/\D/g, "").length >= limits().search_min_digits;
  const search = () => isLongEnough() && found.read({ query });
  return {
    found,
    reload: search,
    isLongEnough,
    /**
     * Clears the results at once, so that one customer is never shown under another's name.
     * @param {string} text
     */
    setQuery(text) {
      query = text.trim();
      found.clear();
      clearTimeout(timer);
      timer = setTimeout(search, DEBOUNCE_MS);
      redraw();
    },
  };
}
