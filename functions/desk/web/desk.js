// The desk's entry point: its views, the navigation between them, and starting up.

import { showCustomer } from "./customers/customer_record.js";
import { customersView } from "./customers/customers_view.js";
import { showBooking } from "./diary/booking_details.js";
import { diaryView, scrollDiary } from "./diary/diary_view.js";
import { openLinkedForm } from "./diary/linked_form.js";
import { invitationSecret } from "./lib/api.js";
import { byId, enteredValue, h } from "./lib/dom.js";
import { options } from "./lib/elements.js";
import { drawWithPanel, openers, reloadPanel } from "./lib/panel.js";
import { hooks, may, state } from "./lib/state.js";
import { navigate, poll, startPolling, writeAddress } from "./lib/sync.js";
import { accountView } from "./people/account_view.js";
import { peopleView } from "./people/people_view.js";
import { showInvitationOffer, showSignedOut } from "./people/sign_in.js";
import { logView, showHistory } from "./report/log_view.js";
import { reportView } from "./report/report_view.js";
import { settingsView } from "./settings/settings_view.js";
import { clearAnswered, linkedId, waitingCount, waitingList, waitingView } from "./waiting/waiting_view.js";

/** How many views have a tab of their own on a phone. The others are in a menu. */
const PHONE_TABS = 3;
const VIEWS = [diaryView, waitingView, customersView, reportView, peopleView, settingsView, logView, accountView];

const allowedViews = () => VIEWS.filter((view) => may(view.requires) && (view !== accountView || state.latest?.you));
/** Whether the grid needs the whole width of a laptop, which leaves no room for the waiting list beside it. */
const isCrowded = () => state.week || (!state.staff && (state.diary?.team.length ?? 0) > 5);
/** @type {(view: View) => string} */
const idOf = (view) => view.name.toLowerCase();
/** @type {View | undefined} */
let shownView;

function navigation() {
  /** @type {(view: View, n: number) => HTMLElement} */
  const tab = (view, n) =>
    h(
      "button",
      {
        key: view.name,
        type: "button",
        className: n < PHONE_TABS ? "" : "roomy",
        ariaCurrent: view === shownView ? "page" : null,
        onclick: () => navigate({ view: idOf(view) }),
      },
      view.name,
      view === waitingView &&
        h("span", { id: "count", className: `badge ${waitingCount() ? "request" : ""}` }, String(waitingCount())),
    );
  /** @type {Choice[]} */
  const more = allowedViews()
    .slice(PHONE_TABS)
    .map((view) => [idOf(view), view.name]);
  /** @type {(event: Event) => unknown} */
  const onchange = (event) => navigate({ view: enteredValue(event) || "diary" });
  const chosen = more.some(([id]) => id === state.view) ? state.view : "";
  return h(
    "nav",
    { ariaLabel: "Views" },
    ...allowedViews().map(tab),
    more.length > 0 && h("select", { ariaLabel: "More views", onchange }, ...options([["", "More"], ...more], chosen)),
  );
}

hooks.draw = () => {
  if (state.isSignedOut) return document.getElementById("desk") && showSignedOut();
  const view = allowedViews().find((it) => idOf(it) === state.view) ?? allowedViews()[0];
  if (view !== shownView) {
    shownView = view;
    clearAnswered();
    view?.enter?.();
  }
  const name = state.diary?.business ?? "Slotkeeper";
  const count = waitingCount();
  document.title = `${count ? `(${count}) ` : ""}${name}`;
  drawWithPanel(
    byId("desk"),
    h("header", {}, h("img", { src: "icon.svg", alt: "", width: 28, height: 28 }), h("h1", {}, name), navigation()),
    h(
      "main",
      { tabIndex: -1 },
      view && h("div", { key: view.name, className: "view" }, ...view.draw()),
      view === diaryView &&
        h(
          "aside",
          { className: `waiting ${isCrowded() ? "crowded" : ""}`, ariaLabel: "Waiting for you" },
          ...waitingList(),
        ),
    ),
  );
  scrollDiary();
  openLinkedForm();
};
hooks.reload = () => {
  shownView?.reload?.();
  reloadPanel();
};
Object.assign(openers, { booking: showBooking, customer: showCustomer, history: showHistory });

if (!location.pathname.endsWith("/")) location.pathname += "/";
else if (invitationSecret) showInvitationOffer(invitationSecret);
else {
  if (linkedId) state.view = "waiting";
  startPolling();
  poll().then(() => state.latest && writeAddress("replaceState"));
}
