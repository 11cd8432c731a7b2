// Who may use the desk, and one's own devices and assistants.

import { staff } from "./api.js";
import { dialog } from "./dialog.js";
import { badge, button, field, fill, h, options, problem, quiet, spoken } from "./dom.js";

/** @type {[string, string][]} */
const ROLES = [
  ["front_desk", "Front desk: the diary, requests and customers"],
  ["professional", "Professional: their own diary"],
  ["owner", "Owner: everything"],
];
/** The modules of white that a scanner needs around a code. */
const MARGIN = 4;

/** @type {(stamp: string) => string} */
const when = (stamp) => `${spoken(stamp.slice(0, 10))} at ${stamp.slice(11, 16)}`;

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

/** @type {(reply: Reply<Invitation>, after: () => unknown) => void} */
function showInvitation(reply, after) {
  const { show } = dialog("The link", after);
  if (!reply.ok) return show([problem(reply.message)], []);
  const { name, url, qr, until } = reply;
  const link = h("input", { readOnly: true, value: url, onfocus: () => link.select() });
  const copy = button("Copy", () => navigator.clipboard.writeText(url).then(() => fill(copy, "Copied")));
  show(
    [
      quiet(
        `It signs one device in as ${name}, until ${when(until)}. It is not shown again, and stops if this device signs out.`,
      ),
      qrCode(qr),
      field("Link", link),
    ],
    [copy, "share" in navigator && button("Send…", () => navigator.share({ url }).catch(() => {}))],
  );
  after();
}

/** @type {(it: SignIn, ...more: Child[]) => HTMLElement} */
const signIn = ({ name, last_used }, ...more) =>
  h(
    "li",
    { className: "row" },
    h("span", {}, name, h("small", { className: "quiet" }, ` last used ${when(last_used)}`)),
    ...more,
  );

/** @param {You} you */
export function accountView(you) {
  const element = h("div", { className: "view page" });

  /** @type {(it: SignIn, isThis: boolean, isLast: boolean) => void} */
  function end({ name, sign_in_id }, isThis, isLast) {
    const { ask } = dialog(`Sign out ${isThis ? "this device" : name}?`, isThis ? () => location.reload() : open);
    const warning = isLast && problem("It is your only device. To come back, you will need a new invitation.");
    ask([warning], "Sign out", "sign_out", () => ({ sign_in_id }));
  }

  async function open() {
    /** @type {Reply<Person & {this_device: string}>} */
    const me = await staff("me");
    if (!me.ok) return fill(element, problem(me.message));
    /** @type {(list: SignIn[]) => HTMLElement} */
    const listed = (list) =>
      h(
        "ul",
        {},
        ...list.map((it) => {
          const isThis = it.sign_in_id === me.this_device;
          const out = button("Sign out…", () => end(it, isThis, isThis && list.length === 1), { className: "end" });
          return signIn(it, isThis && badge("this_device"), out);
        }),
      );
    const address = h("input", { readOnly: true, value: `${location.origin}/mcp/${you.business}/signin` });
    const others = you.businesses.filter((business) => business !== you.business);
    fill(
      element,
      h("h2", {}, me.name, " ", badge(me.role)),
      h("h3", {}, "Your devices"),
      listed(me.devices),
      h(
        "p",
        {},
        button("Add a device", async () => showInvitation(await staff("add_device"), () => {})),
      ),
      h("h3", {}, "Your assistants"),
      listed(me.assistants),
      field("To connect ChatGPT or Claude, give it this address as a custom connector", address),
      others.length > 0 && h("h3", {}, "Your other businesses"),
      ...others.map((business) => h("p", {}, h("a", { href: `?business=${business}` }, business))),
    );
  }
  return { element, open };
}

/** @type {(team: () => [string, string][], you?: You) => {element: HTMLElement, open: () => Promise<void>}} */
export function peopleView(team, you) {
  const element = h("div", { className: "view page" });

  function invite() {
    const { show, close } = dialog("Invite someone", open);
    const name = h("input", { required: true, maxLength: 100, autocomplete: "off" });
    const [role, whose] = [h("select", {}, ...options(ROLES)), h("select", {}, ...options(team()))];
    const diary = field("Whose diary", whose);
    role.onchange = () => {
      diary.hidden = role.value !== "professional";
    };
    diary.hidden = true;
    async function make() {
      if (!name.reportValidity()) return;
      /** @type {Reply<Invitation>} */
      const reply = await staff("invite", {
        name: name.value,
        role: role.value,
        staff: diary.hidden ? null : whose.value,
      });
      close();
      showInvitation(reply, open);
    }
    show(
      [field("Name", name), field("Role", role), diary],
      [button("Make the link", make, { type: "submit", className: "primary" })],
    );
  }

  /** @type {(person: Person) => HTMLElement} */
  function card({ person_id, name, role, invited_until, devices, assistants }) {
    const remove = () =>
      dialog(`Remove ${name}?`, open).ask(
        [quiet("Their link, devices and assistants all stop at once.")],
        "Remove",
        "remove_person",
        () => ({ person_id }),
      );
    return h(
      "article",
      { ariaLabel: name },
      h(
        "div",
        { className: "row" },
        h("h3", {}, name),
        badge(role),
        person_id !== you?.person_id && button("Remove…", remove, { className: "end danger" }),
      ),
      invited_until
        ? quiet(`Has an unused link, until ${when(invited_until)}.`)
        : devices.length === 0 && quiet("Has no device. Remove them, and invite them again."),
      h("ul", {}, ...[...devices, ...assistants].map((it) => signIn(it))),
    );
  }

  async function open() {
    /** @type {Reply<{people: Person[]}>} */
    const reply = await staff("people");
    const top = h(
      "div",
      { className: "row" },
      h("h2", {}, "People"),
      button("Invite someone", invite, { className: "primary end" }),
    );
    fill(element, top, ...(reply.ok ? reply.people.map(card) : [problem(reply.message)]));
  }
  return { element, open };
}
