// Searches for customers as the user types. The Customers view, the merge and the new booking form use it.

import { reader } from "../lib/reader.js";
import { limits, redraw } from "../lib/state.js";

export const DEBOUNCE_MS = 200;

/** With `listsEveryone`, an empty query finds every customer. Otherwise it finds no one. */
export function customerSearch({ listsEveryone = false } = {}) {
  /** One reader for each page that the user has asked for. */
  let pages = [reader("customers")];
  let query = "";
  let timer = 0;

  /** Whether there is enough to search for: two characters of a name, or the last digits of a number. */
  function isLongEnough() {
    if (!query) return listsEveryone;
    return /\p{L}/u.test(query) ? query.length > 1 : query.replace(/\D/g, "").length >= limits().search_min_digits;
  }

  /** @type {(index: number) => string | undefined} */
  function cursorOf(index) {
    const reply = pages[index]?.reply;
    return reply?.ok ? reply.cursor : undefined;
  }

  /**
   * Reads the pages from `first` on. Each starts where the one before it now ends, so a change cannot leave a gap.
   * @type {(first: number) => Promise<void>}
   */
  async function readFrom(first) {
    if (!isLongEnough()) return;
    for (let index = first; index < pages.length; index++) {
      const isLatest = await pages[index].read({ query: query || undefined, cursor: cursorOf(index - 1) });
      if (!isLatest) return;
      if (!cursorOf(index)) pages = pages.slice(0, index + 1);
    }
    redraw();
  }

  const replies = () => pages.flatMap(({ reply }) => reply ?? []);
  return {
    isLongEnough,
    reload: () => readFrom(0),
    customers: () => replies().flatMap((reply) => (reply.ok ? reply.customers : [])),
    /** How many customers match. It is undefined until the server has answered. */
    total: () => replies().find((reply) => reply.ok)?.total,
    refusal: () => replies().find((reply) => !reply.ok),
    hasMore: () => !!cursorOf(replies().length - 1),
    showMore() {
      if (!cursorOf(pages.length - 1)) return;
      pages.push(reader("customers"));
      readFrom(pages.length - 1);
    },
    /**
     * Clears the results at once, so that one customer is never shown under another's name.
     * @param {string} text
     */
    setQuery(text) {
      query = text.trim();
      for (const page of pages) page.clear();
      pages = pages.slice(0, 1);
      clearTimeout(timer);
      timer = setTimeout(() => readFrom(0), DEBOUNCE_MS);
      redraw();
    },
  };
}
