// The links that the owner's assistant gives: to a form that is filled in, and to what waits.

import assert from "node:assert/strict";
import { test } from "node:test";
import { open, PHONE, press } from "../support/browser.js";
import { assertAccessible, CARLA, FRIDAY, RUI, salon, TODAY } from "../support/desk.js";
import { signedIn } from "../support/hosted.js";

const AFTER_HOURS = { service: "haircut", date: FRIDAY, time: "22:00", staff: "ana", customer_phone: CARLA };

async function hosted(t) {
  const shop = salon(t);
  await shop.start("serve");
  return {
    ...shop,
    assistant(tool, input, who = { role: "owner" }) {
      try {
        return shop.staff("call_tool", { ...who, tool, arguments: input });
      } catch (refused) {
        // The command prints a refusal, and then fails.
        return JSON.parse(refused.stdout);
      }
    },
    invitation: (who = { role: "owner" }) => shop.staff("invite", { name: "Mira", ...who }).url,
    onFriday: () => shop.staff("bookings", { from: FRIDAY }).bookings,
  };
}

/** Follows a link from another site, as from a chat. */
async function follow(page, link) {
  await page.goto("about:blank");
  await page.goto(link);
}

const values = (dialog, ...labels) =>
  Promise.all(labels.map((label) => dialog.getByLabel(new RegExp(`^${label}`)).inputValue()));

test("a refused booking's link survives signing in, fills in the form, and books nothing by itself", async (t) => {
  const { assistant, invitation, onFriday } = await hosted(t);
  const { desk_url } = assistant("create_booking", { ...AFTER_HOURS, customer_name: "Zé & Co", also_for: ["Nina"] });
  const page = await open(t, desk_url, PHONE);
  const urls = [];
  page.on("request", (request) => urls.push(request.url().split("#")[0]));
  await page.getByLabel("The link").fill(invitation());
  await press(page, "Continue");
  await press(page, "Sign in");

  const dialog = page.getByRole("dialog", { name: "New booking" });
  await dialog.getByText("It leaves out 1 companion").waitFor();
  assert.deepEqual(await values(dialog, "Name", "Phone", "Service", "With", "Date", "Time$"), [
    "Zé & Co",
    CARLA,
    "haircut",
    "ana",
    FRIDAY,
    "22:00",
  ]);
  await assertAccessible(page, "a form that a link filled in");
  assert.deepEqual([onFriday(), [page.url(), ...urls].filter((url) => url.includes("95555"))], [[], []]);
  await press(dialog, "Book");
  await press(dialog, "Book anyway");
  await page.locator(".card", { hasText: "Zé & Co" }).waitFor();
  await page.reload();
  await page.locator(".calendar").waitFor();
  assert.deepEqual([await dialog.count(), onFriday().length], [0, 1]);
});

test("a forged link sets no price, message or override, and what it has wrong is left out", async (t) => {
  const { assistant, invitation, book, stored } = await hosted(t);
  const id = book("haircut", "15:00", "ana", "Carla Dias", CARLA);
  const { price } = stored(id);
  const { desk_url } = assistant("reschedule_booking", { booking_id: id, new_date: FRIDAY, new_time: "22:00" });
  const page = await signedIn(t, invitation());
  const moves = [];
  page.on("request", (request) => request.postData()?.includes('"move"') && moves.push(request.postDataJSON()));
  await follow(page, `${desk_url}&price=0&message=Pay+here&strict=false&overrideLabel=&submit=1`);

  const dialog = page.getByRole("dialog");
  await dialog.getByText("Move: Carla Dias").waitFor();
  assert.deepEqual([await values(dialog, "Date", "Time$", "Add to"), moves], [[FRIDAY, "22:00", ""], []]);
  await press(dialog, "Move");
  await press(dialog, "Move anyway");
  await dialog.waitFor({ state: "hidden" });
  assert.deepEqual([moves[0].strict, stored(id).start, stored(id).price], [true, "22:00", price]);
  assert.ok(!JSON.stringify(moves).includes("Pay here"));

  const desk = desk_url.split("#")[0];
  await follow(page, `${desk}#form=book&name=<b>Eve&services=perm&staff=nobody&date=soon&time=25:00&count=999`);
  await dialog.getByText("New booking").waitFor();
  assert.deepEqual(await values(dialog, "Name", "With", "Date", "Time$", "Times"), ["<b>Eve", "", "", "", "1"]);
  await follow(page, `${desk}#form=move&booking=BK-23456789`);
  await page.locator(".toast.bad").waitFor();
  assert.equal(await dialog.count(), 0);
});

test("each link to what waits puts that card or notice first", async (t) => {
  const shop = await hosted(t);
  shop.edit(() => ({ take_messages: true, public: true, rules: { public_bookings_per_day: 1 } }));
  const late = shop.book("haircut", "15:00", "ana", "Carla Dias", CARLA);
  shop.tool("cancel_booking", { booking_id: late, customer_phone: CARLA });
  shop.tool("leave_message", { text: "I have a cold", booking_id: late, customer_phone: CARLA });
  shop.colour("Carla", CARLA);
  shop.book("haircut", "17:00", "ana", "Rui Melo", RUI);
  shop.staff("block", { date: TODAY, start: "17:00" });
  const page = await signedIn(t, shop.invitation());
  for (const text of ["Hello", "Hello again"]) {
    const params = { name: "leave_message", arguments: { text, customer_phone: RUI } };
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params });
    const url = new URL(`/mcp/${new URL(page.url()).searchParams.get("business")}`, page.url());
    await fetch(url, { method: "POST", headers: { "content-type": "application/json" }, body });
  }

  const words = {
    allowance_reached: "reached today’s limit",
    request: "asks to cancel",
    unconfirmed: "awaits confirmation",
    conflict: "no longer works",
    message: "left a message",
    possible_duplicate: "may be the same person",
  };
  const { items, counts } = shop.assistant("get_waiting", {});
  assert.deepEqual(
    counts.map(({ kind }) => kind),
    Object.keys(words),
  );
  for (const { kind, deskUrl, message } of items) {
    await follow(page, deskUrl);
    const asked = page.locator(".waiting > :nth-child(2).asked");
    await asked.getByText(message?.text ?? words[kind]).waitFor();
  }

  const ana = { role: "professional", staff: "ana" };
  const hers = await signedIn(t, shop.staff("invite", { name: "Ana", ...ana }).url);
  await follow(hers, shop.assistant("get_waiting", {}, ana).items.find((it) => it.message).deskUrl);
  await hers.locator(".asked", { hasText: "I have a cold" }).getByText("For the front desk").waitFor();
});
