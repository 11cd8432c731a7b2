// Undo takes back only what its own press did.

import assert from "node:assert/strict";
import { test } from "node:test";
import { press } from "../support/browser.js";
import { CARLA, salon, TODAY } from "../support/desk.js";

const WEDNESDAYS = ["2027-01-13", "2027-01-20", "2027-01-27", "2027-02-03", "2027-02-10"];

/** Carla has the first `count` Wednesdays, and `prepare` changes that. The desk then books all five. */
async function extended(t, count, prepare = () => {}) {
  const made = salon(t);
  if (count) made.book("haircut", "15:00", "ana", "Carla Dias", CARLA, { repeat: { count } });
  prepare(made);
  const { page, dialog, said } = await made.desk();
  await press(page, "New booking");
  await dialog.getByLabel("Name").fill("Carla Dias");
  await dialog.getByLabel("Phone").fill(CARLA);
  await dialog.getByRole("combobox", { name: "With" }).selectOption("ana");
  await dialog.getByLabel("Time", { exact: true }).fill("15:00");
  await dialog.getByLabel("Times in all").fill("5");
  await press(dialog, "Book");
  await said("5 dates of 5");
  const dates = () => made.staff("bookings").bookings.flatMap((it) => (it.status === "confirmed" ? [it.date] : []));
  assert.deepEqual(dates(), WEDNESDAYS);
  return { page, said, dates, book: made.book };
}

test("Undo of a new standing appointment cancels all of it", async (t) => {
  const { page, said, dates } = await extended(t, 0);
  await press(page, "Undo");
  await said("is no longer booked");
  assert.deepEqual(dates(), []);
});

test("Undo of an extension leaves the dates that were booked before", async (t) => {
  const { page, said, dates } = await extended(t, 2);
  await said("of which 2 had been booked before");
  await press(page, "Undo");
  await said("no longer booked on the 3 new dates");
  assert.deepEqual(dates(), WEDNESDAYS.slice(0, 2));
});

test("Undo of a date that filled a gap leaves the old dates after it", async (t) => {
  const { page, said, dates } = await extended(t, 3, ({ staff }) =>
    staff("cancel", { booking_id: staff("bookings").bookings[1].id }),
  );
  await press(page, "Undo");
  await said("no longer booked on the 3 new dates");
  assert.deepEqual(dates(), [WEDNESDAYS[0], WEDNESDAYS[2]]);
});

test("there is no Undo when every date had been booked before", async (t) => {
  const { page } = await extended(t, 5);
  assert.equal(await page.getByRole("button", { name: "Undo" }).count(), 0);
});

test("Undo leaves a date that a colleague has added since", async (t) => {
  const { page, said, dates, book } = await extended(t, 0);
  book("haircut", "15:00", "ana", "Carla Dias", CARLA, { repeat: { count: 6 } });
  await press(page, "Undo");
  await said("is no longer booked");
  assert.deepEqual(dates(), ["2027-02-17"]);
});

test("there is no Undo for a block that was there before", async (t) => {
  const { staff, desk } = salon(t);
  staff("block", { staff: "ana", date: TODAY, start: "15:00", end: "16:00" });
  const { page, dialog } = await desk();
  await page
    .getByRole("button", { name: /^Block/ })
    .first()
    .click();
  await dialog.getByRole("combobox").selectOption("ana");
  await dialog.locator("[type=time]").first().fill("15:00");
  await dialog.locator("[type=time]").last().fill("16:00");
  await press(dialog, "Block");
  await dialog.getByText("That time is blocked already.").waitFor();
  assert.deepEqual([staff("blocks").blocks.length, await page.getByRole("button", { name: "Undo" }).count()], [1, 0]);
});
