// Reading from the server on request, for a view or a panel.

import { callAction } from "./api.js";
import { isIdle, redraw } from "./state.js";

/**
 * Something that is read on request. A slow answer never replaces a later one.
 * @template {Action} A
 * @param {A} action
 */
export function reader(action) {
  let lastRequest = 0;
  const self = {
    /** @type {Reply<Result<A>> | undefined} */
    reply: undefined,
    isBusy: false,
    /** Forgets the answer, and any that is on its way. */
    clear() {
      lastRequest = lastRequest + 1;
      self.reply = undefined;
      self.isBusy = false;
    },
    /** @type {(fields: Fields<A>) => Promise<boolean>} False if it was overtaken. */
    async read(fields) {
      const request = ++lastRequest;
      self.isBusy = true;
      redraw();
      const reply = await callAction(action, fields, isIdle());
      if (request === lastRequest) {
        self.reply = reply;
        self.isBusy = false;
      }
      redraw();
      return request === lastRequest;
    },
  };
  return self;
}
