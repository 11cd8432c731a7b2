// Standing appointments: moving one date or the rest, extending, and the card for one that is about to end.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, press, shoot } from "../support/browser.js";
import { assertAccessible, CARLA, dragCard, RUI, salon } from "../support/desk.js";

/** Carla has a haircut with Ana on Wednesdays at 14:00, from today. */
function standing(t, repeat) {
  const made = salon(t);
  const id = made.book("haircut", "14:00", "ana", "Carla Dias", CARLA, { repeat });
  const dates = () =>
    made
      .staff("customer", { customer_id: made.stored(id).customer_id })
      .upcoming.map(({ date, start }) => `${date.slice(5)} ${start}`);
  return { ...made, id, dates };
}

const undoButtons = (page) => page.getByRole("button", { name: "Undo" }).count();

test("dragging asks whether to move the later ones too, and says which stayed", async (t) => {
  const { book, dates, desk } = standing(t, { count: 4 });
  book("haircut", "16:00", "ana", "Rui Melo", RUI, { date: "2027-01-27" });
  const before = dates();
  const { page, dialog, card, said } = await desk();
  await dragCard(page, card("Carla"), "Ana Lima", 60);
  await dialog.getByText("Move this one, or all later ones too?").waitFor();
  assert.deepEqual(dates(), before);
  await press(dialog, "Only this one");
  await said("Wed 13 Jan at 15:00");
  assert.deepEqual(dates(), before.with(0, "01-13 15:00"));
  await press(page, "Undo");
  await card("14:00").waitFor();

  await dragCard(page, card("Carla"), "Ana Lima", 120);
  await press(dialog, "This and all later");
  await said("Wed 13 Jan at 16:00. 2 later ones moved, up to Wed 3 Feb.");
  await said("Wed 27 Jan was not moved. That time is taken.");
  assert.deepEqual(dates(), ["01-13 16:00", "01-20 16:00", "01-27 14:00", "02-03 16:00"]);
  assert.equal(await undoButtons(page), 0);
  await shoot(page, "series-moved");
});

test("a long series is moved to another day, on a phone, past a rule", async (t) => {
  const { dates, desk } = standing(t, { count: 40 });
  const { page, dialog, card, said } = await desk("", PHONE);
  await card("Carla").click();
  await press(dialog, "Move…");
  await dialog.getByLabel("Date").fill("");
  await press(dialog, "This and all later");
  await dialog.locator("input:invalid:focus").fill("2027-01-15");
  await dialog.getByLabel("Time").fill("19:30");
  await press(dialog, "This and all later");
  await dialog.getByRole("button", { name: "Move anyway" }).waitFor();
  await shoot(page, "series-move");
  await assertAccessible(page, "moving a series");
  await press(dialog, "Move anyway");
  await said(/Fri 15 Jan at 19:30\. \d+ later ones moved/);
  assert.ok(dates().every((date) => date.endsWith("19:30")));
  assert.deepEqual(dates().slice(0, 2), ["01-15 19:30", "01-22 19:30"]);
});

test("a booking shows its series and extends it, and Undo cancels only the new dates", async (t) => {
  const { book, dates, desk } = standing(t, { count: 3, every_weeks: 2 });
  book("haircut", "14:00", "ana", "Rui Melo", RUI, { date: "2027-03-10" });
  const before = dates();
  const { page, dialog, card, said } = await desk("", PHONE);
  await card("Carla").click();
  await dialog.getByText("Every 2 weeks, 3 dates in all, 3 to come. The last is Wed 10 Feb 2027.").waitFor();
  await shoot(page, "series-details");
  await assertAccessible(page, "a booking of a series");
  await press(dialog, "Extend…");
  await dialog.getByLabel("Dates to add").fill("3");
  assert.equal(await dialog.getByLabel("Weeks apart").inputValue(), "2");
  await shoot(page, "series-extend");
  await assertAccessible(page, "extending");
  await press(dialog, "Extend");
  await said("Carla Dias has 2 more dates, from Wed 24 Feb 2027 to Wed 24 Mar 2027");
  await said("Wed 10 Mar was not booked. That time is taken.");
  assert.deepEqual(dates(), [...before, "02-24 14:00", "03-24 14:00"]);
  await press(page, "Undo");
  await said("no longer booked on the 2 new dates. The others stay.");
  assert.deepEqual(dates(), before);
});

test("a series that ends soon waits to be extended or let go, and a link leads to its card", async (t) => {
  const { book, staff, dates, desk } = standing(t, { count: 2 });
  book("manicure", "16:00", "bia", "Rui Melo", RUI, { repeat: { count: 3 } });
  const ending = () => staff("pending").series_ending;
  const last = ending().find(({ customer }) => customer === "Rui Melo");
  const { page, dialog, item, said } = await desk(`?show=series-${last.id}`, PHONE);
  const rui = item("Rui Melo has a standing appointment that ends on Wed 27 Jan");
  await rui.and(page.locator(".asked")).waitFor();
  assert.equal(await page.locator("#count").textContent(), "2");
  await shoot(page, "series-waiting");
  await assertAccessible(page, "series that end");
  await press(rui, "Let it end");
  await rui.getByText("Rui Melo’s standing appointment ends on Wed 27 Jan.").waitFor();

  await press(item("Carla Dias"), "Extend…");
  await dialog.getByLabel("Weeks apart").waitFor();
  await press(dialog, "Extend");
  await said("Carla Dias has 4 more dates");
  await page.locator("#count", { hasText: "0" }).waitFor();
  assert.deepEqual([ending(), dates().length], [[], 6]);
});
