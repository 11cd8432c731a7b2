// Who may use the desk, and one's own devices and assistants.

import { h } from "./dom.js";
import { fields, submit, team } from "./fields.js";
import { open, panelSaver } from "./panel.js";
import { badge, button, field, problem, quiet, row } from "./parts.js";
import { saver } from "./saving.js";
import { reading, state } from "./store.js";
import { toast } from "./toasts.js";
import { stamped } from "./words.js";

/** @type {Choice[]} */
const ROLES = [
  ["front_desk", "Front desk: the diary, requests and customers"],
  ["professional", "Professional: their own diary"],
  ["owner", "Owner: everything"],
];
/** The modules of white that a scanner needs around a code. */
const MARGIN = 4;

/** @type {(rows: string[]) => HTMLElement} */
function qrCode(rows) {
  const size = rows.length + 2 * MARGIN;
  const canvas = h("canvas", {
    width: size,
    height: size,
    className: "qr",
    role: "img",
    ariaLabel: "The link's QR code",
  });
  const pen = canvas.getContext("2d");
  for (const [y, row] of rows.entries()) {
    for (const [x, module] of [...row].entries()) if (module === "#") pen?.fillRect(x + MARGIN, y + MARGIN, 1, 1);
  }
  return canvas;
}

/** @type {(reply: object) => void} */
function showInvitation(reply) {
  const { name, url, qr, until } = /** @type {Invitation} */ (reply);
  if (!url || !qr)
    return toast(`The link for ${name} was made, but got lost on the way here. Make another.`, { isBad: true });
  open({
    title: () => "The link",
    body: () => [
      quiet(
        `It signs one device in as ${name}, until ${stamped(until)}. It is not shown again, and stops if this device signs out.`,
      ),
      qrCode(qr),
      field("Link", h("input", { readOnly: true, value: url })),
    ],
    buttons: () => [
      button("Copy", () => navigator.clipboard.writeText(url).then(() => toast("The link is copied."))),
      "share" in navigator && button("Send…", () => navigator.share({ url }).catch(() => {})),
    ],
  });
}

/** @type {(title: string, warning: Child, label: string, change: AnyChange) => void} */
function confirm(title, warning, label, change) {
  const saving = panelSaver(() => panel);
  /** @type {Panel} */
  const panel = {
    title: () => title,
    body: () => [warning],
    outcome: () => saving.outcome(),
    buttons: () => [submit(label, saving.isBusy, "danger")],
    submit: () => saving.send(change),
  };
  open(panel);
}

/** @type {(it: Api.SignInView, ...more: Child[]) => HTMLElement} */
const signIn = ({ sign_in_id, name, last_used }, ...more) =>
  h(
    "li",
    { key: sign_in_id },
    row(h("span", {}, name, h("small", { className: "quiet" }, ` last used ${stamped(last_used)}`)), ...more),
  );

const [me, everyone] = [reading("me"), reading("people")];
const adding = saver((_, reply) => showInvitation(reply));

/** @type {(list: Api.SignInView[], thisDevice: string) => HTMLElement} */
function own(list, thisDevice) {
  /** @type {(it: Api.SignInView) => HTMLElement} */
  function line(it) {
    const [{ sign_in_id, name }, isThis] = [it, it.sign_in_id === thisDevice];
    const warning =
      isThis && list.length === 1 && problem("It is your only device. To come back, you will need a new invitation.");
    /** @type {AnyChange} */
    const change = {
      action: "sign_out",
      fields: { sign_in_id },
      about: "Signing out",
      said: () => `${name} is signed out.`,
    };
    const out = () => confirm(`Sign out ${isThis ? "this device" : name}?`, warning, "Sign out", change);
    return signIn(it, isThis && badge("this_device"), button("Sign out…", out, { className: "end" }));
  }
  return h("ul", { className: "list" }, ...list.map(line));
}

/** @type {View} */
export const account = {
  name: "Account",
  needs: "day",
  enter: () => me.read({}),
  follow: () => me.read({}),
  draw() {
    const [{ reply }, you] = [me, state.latest?.you];
    if (!reply?.ok || !you) return [reply?.ok === false ? problem(reply.message) : quiet("Loading…")];
    const others = you.businesses.filter((business) => business !== you.business);
    const add = () => adding.send({ action: "add_device", fields: {}, about: "Adding a device", said: () => "" });
    const address = h("input", { readOnly: true, value: `${location.origin}/mcp/${you.business}/signin` });
    return [
      h(
        "div",
        { className: "page" },
        row(h("h2", {}, reply.name), badge(reply.role), button("Add a device", add, { className: "primary end" })),
        h("h3", {}, "Your devices"),
        own(reply.devices, reply.this_device),
        h("h3", {}, "Your assistants"),
        own(reply.assistants, ""),
        field("To connect ChatGPT or Claude, give it this address as a custom connector", address),
        others.length > 0 && h("h3", {}, "Your other businesses"),
        ...others.map((business) => h("p", {}, h("a", { href: `?business=${business}` }, business))),
        ...adding.outcome(),
      ),
    ];
  },
};

function invite() {
  const draft = {
    name: "",
    role: /** @type {NonNullable<Fields<"invite">["role"]>} */ ("front_desk"),
    staff: team()[0][0],
  };
  const saving = panelSaver(() => panel, { after: showInvitation });
  const { input, select } = fields(draft, saving.forget);
  const hasOwnDiary = () => draft.role === "professional";
  /** @type {Panel} */
  const panel = {
    title: () => "Invite someone",
    body: () => [
      input("Name", "name", { required: true, maxLength: 100, autofocus: true }),
      select("Role", "role", ROLES),
      hasOwnDiary() && select("Whose diary", "staff", team()),
    ],
    outcome: () => saving.outcome(),
    buttons: () => [submit("Make the link", saving.isBusy)],
    submit: () =>
      saving.send({
        action: "invite",
        fields: { ...draft, staff: hasOwnDiary() ? draft.staff : null },
        about: `Inviting ${draft.name}`,
        said: ({ name }) => `${name} is invited.`,
      }),
  };
  open(panel);
}

/** @type {(person: Api.PersonView) => HTMLElement} */
function card({ person_id, name, role, invited_until, devices, assistants }) {
  /** @type {AnyChange} */
  const change = {
    action: "remove_person",
    fields: { person_id },
    about: `Removing ${name}`,
    said: () => `${name} is removed.`,
  };
  const remove = () =>
    confirm(`Remove ${name}?`, quiet("Their devices, assistants and unused links all stop at once."), "Remove", change);
  return h(
    "article",
    { key: person_id, ariaLabel: name },
    row(
      h("h3", {}, name),
      badge(role),
      person_id !== state.latest?.you?.person_id && button("Remove…", remove, { className: "end danger" }),
    ),
    invited_until
      ? quiet(`Has an unused link, until ${stamped(invited_until)}.`)
      : devices.length === 0 && quiet("Has no device. Remove them, and invite them again."),
    h("ul", { className: "list" }, ...[...devices, ...assistants].map((it) => signIn(it))),
  );
}

/** @type {View} */
export const people = {
  name: "People",
  needs: "people",
  enter: () => everyone.read({}),
  follow: () => everyone.read({}),
  draw() {
    const { reply } = everyone;
    const listed = reply?.ok ? reply.people.map(card) : [reply && problem(reply.message)];
    return [
      h(
        "div",
        { className: "page" },
        row(h("h2", {}, "People"), button("Invite someone", invite, { className: "primary end" })),
        ...listed,
      ),
    ];
  },
};
