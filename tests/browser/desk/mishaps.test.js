// The desk under slips of the hand, and under changes that are made elsewhere.

import assert from "node:assert/strict";
import { test } from "node:test";
import { press } from "../support/browser.js";
import { CARLA, FRIDAY, RUI, salon, TODAY } from "../support/desk.js";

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
  await press(dialog, "Payment…");
  await dialog.getByLabel("Received").fill("200");
  await isRefused(dialog, "Cash", "12:00", "13:00");

  // An open dialog follows the diary, and keeps what is being typed.
  await dialog.getByLabel("Received").press("End");
  agentMoves("14:00");
  await tick();
  await dialog.getByText(/has just been changed.*14:00/).waitFor();
  await page.keyboard.type(",50");
  await press(dialog, "Cash");
  await dialog.getByText("nothing was done").waitFor();
  await press(dialog, "Cash");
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
  await press(dialog, "Edit…");
  await dialog.getByLabel("Note").fill("Likes tea");
  staff("set_customer", { ...carla, note: "Allergic to PPD" });
  await press(dialog, "Save");
  await dialog.getByText("changed the note to “Allergic to PPD”").waitFor();
  assert.equal(staff("customer", carla).note, "Allergic to PPD");
  await press(dialog, "Save");
  await press(dialog, "Undo");
  await dialog.locator(".notice", { hasText: /^Note: Allergic to PPD$/ }).waitFor();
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
