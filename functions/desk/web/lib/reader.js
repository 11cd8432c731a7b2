// Reading from the server on request, for a view or a panel.

import { callAction } from "./api.js";
import { isIdle, redraw } from "./state.js";

/**
 * Holds the latest reply of an action that only reads. A slow reply never replaces that of a later request.
 * @template {Action} A
 * @param {A} action
 */
export function reader(action) {
  let lastRequest = 0;
  const self = {
    /** @type {Reply<Result<A>> | undefined} */
    reply: undefined,
    isBusy: false,
    /** Forgets the reply, and ignores any that is still on its way. */
    clear() {
      lastRequest = lastRequest + 1;
      self.reply = undefined;
      self.isBusy = false;
    },
    /**
     * Resolves to false if a later request or `clear` has replaced this one.
     * @type {(fields: Fields<A>) => Promise<boolean>}
     */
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
