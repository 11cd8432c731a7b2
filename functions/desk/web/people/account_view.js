// The Account view: the signed-in person's own devices and assistants.

import { h } from "../lib/dom.js";
import { badge, button, errorNotice, field, quiet, row } from "../lib/elements.js";
import { saver } from "../lib/saving.js";
import { state } from "../lib/state.js";
import { showInvitation } from "./invitation_link.js";
import { me, signInList } from "./sign_in_list.js";

const adding = saver((_, reply) => showInvitation(reply));

/** @type {View} */
export const accountView = {
  name: "Account",
  requires: "day",
  enter: () => me.read({}),
  reload: () => me.read({}),
  draw() {
    const { reply } = me;
    const you = state.latest?.you;
    if (!reply?.ok || !you) return [reply?.ok === false ? errorNotice(reply.message) : quiet("Loading…")];
    const others = you.businesses.filter((business) => business !== you.business);
    const add = () => adding.send({ action: "add_device", fields: {}, subject: "Adding a device", describe: () => "" });
    const site = state.latest?.site ?? location.origin;
    const address = h("input", { readOnly: true, value: `${site}/mcp/${you.business}/signin` });
    return [
      h(
        "div",
        { className: "page" },
        row(h("h2", {}, reply.name), badge(reply.role), button("Add a device", add, { className: "primary end" })),
        site !== location.origin &&
          quiet(
            `Links in texts and mail open the desk at ${site}. To sign in there too, press "Add a device" and open its link on this device.`,
          ),
        h("h3", {}, "Your devices"),
        signInList(reply, reply.devices),
        h("h3", {}, "Your assistants"),
        signInList(reply, reply.assistants),
        field("To connect ChatGPT or Claude, give it this address as a custom connector", address),
        others.length > 0 && h("h3", {}, "Your other businesses"),
        ...others.map((business) => h("p", {}, h("a", { href: `?business=${business}` }, business))),
        ...adding.outcome(),
      ),
    ];
  },
};
