// The list of a person's devices and assistants.

import { formatTimestamp } from "../lib/dates.js";
import { h } from "../lib/dom.js";
import { badge, button, row } from "../lib/elements.js";
import { reader } from "../lib/reader.js";
import { state } from "../lib/state.js";
import { openSignOutForm } from "./sign_out.js";

export const me = reader("me");

/** @type {(person: Api.PersonView, list: Api.SignInView[]) => HTMLElement} */
export function signInList({ person_id, name: person, devices }, list) {
  const isOwn = person_id === state.latest?.you?.person_id;
  const onlyDevice = isOwn
    ? "It is your only device. To come back, you will need a new invitation."
    : `It is ${person}’s only device. To come back, they will need a new invitation.`;
  /** @type {(it: Api.SignInView) => HTMLElement} */
  function line({ sign_in_id, name, last_used }) {
    const isThis = me.reply?.ok && me.reply.this_device === sign_in_id;
    const what = isThis ? "this device" : `${isOwn ? "your" : `${person}’s`} ${name}`;
    const isOnly = devices.length === 1 && devices[0].sign_in_id === sign_in_id;
    return h(
      "li",
      { key: sign_in_id, className: "sign-in" },
      h(
        "div",
        {},
        row(name, isThis && badge("this_device")),
        h("small", { className: "quiet" }, `Last used ${formatTimestamp(last_used)}`),
      ),
      button("Sign out…", () => openSignOutForm(sign_in_id, what, isOnly && onlyDevice)),
    );
  }
  return h("ul", { className: "list" }, ...list.map(line));
}
