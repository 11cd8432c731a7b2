// What a device sees until it is signed in.

import { post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { button, field, problem, quiet } from "../lib/elements.js";

/** @type {(title: string, ...content: Child[]) => void} */
function gate(title, ...content) {
  const icon = h("img", { src: "icon.svg", alt: "", width: 44, height: 44 });
  document.title = "Slotkeeper";
  fill(document.body, h("main", { className: "gate" }, icon, h("h1", {}, title), ...content));
}

/** @type {(why?: string) => void} */
export function signedOut(why) {
  const link = h("input", { type: "password", required: true, autocomplete: "off" });
  const form = h("form", {}, field("The link", link), h("button", { className: "primary" }, "Continue"));
  form.onsubmit = (event) => {
    event.preventDefault();
    invited(link.value);
  };
  gate(
    "Sign this device in",
    why && problem(why),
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
 * Only the press uses the invitation up, as messaging apps open links by themselves.
 * @type {(link: string) => Promise<void>}
 */
export async function invited(link) {
  gate("One moment…");
  /** @type {Reply<{name: string, business: string}>} */
  const whose = await post("join", { link });
  if (!whose.ok) return signedOut(whose.message);
  const press = crypto.randomUUID();
  const outcome = h("div");
  async function join() {
    /** @type {Reply<{business: string}>} */
    const joined = await post("join", { link, press });
    if (!joined.ok) return fill(outcome, problem(joined.message));
    const query = new URLSearchParams(location.search);
    query.set("business", joined.business);
    history.replaceState(null, "", `?${query}`);
    location.reload();
  }
  gate(
    whose.business,
    h("p", {}, "Sign this device in as ", h("strong", {}, whose.name), "?"),
    quiet("The link works once. If this opened inside a chat or mail app, open it in your usual browser first."),
    outcome,
    button("Sign in", join, { className: "primary" }),
  );
}
