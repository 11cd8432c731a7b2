// The desk under slips of the hand, changes made elsewhere, and a server that is slow or gone.

import assert from "node:assert/strict";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { press } from "../support/browser.js";
import { CARLA, FRIDAY, hold, intercept, RUI, salon, TODAY } from "../support/desk.js";

const focused = (page) => page.evaluate(() => document.activeElement.title);

test("a second click decides nothing more, nothing moves under the pointer, and a slip is undone", async (t) => {
  const { book, tool, staff, stored, desk } = salon(t);
  const started = book("haircut", "11:30", "bia", "Lia Prado");
  const ids = [
    ["14:00", "Carla Dias", CARLA],
    ["16:00", "Rui Melo", RUI],
  ].map(([time, name, customer_phone]) => {
    const booking_id = book("haircut", time, "ana", name, customer_phone);
    tool("cancel_booking", { booking_id, customer_phone });
    return booking_id;
  });
  const { page, dialog, card, item, said } = await desk();
  const { x, y } = await item(/Carla/).getByRole("button", { name: "Approve" }).boundingBox();
  await page.mouse.dblclick(x + 20, y + 20);
  await item(/Carla/).getByText("Approved: Carla Dias is cancelled.").waitFor();
  await card("Carla").waitFor({ state: "detached" });
  await page.mouse.click(x + 20, y + 20);
  await press(item(/Carla/), "Undo");
  await card("Carla").waitFor();
  assert.deepEqual(
    [stored(ids[0]).status, staff("pending").requests.map((it) => it.booking.id)],
    ["confirmed", [ids[1]]],
  );

  // The second click is aimed at where the first one brought No-show.
  await card("Lia").click();
  const noShow = dialog.getByRole("button", { name: "No-show" });
  await noShow.hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await noShow.click();
  await said("Lia Prado, Wed 13 Jan at 11:30, is marked a no-show.");
  assert.equal(stored(started).revision, 2);
  await press(page, "Undo");
  await said("is confirmed");
  assert.equal(stored(started).status, "confirmed");
});

test("a booking that an agent has moved is not confirmed, moved or paid unseen", async (t) => {
  const { colour, tool, stored, desk } = salon(t);
  const booking_id = colour("Carla Dias", CARLA);
  const { page, dialog, item, said, tick } = await desk();
  const agentMoves = (new_time) =>
    tool("reschedule_booking", { booking_id, customer_phone: CARLA, new_date: FRIDAY, new_time });
  async function isRefused(scope, label, from, to) {
    agentMoves(to);
    const before = stored(booking_id);
    await press(scope, label);
    await scope
      .getByRole("alert")
      .getByText(new RegExp(`nothing was done. It was .*${from}.* It is now .*${to}`))
      .waitFor();
    assert.deepEqual(stored(booking_id), before);
  }
  await isRefused(item(/Carla/), "Confirm", "10:00", "11:00");

  await press(page, "Customers");
  await page.getByLabel("Name, number or booking").fill("carla");
  await press(page, "Carla Dias");
  await dialog.getByRole("button", { name: /15 Jan/ }).click();
  await press(dialog, "Move…");
  await dialog.getByLabel("Time", { exact: true }).fill("16:00");
  await isRefused(dialog, "Move", "11:00", "12:00");
  await press(dialog, "Back");
  await press(dialog, "Paid…");
  await dialog.getByLabel("Received").fill("200");
  await isRefused(dialog, "Mark paid", "12:00", "13:00");

  // An open dialog follows the diary, and keeps what is being typed.
  await dialog.getByLabel("Received").press("End");
  agentMoves("14:00");
  await tick();
  await dialog.getByText(/has just been changed.*14:00/).waitFor();
  await page.keyboard.type(",50");
  await press(dialog, "Mark paid");
  await dialog.getByText("nothing was done").waitFor();
  await press(dialog, "Mark paid");
  await said("14:00: paid 200.50 BRL");
});

test("a colleague's note is not written over unseen, and Undo brings it back but undoes nothing later", async (t) => {
  const { book, staff, stored, tool, desk } = salon(t);
  const booking_id = book("haircut", "14:00", "ana", "Carla Dias", CARLA);
  const carla = { customer_name: "Carla Dias", customer_phone: CARLA };
  const { dialog, card, item, said, tick } = await desk();
  await card("Carla").click();
  staff("edit", { booking_id, notes: "Running late" });
  await tick();
  await dialog.getByText("has just been changed").waitFor();
  await press(dialog, "Edit…");
  assert.equal(await dialog.getByLabel("Notes").inputValue(), "Running late");
  await press(dialog, "Back");

  await press(dialog, "Carla Dias");
  await press(dialog, "Note and barring…");
  await dialog.getByLabel("Note").fill("Likes tea");
  staff("set_customer", { ...carla, note: "Allergic to PPD" });
  await press(dialog, "Save");
  await dialog.getByText("changed the note to “Allergic to PPD”").waitFor();
  assert.equal(staff("customer", carla).note, "Allergic to PPD");
  await press(dialog, "Save");
  await press(dialog, "Undo");
  await dialog.locator(".notice", { hasText: /^Allergic to PPD$/ }).waitFor();
  await press(dialog, "Close");

  tool("reschedule_booking", { booking_id, customer_phone: CARLA, new_date: TODAY, new_time: "16:00" });
  await tick();
  await press(item(/Carla/), "Approve");
  await card("16:00").click();
  await press(dialog, "Move…");
  await dialog.getByLabel("With").selectOption("bia");
  await press(dialog, "Move");
  await said("with Bia Rocha");
  await press(item(/Carla/), "Undo");
  await item(/Carla/).getByText("nothing was done").waitFor();
  assert.deepEqual([stored(booking_id).start, stored(booking_id).staff_id], ["16:00", "bia"]);
});

test("the desk that loses a race is told what the other decided", async (t) => {
  const { book, tool, staff, desk } = salon(t);
  const { request } = tool("cancel_booking", {
    booking_id: book("haircut", "14:00", "ana", "Carla Dias", CARLA),
    customer_phone: CARLA,
  });
  const { item } = await desk();
  staff("reject", { request_id: request, by: "Bia" });
  await press(item(/Carla/), "Approve");
  await item(/Carla/)
    .getByText(/Bia.*Rejected the request to cancel/)
    .waitFor();
});

test("a day off, a block, closed hours and last year are asked about first", async (t) => {
  const { staff, desk } = salon(t);
  staff("block", { staff: "ana", date: FRIDAY, start: "10:00", end: "12:00" });
  const { page, dialog, card, said } = await desk();
  async function tryEach(verb) {
    for (const [date, time] of [
      ["2027-03-02", "10:00"],
      [FRIDAY, "10:30"],
      ["2026-01-14", "10:00"],
      [TODAY, verb === "Book" ? "19:00" : "20:00"],
    ]) {
      await dialog.getByLabel("Date").fill(date);
      await dialog.getByLabel("Time", { exact: true }).fill(time);
      const anyway = dialog.getByRole("button", { name: `${verb} anyway` });
      await anyway.waitFor({ state: "detached" });
      await press(dialog, verb);
      await anyway.waitFor();
    }
    const before = staff("bookings", { from: "2026-01-01" }).bookings.map(({ start }) => start);
    await press(dialog, `${verb} anyway`);
    return before;
  }
  await press(page, "New booking");
  await dialog.getByLabel("Name").fill("Carla Dias");
  await dialog.getByLabel("With").selectOption("ana");
  assert.deepEqual(await tryEach("Book"), []);
  await card("Carla").click();
  await press(dialog, "Move…");
  assert.deepEqual(await tryEach("Move"), ["19:00"]);
  await said("at 20:00");
});

test("104 weeks are all booked and cancelled, and a break in the middle says how far it got", async (t) => {
  const { edit, folder, run, desk } = salon(t);
  edit(({ staff }) => ({ closed: [], staff: staff.map((it) => ({ ...it, time_off: [] })) }));
  const { page, dialog, card, said } = await desk();
  const count = (status) =>
    JSON.parse(run(["--json", "bookings"])).bookings.filter((it) => it.status === status).length;
  const underWay = new Set();
  page.on("request", (it) => underWay.add(it));
  for (const end of ["requestfinished", "requestfailed"]) page.on(end, (it) => underWay.delete(it));
  /** Locks the database for longer than one call works, so that the server answers with a cursor. */
  async function slowly(act) {
    // An earlier request would take the wait, and the call would not begin until it was over.
    await page.clock.runFor(1000);
    do await setTimeout(300);
    while (underWay.size);
    const database = new DatabaseSync(join(folder, "slotkeeper.db"));
    database.exec("PRAGMA busy_timeout = 5000; BEGIN IMMEDIATE");
    await act();
    await dialog.getByText("slow to answer. Still saving…").waitFor();
    await setTimeout(6500);
    database.close();
  }
  await press(page, "New booking");
  await dialog.getByLabel("Name").fill("Carla Dias");
  await dialog.getByLabel("Time", { exact: true }).fill("14:00");
  await dialog.getByLabel("Times in all").fill("104");
  const mend = await intercept(page, "book", (route, { cursor }) => (cursor ? route.abort() : route.fallback()));
  await slowly(() => press(dialog, "Book"));
  const [, some] = (await dialog.getByRole("alert").textContent()).match(/^(\d+) of 104 are booked. No answer came/);
  assert.equal(count("confirmed"), Number(some));
  await mend();
  await press(dialog, "Try again");
  await said("104 dates of 104");
  assert.equal(count("confirmed"), 104);

  await card("Carla").click();
  await press(dialog, "Cancel…");
  await dialog.getByLabel("And all later ones").check();
  const { arrived, release } = await hold(page, "cancel", ({ cursor }) => cursor);
  await slowly(() => press(dialog, "Cancel it"));
  await arrived;
  await dialog.getByText(/slow to answer. Still saving… This one and \d+ later ones are cancelled/).waitFor();
  release();
  await said("with 103 later ones");
  assert.equal(count("cancelled"), 104);
});

test("a lost reply is no failure, a refusal outlives its dialog, and a hung or dead server is said to be", async (t) => {
  const { book, staff, desk } = salon(t);
  const { page, dialog, server, said, tick } = await desk();
  async function seat(name, time) {
    await press(page, "New booking");
    await dialog.getByLabel("Name").fill(name);
    await dialog.getByLabel("With").selectOption("ana");
    await dialog.getByLabel("Time", { exact: true }).fill(time);
    await press(dialog, "Book");
  }
  let sent = 0;
  await intercept(page, "book", (route) => (sent++ ? route.fallback() : route.fetch().then(() => route.abort())));
  await seat("Carla Dias", "14:00");
  await said("Carla Dias is booked");
  assert.deepEqual([sent, staff("bookings").bookings.length], [2, 1]);

  const mend = await intercept(page, "book", (route) => route.fetch().then(() => route.abort()));
  await seat("Zé Neto", "09:00");
  await dialog.getByText("No answer came").waitFor();
  await mend();
  await dialog.getByLabel("With").selectOption("bia");
  await press(dialog, "Book");
  await dialog.getByText("An earlier try had gone through").waitFor();
  await press(dialog, "Close");
  assert.equal(staff("bookings").bookings.length, 2);

  const booking = await hold(page, "book");
  await seat("Rui Melo", "16:00");
  await press(dialog, "Close");
  book("haircut", "16:00", "ana", "Lia Prado");
  booking.release();
  await said(/Booking Rui Melo: not done. .*taken. Ana Lima is busy with (a booking|Lia Prado)/);
  await press(page, "Open");
  assert.equal(await dialog.getByLabel("Name").inputValue(), "Rui Melo");
  await press(dialog, "Close");

  const look = await hold(page, "latest");
  await tick();
  await look.arrived;
  await tick();
  await said("slow to answer. What is shown may be out of date.");
  look.release();
  await page.getByText("slow to answer").waitFor({ state: "detached" });
  await server.stop();
  await press(page, "Next day");
  await said("is not answering");
});

test("a slow answer about one customer or day never stands for the next", async (t) => {
  const { book, desk } = salon(t);
  book("haircut", "14:00", "ana", "Carla Dias", CARLA, { date: "2027-01-14" });
  book("haircut", "16:00", "ana", "Rui Melo", RUI, { date: FRIDAY });
  const { page } = await desk();
  async function overtake(action, isFirst, first, second) {
    const { arrived, release } = await hold(page, action, isFirst);
    await first();
    await arrived;
    await second();
    await page.getByText("Rui Melo").waitFor();
    const late = page.waitForEvent("requestfinished", (it) => isFirst(it.postDataJSON() ?? {}));
    release();
    await late;
    await page.clock.runFor(100);
    assert.deepEqual([await page.getByText("Rui Melo").count(), await page.getByText("Carla Dias").count()], [1, 0]);
  }
  const next = () => press(page, "Next day");
  await overtake("day", ({ date }) => date === "2027-01-14", next, next);
  await press(page, "Customers");
  const type = (text) => () => page.getByLabel("Name, number or booking").fill(text);
  await overtake("customers", ({ query }) => query === CARLA, type(CARLA), type(RUI));
});

test("the focus outlasts a refresh, a dialog and a move, skips columns, and is never under the headings", async (t) => {
  const { book, desk } = salon(t);
  for (const time of ["09:00", "10:30", "16:30"]) book("haircut", time, "ana", `Carla ${time}`);
  book("manicure", "16:00", "bia", "Rui Melo");
  const { page, dialog, card, said, tick } = await desk("", { width: 1280, height: 600 });
  await card("Carla 09:00").focus();
  await page.keyboard.press("Tab");
  assert.match(await focused(page), /^Rui Melo/);
  for (const key of ["ArrowLeft", "ArrowUp", "ArrowUp"]) await page.keyboard.press(key);
  book("manicure", "14:00", "bia", "Lia Prado");
  await tick();
  await card("Lia").waitFor();
  assert.match(await focused(page), /^Carla 09:00/);
  const [heading, shown] = [
    await page.locator(".column > .name").first().boundingBox(),
    await card("Carla 09:00").boundingBox(),
  ];
  assert.ok(shown.y >= heading.y + heading.height - 1);

  await page.keyboard.press("Enter");
  await page.keyboard.press("Escape");
  await dialog.waitFor({ state: "hidden" });
  assert.match(await focused(page), /^Carla 09:00/);
  await page.keyboard.press("Enter");
  await press(dialog, "Move…");
  await dialog.getByLabel("With").selectOption("bia");
  await dialog.getByLabel("Time", { exact: true }).fill("17:00");
  await page.keyboard.press("Enter");
  await said("is moved");
  await page.getByRole("group", { name: "Bia Rocha" }).getByText("Carla").waitFor();
  assert.match(await focused(page), /^Carla 09:00, 17:00/);
});
