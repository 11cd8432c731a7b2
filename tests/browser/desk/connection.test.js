// The desk when the server is slow, loses a reply or is gone.

import assert from "node:assert/strict";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { press } from "../support/browser.js";
import { CARLA, FRIDAY, hold, intercept, RUI, salon } from "../support/desk.js";

/** Gives the way to lock the database for longer than one call works, so that the server answers with a cursor. */
function slowCalls(page, dialog, folder) {
  const underWay = new Set();
  page.on("request", (it) => underWay.add(it));
  for (const end of ["requestfinished", "requestfailed"]) page.on(end, (it) => underWay.delete(it));
  return async (act) => {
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
  };
}

test("104 weeks are all booked and cancelled, and a break in the middle says how far it got", async (t) => {
  const { edit, folder, run, desk } = salon(t);
  edit(({ staff }) => ({ closed: [], staff: staff.map((it) => ({ ...it, time_off: [] })) }));
  const { page, dialog, card, said } = await desk();
  const count = (status) =>
    JSON.parse(run(["--json", "bookings"])).bookings.filter((it) => it.status === status).length;
  const slowly = slowCalls(page, dialog, folder);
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

test("a change of number that is cut off waits, and is finished with one press", async (t) => {
  const { book, customer, folder, record, staff, desk } = salon(t);
  book("haircut", "14:00", "ana", "Carla Dias", CARLA, { repeat: { count: 30 } });
  const id = customer("Carla Dias", CARLA);
  const { page, dialog, item, openRecord } = await desk("?view=customers");
  const slowly = slowCalls(page, dialog, folder);
  await openRecord("Carla Dias", "Edit…");
  await dialog.getByLabel("Phone (optional)").fill(RUI);
  await intercept(page, "set_customer", (route, { cursor }) => (cursor ? route.abort() : route.fallback()));
  await slowly(() => press(dialog, "Save"));
  assert.match(await dialog.getByRole("alert").textContent(), /^The record is saved.* No answer came/);
  await press(dialog, "Back");
  await dialog.getByRole("button", { name: "Finish it" }).waitFor();
  await press(dialog, "Close");
  await page.getByRole("button", { name: "Waiting 1" }).click();
  await press(item("Carla Dias has a merge or a change of number that was interrupted"), "Finish it");
  await page.getByText("All of Carla Dias’s bookings are now with their record.").waitFor();
  assert.deepEqual(staff("pending").unfinished_customers, []);
  assert.deepEqual([...new Set(record(id).upcoming.map(({ phone }) => phone))], [RUI]);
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
