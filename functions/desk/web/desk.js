// The front desk: its views, and the way between them.

import { customers, showCustomer } from "./customers/customers_view.js";
import { showBooking } from "./diary/booking_details.js";
import { diary, keepInView } from "./diary/diary_view.js";
import { invitation } from "./lib/api.js";
import { entered, h, slot } from "./lib/dom.js";
import { options } from "./lib/elements.js";
import { drawWithPanel, followPanel, links } from "./lib/panel.js";
import { go, hooks, keepLooking, look, may, state, writeAddress } from "./lib/state.js";
import { account, people } from "./people/people_view.js";
import { invited, signedOut } from "./people/sign_in.js";
import { log, showHistory } from "./report/log_view.js";
import { report } from "./report/report_view.js";
import { settings } from "./settings/settings_view.js";
import { asked, clearAnswered, waitingCount, waitingList } from "./waiting/waiting_view.js";

/** How many have a tab of their own on a phone. */
const ALWAYS_SHOWN = 3;
/** @type {View} */
const waiting = {
  name: "Waiting",
  needs: "day",
  draw: () => [h("div", { className: "page waiting" }, ...waitingList())],
};
const VIEWS = [diary, waiting, customers, report, people, settings, log, account];

const offered = () => VIEWS.filter((view) => may(view.needs) && (view !== account || state.latest?.you));
/** The calendar then needs the whole width of a laptop. */
const isCrowded = () => state.week || (!state.staff && (state.sheet?.team.length ?? 0) > 5);
/** @type {(view: View) => string} */
const idOf = (view) => view.name.toLowerCase();
/** @type {View | undefined} */
let shown;

function navigation() {
  /** @type {(view: View, n: number) => HTMLElement} */
  const tab = (view, n) =>
    h(
      "button",
      {
        key: view.name,
        type: "button",
        className: n < ALWAYS_SHOWN ? "" : "roomy",
        ariaCurrent: view === shown ? "page" : null,
        onclick: () => go({ view: idOf(view) }),
      },
      view.name,
      view === waiting &&
        h("span", { id: "count", className: `badge ${waitingCount() ? "request" : ""}` }, String(waitingCount())),
    );
  /** @type {Choice[]} */
  const more = offered()
    .slice(ALWAYS_SHOWN)
    .map((view) => [idOf(view), view.name]);
  /** @type {(event: Event) => unknown} */
  const onchange = (event) => go({ view: entered(event) || "diary" });
  const chosen = more.some(([id]) => id === state.view) ? state.view : "";
  return h(
    "nav",
    { ariaLabel: "Views" },
    ...offered().map(tab),
    more.length > 0 && h("select", { ariaLabel: "More views", onchange }, ...options([["", "More"], ...more], chosen)),
  );
}

hooks.draw = () => {
  if (state.isSignedOut) return document.getElementById("desk") && signedOut();
  const view = offered().find((it) => idOf(it) === state.view) ?? offered()[0];
  if (view !== shown) {
    shown = view;
    clearAnswered();
    view?.enter?.();
  }
  const name = state.sheet?.business ?? "Slotkeeper";
  const count = waitingCount();
  document.title = `${count ? `(${count}) ` : ""}${name}`;
  drawWithPanel(
    slot("desk"),
    h("header", {}, h("img", { src: "icon.svg", alt: "", width: 28, height: 28 }), h("h1", {}, name), navigation()),
    h(
      "main",
      { tabIndex: -1 },
      view && h("div", { key: view.name, className: "view" }, ...view.draw()),
      view === diary &&
        h(
          "aside",
          { className: `waiting ${isCrowded() ? "crowded" : ""}`, ariaLabel: "Waiting for you" },
          ...waitingList(),
        ),
    ),
  );
  keepInView();
};
hooks.follow = () => {
  shown?.follow?.();
  followPanel();
};
Object.assign(links, { booking: showBooking, customer: showCustomer, history: showHistory });

if (!location.pathname.endsWith("/")) location.pathname += "/";
else if (invitation) invited(invitation);
else {
  if (asked) state.view = "waiting";
  keepLooking();
  look().then(() => state.latest && writeAddress("replaceState"));
}
