// Who may use the desk, and one's own devices and assistants.

import { h } from "../lib/dom.js";
import { badge, button, errorNotice, field, quiet, row } from "../lib/elements.js";
import { controlsFor, staffChoices, submitButton } from "../lib/fields.js";
import { openPanel, panelSaver } from "../lib/panel.js";
import { saver } from "../lib/saving.js";
import { reader, state } from "../lib/state.js";
import { toast } from "../lib/toasts.js";
import { formatTimestamp } from "../lib/words.js";
import { openSignOutForm } from "./sign_out.js";

/** @type {Choice[]} */
const ROLES = [
  ["front_desk", "Front desk: the diary, requests and customers"],
  ["professional", "Professional: their own diary"],
  ["owner", "Owner: everything"],
];
/** The modules of white that a scanner needs around a code. */
const QR_MARGIN = 4;

/** @type {(rows: string[]) => HTMLElement} */
function qrCode(rows) {
  const size = rows.length + 2 * QR_MARGIN;
  const canvas = h("canvas", {
    width: size,
    height: size,
    className: "qr",
    role: "img",
    ariaLabel: "The link's QR code",
  });
  const context = canvas.getContext("2d");
  for (const [y, row] of rows.entries()) {
    for (const [x, module] of [...row].entries())
      if (module === "#") context?.fillRect(x + QR_MARGIN, y + QR_MARGIN, 1, 1);
  }
  return canvas;
}

/** @type {(reply: object) => void} */
function showInvitation(reply) {
  const { name, url, qr, until } = /** @type {Invitation} */ (reply);
  if (!url || !qr)
    return toast(`The link for ${name} was made, but got lost on the way here. Make another.`, { isError: true });
  openPanel({
    title: () => "The link",
    body: () => [
      quiet(
        `It signs one device in as ${name}, until ${formatTimestamp(until)}. It is not shown again, and stops if this device signs out.`,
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

const me = reader("me");
const everyone = reader("people");
const adding = saver((_, reply) => showInvitation(reply));

/** @type {(person: Api.PersonView, list: Api.SignInView[]) => HTMLElement} */
function signInList({ person_id, name: person, devices }, list) {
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
    const address = h("input", { readOnly: true, value: `${location.origin}/mcp/${you.business}/signin` });
    return [
      h(
        "div",
        { className: "page" },
        row(h("h2", {}, reply.name), badge(reply.role), button("Add a device", add, { className: "primary end" })),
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

function openInviteForm() {
  const draft = {
    name: "",
    role: /** @type {NonNullable<Fields<"invite">["role"]>} */ ("front_desk"),
    staff: staffChoices()[0][0],
  };
  const saving = panelSaver(() => panel, { onSaved: showInvitation });
  const { input, select } = controlsFor(draft, saving.clearRefusal);
  const hasOwnDiary = () => draft.role === "professional";
  /** @type {Panel} */
  const panel = {
    title: () => "Invite someone",
    body: () => [
      input("Name", "name", { required: true, maxLength: 100, autofocus: true }),
      select("Role", "role", ROLES),
      hasOwnDiary() && select("Whose diary", "staff", staffChoices()),
    ],
    outcome: () => saving.outcome(),
    buttons: () => [submitButton("Make the link", saving.isBusy)],
    submit: () =>
      saving.send({
        action: "invite",
        fields: { ...draft, staff: hasOwnDiary() ? draft.staff : null },
        subject: `Inviting ${draft.name}`,
        describe: ({ name }) => `${name} is invited.`,
      }),
  };
  openPanel(panel);
}

/** @type {(person: Api.PersonView) => void} */
function openRemoveForm({ person_id, name }) {
  const saving = panelSaver(() => panel);
  /** @type {Panel} */
  const panel = {
    title: () => `Remove ${name}?`,
    body: () => [quiet("Their devices, assistants and unused links all stop at once.")],
    outcome: () => saving.outcome(),
    buttons: () => [submitButton("Remove", saving.isBusy, "danger")],
    submit: () =>
      saving.send({
        action: "remove_person",
        fields: { person_id },
        subject: `Removing ${name}`,
        describe: () => `${name} is removed.`,
      }),
  };
  openPanel(panel);
}

/** @type {(person: Api.PersonView) => HTMLElement} */
function personCard(person) {
  const { person_id, name, role, invited_until, devices, assistants } = person;
  return h(
    "article",
    { key: person_id, ariaLabel: name },
    row(
      h("h3", {}, name),
      badge(role),
      person_id !== state.latest?.you?.person_id &&
        button("Remove…", () => openRemoveForm(person), { className: "end danger" }),
    ),
    invited_until
      ? quiet(`Has an unused link, until ${formatTimestamp(invited_until)}.`)
      : devices.length === 0 && quiet("Has no device. Remove them, and invite them again."),
    signInList(person, [...devices, ...assistants]),
  );
}

/** @type {View} */
export const peopleView = {
  name: "People",
  requires: "people",
  enter: () => Promise.all([everyone.read({}), state.latest?.you && !me.reply?.ok && me.read({})]),
  reload: () => everyone.read({}),
  draw() {
    const { reply } = everyone;
    const listed = reply?.ok ? reply.people.map(personCard) : [reply && errorNotice(reply.message)];
    return [
      h(
        "div",
        { className: "page" },
        row(h("h2", {}, "People"), button("Invite someone", openInviteForm, { className: "primary end" })),
        ...listed,
      ),
    ];
  },
};
