// The list of what waits for staff: its order, and answering each kind of question.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { promisify } from "node:util";
import { SLOTKEEPER } from "../../clients/command.js";
import { press, shoot } from "../support/browser.js";
import { assertAccessible, asVerifiedCaller, CARLA, RUI, salon, TODAY } from "../support/desk.js";

/** Gives Ana a calendar with a free event of five days from each of `dates`. */
async function addCalendar(t, folder, dates) {
  const event = (date) => ["BEGIN:VEVENT", `DTSTART:${date}`, "DURATION:P5D", "TRANSP:TRANSPARENT", "END:VEVENT"];
  const text = ["BEGIN:VCALENDAR", ...dates.flatMap(event), "END:VCALENDAR"].join("\r\n");
  const host = createServer((_, response) => response.end(text)).listen(0, "127.0.0.1");
  t.after(() => host.close());
  await once(host, "listening");
  const options = ["--data", folder, "--now", "2027-01-13T12:00:00-03:00"];
  await promisify(execFile)(SLOTKEEPER, [...options, "add-calendar", "ana", `http://127.0.0.1:${host.address().port}`]);
}

test("a possible holiday is blocked or dismissed with one press", async (t) => {
  const { folder, staff, desk } = salon(t);
  await addCalendar(t, folder, ["20270201", "20270405"]);
  const { page, item } = await desk();
  const [february, april] = [item("Ana Lima may be away, Mon 1 Feb to Fri 5 Feb"), item("Mon 5 Apr to Fri 9 Apr")];
  await february.waitFor();
  await assertAccessible(page, "possible holidays");
  await press(february, "Block");
  await february.getByText("is blocked for Ana Lima").waitFor();
  await shoot(page, "holidays");
  await press(april, "Dismiss");
  await april.getByText("can still be booked").waitFor();
  assert.deepEqual(
    staff("blocks").blocks.map(({ staff_id, date, until }) => [staff_id, date, until]),
    [["ana", "2027-02-01", "2027-02-05"]],
  );
  assert.deepEqual(staff("pending").holidays, []);
});

test("a request that comes in stands above the unconfirmed bookings of earlier days", async (t) => {
  const { book, staff, tool, desk } = salon(t);
  const stale = { service: "haircut", date: "2026-12-09", time: "10:00", staff: "ana", status: "pending_confirmation" };
  staff("import", { rows: [{ ...stale, customer_name: "Rui Melo", customer_phone: RUI }] });
  const booking_id = book("haircut", "15:00", "ana", "Carla Dias", CARLA);
  const { page, item, tick } = await desk();
  await item("Rui Melo awaits confirmation").waitFor();
  tool("cancel_booking", { booking_id, customer_phone: CARLA });
  await tick();
  await item("Carla Dias asks to cancel").waitFor();
  assert.deepEqual(await page.getByRole("article").evaluateAll((cards) => cards.map((it) => it.ariaLabel)), [
    "Carla Dias asks to cancel",
    "Rui Melo awaits confirmation",
  ]);
});

test("what waits is counted in every view, names who to ring, and is answered", async (t) => {
  const { book, colour, tool, staff, stored, desk } = salon(t);
  staff("set_status", {
    booking_id: book("haircut", "09:00", "ana", "Renata Souza"),
    status: "completed",
    payment_status: "captured",
  });
  book("manicure", "10:00", "bia", "Júlia Araújo");
  book("colour", "10:15", "ana", "Marina Costa");
  const [carla, rui] = [
    book("haircut", "14:30", "ana", "Carla Dias", CARLA),
    book("manicure", "13:30", "bia", "Rui Melo", RUI),
  ];
  tool("cancel_booking", { booking_id: carla, customer_phone: CARLA, reason: "My son is ill" });
  tool("reschedule_booking", { booking_id: rui, customer_phone: RUI, new_date: TODAY, new_time: "16:00" });
  staff("block", { staff: "bia", date: TODAY, start: "11:00", end: "12:30", reason: "Dentist" });
  const lia = colour("Lia Prado", "+5511955550102");
  tool("leave_message", {
    customer_name: "Nina Reis",
    customer_phone: "+5511955550103",
    text: "Do you do bridal hair?",
  });
  book("haircut", "16:00", "bia", "Davi Nunes");

  const { page, card, item } = await desk("", { width: 1280, height: 860 });
  assert.equal(await item("Carla Dias asks to cancel").getByRole("link").getAttribute("href"), `tel:${CARLA}`);
  await shoot(page, "desk");
  await press(page, "Customers");
  assert.deepEqual([await page.locator("#count").textContent(), await page.title()], ["4", "(4) Studio Aurora"]);
  await press(page, "Diary");
  await press(item(/Carla Dias/), "Approve");
  await card("Carla").waitFor({ state: "detached" });
  await press(item(/Rui Melo asks to move/), "Approve");
  await item(/Rui Melo/)
    .getByText("That time is taken")
    .waitFor();
  await press(item(/Rui Melo/), "Reject");
  await press(item(/Lia Prado/), "Confirm");
  await press(item(/Nina Reis left a message/), "Done");
  await page.getByText("Nothing is waiting.").waitFor();
  assert.deepEqual(
    [carla, rui, lia].map(stored).map((it) => `${it.start} ${it.status}`),
    ["14:30 cancelled", "13:30 confirmed", "10:00 confirmed"],
  );
  await press(page, "Clear answered");
  await item(/./).first().waitFor({ state: "detached" });
});

test("doubtful bookings are kept or cancelled, and a flood is looked at and cleared", async (t) => {
  const { book, staff, start, desk } = salon(t);
  const { key } = staff("create_key", { role: "customer", unverified_per_day: 3 });
  const { url } = await start("serve");
  const call = (input) =>
    fetch(url, {
      method: "POST",
      headers: { authorization: `Bearer ${key}`, "content-type": "application/json" },
      body: JSON.stringify({
        jsonrpc: "2.0",
        id: 1,
        method: "tools/call",
        params: { name: "create_booking", arguments: input },
      }),
    });
  book("haircut", "09:00", "ana", "Carla Dias", CARLA);
  book("haircut", "10:30", "ana", "Carla Dias", CARLA);
  for (const [n, time] of ["14:00", "15:00", "16:00", "17:00"].entries()) {
    const wish = { service: "manicure", date: TODAY, time, customer_name: `Guest ${n}`, customer_phone: CARLA };
    for (const customer_confirmed of [false, true]) await call({ ...wish, customer_confirmed });
  }

  const { page, dialog, card, item, said } = await desk();
  await item(/Guest 0/)
    .getByText("past its limit of 2")
    .waitFor();
  await press(item(/Guest 0/), "Keep");
  await press(item(/Guest 1/), "Cancel it");
  await card("Guest 1").waitFor({ state: "detached" });
  assert.deepEqual(
    staff("pending").doubtful.map(({ booking }) => booking.customer),
    ["Guest 2"],
  );

  await press(page, "See what they booked");
  await dialog.getByText(/^2 bookings, /).waitFor();
  await press(dialog, "Cancel them all");
  await said("Cancelled 2 bookings");
  const standing = staff("bookings").bookings.filter(({ status }) => status === "confirmed");
  assert.deepEqual(
    standing.map(({ customer }) => customer),
    ["Carla Dias", "Carla Dias"],
  );
});

test("a message shows the number to ring back, as well as the caller's own", async (t) => {
  const shop = salon(t);
  const call = await asVerifiedCaller(shop, CARLA);
  await call("leave_message", { customer_name: "Carla Dias", customer_phone: RUI, text: "Please ring my father" });
  const { item } = await shop.desk("?view=waiting");
  await item("left a message").getByText(`Ring back on ${RUI}`).waitFor();
  assert.deepEqual(await item("left a message").getByRole("link").allTextContents(), [CARLA, RUI]);
});
