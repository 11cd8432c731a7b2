// The Report and Log views.

import assert from "node:assert/strict";
import { test } from "node:test";
import { press } from "../support/browser.js";
import { CARLA, FRIDAY, salon } from "../support/desk.js";

test("the report has the takings and fullness of each day", async (t) => {
  const { book, staff, desk } = salon(t);
  for (const [date, paid] of [
    ["2027-01-05", 80],
    ["2027-01-06", 40],
    ["2026-12-09", 1250.5],
  ]) {
    staff("set_status", {
      booking_id: book("haircut", "10:00", "ana", "Carla Dias", CARLA, { date }),
      status: "completed",
      paid,
    });
  }
  const { page } = await desk("?view=report");
  await page.locator(".tiles").getByText("120.00 BRL").waitFor();
  const height = async (name) => (await page.getByRole("img", { name }).locator("i").boundingBox()).height;
  assert.equal(await height("Tue 5 Jan: 80.00 BRL"), 2 * (await height("Wed 6 Jan: 40.00 BRL")));
  const { bookedMinutes, openMinutes } = staff("report", { from: "2027-01-05", to: "2027-01-05" }).total;
  assert.ok((await height(`Tue 5 Jan: ${Math.round((100 * bookedMinutes) / openMinutes)}%`)) > 1);
  await press(page, "Last month");
  await page.getByRole("row", { name: "Ana Lima 1,250.50 BRL" }).waitFor();
});

test("a booking's history is in words, with links, and Verify says when it ran", async (t) => {
  const { colour, tool, staff, desk } = salon(t);
  const booking_id = colour("Carla Dias", CARLA);
  tool("reschedule_booking", { booking_id, customer_phone: CARLA, new_date: FRIDAY, new_time: "11:00" });
  for (const status of ["confirmed", "cancelled"]) staff("set_status", { booking_id, status, by: "Bia" });
  const { page, dialog } = await desk("?view=log");
  await page.getByRole("button", { name: booking_id }).first().click();
  await press(dialog, "History");
  await page.getByText("Changed the settings.").waitFor({ state: "detached" });
  await page.getByText("Confirmed.").waitFor();
  assert.deepEqual(await page.locator("td:nth-child(3)").allTextContents(), [
    "Cancelled Fri 15 Jan 2027 at 11:00.",
    "Confirmed.",
    "Moved from Fri 15 Jan 2027 at 10:00 to Fri 15 Jan 2027 at 11:00.",
    "Booked Coloração with Ana Lima for Fri 15 Jan 2027 at 10:00.",
  ]);
  await press(page, "Verify");
  await page.getByText("Wed 13 Jan at 12:00: The log is whole").waitFor();
});
