// The screens that a device shows until it is signed in.

import { post } from "../lib/api.js";
import { h, replaceContent } from "../lib/dom.js";
import { button, errorNotice, field, quiet } from "../lib/elements.js";

/** @type {(title: string, ...content: Child[]) => void} */
function showSignInPage(title, ...content) {
  const icon = h("img", { src: "icon.svg", alt: "", width: 44, height: 44 });
  document.title = "Slotkeeper";
  replaceContent(document.body, h("main", { className: "gate" }, icon, h("h1", {}, title), ...content));
}

/** @type {(why?: string) => void} */
export function showSignedOut(why) {
  const link = h("input", { type: "password", required: true, autocomplete: "off" });
  const form = h("form", {}, field("The link", link), h("button", { className: "primary" }, "Continue"));
  form.onsubmit = (event) => {
    event.preventDefault();
    showInvitationOffer(link.value);
  };
  showSignInPage(
    "Sign this device in",
    why && errorNotice(why),
    why && h("p", {}, h("a", { href: "./" }, "If it is signed in already, open the desk")),
    h(
      "p",
      {},
      "There is no password. On a device that is signed in, choose Account, then Add a device. If you have none, ask the owner to invite you.",
    ),
    h("p", {}, "Then scan the code with this device, or paste the link here."),
    form,
  );
}

/**
 * Shows whose invitation this is. Only pressing "Sign in" uses it up, because messaging apps open links by themselves.
 * @type {(link: string) => Promise<void>}
 */
export async function showInvitationOffer(link) {
  showSignInPage("One moment…");
  /** @type {Reply<{name: string, business: string}>} */
  const invitee = await post("join", { link });
  if (!invitee.ok) return showSignedOut(invitee.message);
  const press = crypto.randomUUID();
  const outcome = h("div");
  async function join() {
    /** @type {Reply<{business: string}>} */
    const joined = await post("join", { link, press });
    if (!joined.ok) return replaceContent(outcome, errorNotice(joined.message));
    const query = new URLSearchParams(location.search);
    query.set("business", joined.business);
    history.replaceState(null, "", `?${query}`);
    location.reload();
  }
  showSignInPage(
    invitee.business,
    h("p", {}, "Sign this device in as ", h("strong", {}, invitee.name), "?"),
    quiet("The link works once. If this opened inside a chat or mail app, open it in your usual browser first."),
    outcome,
    button("Sign in", join, { className: "primary" }),
  );
}
