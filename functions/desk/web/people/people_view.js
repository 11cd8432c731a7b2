// The People view: who may use the desk, and inviting and removing them.

import { formatTimestamp } from "../lib/dates.js";
import { h } from "../lib/dom.js";
import { badge, button, errorNotice, quiet, row } from "../lib/elements.js";
import { controlsFor, staffChoices, submitButton } from "../lib/fields.js";
import { openPanel, panelSaver } from "../lib/panel.js";
import { reader } from "../lib/reader.js";
import { limits, state } from "../lib/state.js";
import { showInvitation } from "./invitation_link.js";
import { me, signInList } from "./sign_in_list.js";

/** @type {Choice[]} */
const ROLES = [
  ["front_desk", "Front desk: the diary, requests and customers"],
  ["professional", "Professional: their own diary"],
  ["owner", "Owner: everything"],
];
const everyone = reader("people");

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
      input("Name", "name", { required: true, maxLength: limits().name_length, autofocus: true }),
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
