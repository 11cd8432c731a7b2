// What a front desk does all day.

import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:http";
import { test } from "node:test";
import { PHONE, press, shoot } from "../support/browser.js";
import { CARLA, FRIDAY, RUI, salon, TODAY, withAClass } from "../support/desk.js";

const MARKUP = "<img src=x onerror=alert(1)>";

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

test("a walk-in is seated by keyboard, shown as text, and moved, corrected and paid", async (t) => {
  const { staff, desk } = salon(t);
  const { page, dialog, card, said } = await desk();
  await page.getByRole("button", { name: "New booking" }).press("Enter");
  await page.keyboard.type(MARKUP);
  await page.keyboard.press("Enter");
  await dialog.getByText("within the opening hours").waitFor();
  await dialog.getByRole("button", { name: "Book anyway" }).press("Enter");
  await said(`${MARKUP} is booked`);

  await card(MARKUP).press("Enter");
  await press(dialog, "Move…");
  await dialog.getByLabel("Time", { exact: true }).fill("14:00");
  await dialog.getByRole("combobox", { name: "Service" }).selectOption("manicure");
  await press(dialog, "Move");
  await said("is moved to Manicure with Bia Rocha, Wed 13 Jan at 14:00");
  assert.equal(await page.locator("main img").count(), 0);

  await card(MARKUP).click();
  await press(dialog, "Edit…");
  await dialog.getByLabel("Name").fill("Carla Dias");
  await dialog.getByLabel("Phone").fill("123");
  await dialog.getByLabel("Notes").fill("No perfume");
  await press(dialog, "Save");
  assert.doesNotMatch(await dialog.getByRole("alert").textContent(), /_/);
  await dialog.getByLabel("Phone").fill("11 95555-0100");
  await press(dialog, "Save");
  await card("Carla Dias").click();
  await press(dialog, "Paid…");
  await dialog.getByLabel("Price").fill("45,5");
  assert.equal(await dialog.getByLabel("Received").inputValue(), "45,5");
  await dialog.getByLabel("Received").fill("1,250");
  await press(dialog, "Mark paid");
  assert.doesNotMatch(await dialog.getByRole("alert").textContent(), /"paid"/);
  await dialog.getByLabel("Received").fill("R$ 65,50");
  await press(dialog, "Mark paid");
  await card("paid 65.50 BRL").waitFor();
  const [{ customer, phone, start, service, price, paid, notes }] = staff("bookings").bookings;
  assert.deepEqual(
    [customer, phone, start, service, price, paid, notes],
    ["Carla Dias", CARLA, "14:00", "Manicure", "45.50 BRL", "65.50 BRL", "No perfume"],
  );
});

test("a time is found and booked for a known customer, and so is an alternative to one that has gone", async (t) => {
  const { book, staff, desk } = salon(t);
  book("haircut", "09:00", "ana", "Carla Dias", CARLA);
  staff("set_customer", { customer_name: "Carla Dias", customer_phone: CARLA, note: "Allergic to PPD" });
  const { page, dialog, said } = await desk();
  await press(page, "Find a time");
  await dialog.getByLabel("Fri").check();
  await dialog.getByLabel("Not before").fill("17:00");
  await dialog
    .getByRole("button", { name: /^Fri 15 Jan 1\d:\d\d · .* 60 min · \d0.00 BRL/ })
    .first()
    .waitFor();
  const bias = dialog.getByRole("group", { name: "Bia Rocha · 60 min · 70.00 BRL" });
  assert.equal(
    (await bias.getByRole("button").allTextContents()).join(),
    "17:00,17:15,17:30,17:45,18:00,18:15,18:30,18:45,19:00",
  );
  await press(bias, "18:00 with Bia Rocha");
  await dialog.getByLabel("Name").fill("dias ca");
  await dialog.getByRole("button", { name: `Carla Dias, ${CARLA}` }).waitFor();
  for (const key of ["Enter", "Enter"]) await page.keyboard.press(key);
  await dialog.getByText("Allergic to PPD").waitFor();

  await press(dialog, "Find a time…");
  await dialog.getByText("All free times, Fri 15 Jan").waitFor();
  await page.keyboard.press("Escape");

  book("haircut", "18:00", "bia", "Rui Melo", RUI, { date: FRIDAY });
  await press(dialog, "Book");
  const other = dialog.locator(".outcome").getByRole("button").first();
  const [time] = (await other.textContent()).match(/\d\d:\d\d/);
  await other.click();
  await press(dialog, "Book");
  await said("Carla Dias is booked");
  const hers = staff("bookings", { customer_phone: CARLA }).bookings.map((it) => `${it.date} ${it.start}`);
  assert.deepEqual(hers.sort(), [`${TODAY} 09:00`, `${FRIDAY} ${time}`]);
});

test("a record has the next visit first, and its note and bar are set and undone", async (t) => {
  const { book, staff, desk } = salon(t);
  for (const date of ["2026-12-02", "2027-02-03", FRIDAY])
    book("haircut", "10:00", "ana", "Júlia Araújo", CARLA, { date });
  const { page, dialog, said } = await desk("?view=customers");
  await page.getByLabel("Name, number or booking").pressSequentially("0100");
  await press(page, "Júlia Araújo");
  await dialog.getByText("1 visit, 0 no-shows").waitFor();
  assert.deepEqual(await dialog.locator("li > button").allTextContents(), [
    "Fri 15 Jan 2027 at 10:00",
    "Wed 3 Feb 2027 at 10:00",
    "Wed 2 Dec 2026 at 10:00",
  ]);
  await press(dialog, "Note and barring…");
  await dialog.getByLabel("Note").fill("Owes for December");
  await dialog.getByLabel("Barred").check();
  await press(dialog, "Save");
  await dialog.locator(".notice", { hasText: "Owes for December" }).waitFor();
  const isBarred = () => staff("customers", { query: "julia" }).customers[0].barred;
  assert.equal(isBarred(), true);
  await press(dialog, "Undo");
  await said("no longer barred");
  assert.equal(isBarred(), false);
});

test("a card is dragged to another person and day, through a refresh, and the address keeps the view", async (t) => {
  const { book, staff, stored, tool, desk } = salon(t);
  const id = book("haircut", "14:00", "ana", "Carla Dias", CARLA);
  staff("edit", { booking_id: id, minutes: 90 });
  const { page, dialog, card, said, tick } = await desk();
  const place = () => ["date", "start", "staff_id"].map((it) => stored(id)[it]).join(" ");
  async function drag(column, minutes, meanwhile = () => {}) {
    const [from, to] = [
      await card("Carla").boundingBox(),
      await page.getByRole("group", { name: column }).boundingBox(),
    ];
    await page.mouse.move(from.x + 30, from.y + 30);
    await page.mouse.down();
    await page.mouse.move(to.x + 30, from.y + 30 + minutes * 1.5, { steps: 4 });
    await meanwhile();
    await page.mouse.up();
  }
  await drag("Bia Rocha", 60, async () => {
    book("haircut", "16:30", "ana", "Rui Melo");
    await tick();
    await card("Rui").waitFor();
  });
  await said(/Carla Dias is moved.*60 minutes/);
  assert.equal(place(), `${TODAY} 15:00 bia`);
  await press(page, "Undo");
  await said("for 90 minutes");
  await card("14:00").waitFor();
  assert.equal(place(), `${TODAY} 14:00 ana`);
  await drag("Bia Rocha", 30, () => page.keyboard.press("Escape"));
  await drag("Ana Lima", -60);
  await dialog.getByRole("button", { name: "Move anyway" }).waitFor();
  await press(dialog, "Close");
  assert.equal(place(), `${TODAY} 14:00 ana`);

  const late = { booking_id: id, customer_phone: CARLA };
  tool("cancel_booking", late);
  await tick();
  await card("request").waitFor();
  await drag("Ana Lima", 30);
  await dialog.getByText("This ends the request that waits.").waitFor();
  await press(dialog, "Close");
  tool("reschedule_booking", { ...late, new_date: TODAY, new_time: "14:00" });
  await tick();
  await card("request").waitFor({ state: "detached" });

  await press(page, "Week");
  await page.getByRole("group", { name: "Sun 17 Jan" }).waitFor();
  await drag("Thu 14 Jan", 0);
  await said("Thu 14 Jan at 14:00");
  await press(page, "Next week");
  await page.getByLabel("Whose diary").selectOption("bia");
  await page.reload();
  await page.getByText("The week of Monday 18 January").waitFor();
  assert.equal(await page.getByLabel("Whose diary").inputValue(), "bia");
  await page.goBack();
  await page.goBack();
  await page.getByRole("group", { name: "Thu 14 Jan" }).getByText("Carla Dias").waitFor();
});

test("a finger scrolls the calendar, unless it holds a card first", async (t) => {
  const { book, stored, desk } = salon(t);
  const id = book("haircut", "14:00", "ana", "Carla Dias");
  const { page, card, said } = await desk("", PHONE, { hasTouch: true, isMobile: true });
  const browser = await page.context().newCDPSession(page);
  async function slide(pixels, meanwhile) {
    const { x, y } = await card("Carla").boundingBox();
    const touch = (type, ...down) =>
      browser.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: down.map((by) => ({ x: x + 40, y: y + 20 + by })),
      });
    await touch("touchStart", 0);
    await meanwhile?.();
    for (const part of [0.3, 0.6, 1]) await touch("touchMove", pixels * part);
    await touch("touchEnd");
  }
  await slide(45, () => page.locator(".ghost").waitFor());
  await said("at 14:30");
  const top = await page.locator("#day").evaluate((it) => it.scrollTop);
  await slide(90);
  await page.waitForFunction((top) => document.getElementById("day").scrollTop < top, top);
  assert.equal(stored(id).revision, 2);
});

test("time is blocked over a booking, which is named and waits, and is freed again", async (t) => {
  const { book, staff, desk } = salon(t);
  book("haircut", "15:00", "ana", "Carla Dias", CARLA);
  const { page, dialog, card, item, said } = await desk();
  await press(page, "Block time");
  await dialog.getByLabel("Who").selectOption("Everyone");
  await dialog.getByLabel("From").fill("15:00");
  await dialog.getByLabel("To (optional)").fill("16:00");
  await dialog.getByLabel("Reason").fill("<b>Painters</b>");
  await press(dialog, "Block");
  await said("Carla Dias is booked on Wed 13 Jan at 15:00");
  await press(item(/no longer works/), "Keep");
  await page.getByText("Nothing is waiting.").waitFor();
  await page.getByRole("button", { name: "<b>Painters</b>" }).first().click();
  await dialog.getByRole("button", { name: "Carla Dias" }).waitFor();
  await press(dialog, "Unblock");
  await page.locator(".block").first().waitFor({ state: "detached" });
  assert.deepEqual([staff("blocks").blocks, await card("Carla").count()], [[], 1]);
});

test("a class has its list, and is covered and called off", async (t) => {
  const { book, edit, staff, desk } = salon(t);
  edit(withAClass);
  staff("set_status", { booking_id: book("plaits", "16:30", "ana", "Zé Neto"), payment_status: "captured" });
  for (let n = 0; n < 8; n++) book("plaits", "14:00", "ana", `Guest ${n}`);
  const { page, dialog, card, said } = await desk();
  assert.equal(await page.locator(".card").count(), 2, "a class off the timetable is one card too");
  await card("1 of 8 seats").click();
  await press(dialog, "Add someone");
  await dialog.getByLabel("Name").fill("Érica Melo");
  await press(dialog, "Book");
  await dialog.getByText("2 of 8 seats").waitFor();
  assert.match((await dialog.locator("li").allTextContents()).join("|"), /^Érica Melo.*not paid\|Zé Neto.* paid$/);
  await press(dialog, "Cover…");
  await press(dialog, "Cover it");
  await dialog.getByText("With Bia Rocha. 2 of 8 seats").waitFor();
  await press(dialog, "Call off…");
  await press(dialog, "Call it off");
  await said("2 seats cancelled");
  const pupils = staff("bookings").bookings.filter(({ start }) => start === "16:30");
  assert.deepEqual(
    pupils.map((it) => `${it.staff_id} ${it.status}`),
    ["bia cancelled", "bia cancelled"],
  );
});

test("a standing visit of two services is booked round a clash, drawn in its parts, and cancelled", async (t) => {
  const { book, staff, desk } = salon(t);
  book("manicure", "15:30", "bia", "In the way", null, { date: "2027-01-20" });
  const { page, dialog, card, said } = await desk();
  await press(page, "New booking");
  await dialog.getByLabel("Name").fill("Lia Prado");
  await dialog.getByRole("combobox", { name: "Service" }).selectOption("colour");
  await dialog.getByLabel("Time", { exact: true }).fill("13:30");
  await dialog.getByLabel("Times in all").fill("4");
  await press(dialog, "Add a service");
  await dialog.getByLabel("And then").selectOption("manicure");
  await press(dialog, "Book");
  await said("Wed 20 Jan was not booked");
  await page.getByText("Processing").waitFor();
  assert.equal(await card("Lia Prado").count(), 3, "before the gap, after it, and with Bia");

  await card("Manicure").click();
  await dialog.getByText("Wash basin").waitFor();
  await press(dialog, "Cancel…");
  await dialog.getByLabel("And all later ones").check();
  await press(dialog, "Cancel it");
  await said("with 2 later ones");
  const lias = staff("bookings").bookings.filter(({ customer }) => customer === "Lia Prado");
  assert.deepEqual(
    lias.map(({ status }) => status),
    ["cancelled", "cancelled", "cancelled"],
  );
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

test("no other page or user can act through the desk", async (t) => {
  const url = new URL((await salon(t).start("desk")).url);
  const token = { "x-page-token": url.hash.slice(1) };
  async function send(headers, action = "day") {
    const options = { method: "POST", headers: { "content-type": "application/json", ...headers } };
    const [response] = await once(request(new URL("/staff", url), options).end(JSON.stringify({ action })), "response");
    const body = (await response.toArray()).join("");
    return response.statusCode === 200 ? (JSON.parse(body).error ?? "ok") : response.statusCode;
  }
  assert.equal(await send(token), "ok");
  assert.equal(await send({}), 401);
  assert.equal(await send({ "x-page-token": "guess" }), 401);
  assert.equal(await send({ ...token, origin: "http://127.0.0.1:1" }), 403);
  assert.equal(await send({ ...token, host: `rebound.example:${url.port}` }), 403);
  assert.equal(await send(token, "keys"), "bad_input");
  assert.equal((await fetch(new URL("/tamper", url), { method: "POST", headers: token })).status, 404);
});
