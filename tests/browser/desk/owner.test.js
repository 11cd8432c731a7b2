// The owner's views: the report, the settings and the log.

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

test("settings show mistakes and conflicts before they are saved, and an old file does not undo them", async (t) => {
  const { book, run, staff, desk } = salon(t);
  book("haircut", "10:00", "ana", "Carla Dias", CARLA, { date: FRIDAY });
  const before = staff("config").config;
  const { page, dialog, said } = await desk("?view=settings");
  await page.getByLabel("Monday").fill("9-5ish");
  await press(page, "Review and save…");
  await dialog.getByText(/^Hours, Monday: /).waitFor();
  await press(dialog, "Close");
  await page.getByLabel("Monday").fill("10:00-12:00, 13:00-17:00");
  await press(page, "Add dates");
  await page.getByLabel("From").last().fill("2027-05-01");

  await page.getByLabel("To (optional)").last().pressSequentially("0431");
  await press(page, "Services");
  await page.locator("input:invalid:focus").fill("2027-05-02");
  await press(page, "Add a date");
  await page.getByLabel("On", { exact: true }).last().fill("2027-12-31");
  await page.getByLabel("Hours", { exact: true }).last().fill("09:00-12:00");

  await press(page, "Services");
  await page.getByLabel("A new service’s name").fill("Escova rápida");
  await press(page, "Add");
  const added = page.locator("details[open]");
  await added.getByLabel("Price").fill("65,50");
  await added.getByLabel("Bia Rocha").check();
  await press(page, "Facts");
  await page.getByLabel("Address").fill("Rua Nova 1");
  await press(page, "Staff");
  await page.locator("summary", { hasText: "Bia Rocha" }).click();
  for (const isTicked of [true, false]) await added.getByLabel("Works whenever").setChecked(isTicked);
  for (const name of ["Bia Rocha", "Ana Lima"]) await page.locator("summary", { hasText: name }).click();
  await press(added, "Add dates");
  await added.getByLabel("From").last().fill(FRIDAY);
  await press(page, "Review and save…");
  await dialog.getByText("1 booking would no longer fit").waitFor();
  await dialog.getByRole("link", { name: CARLA }).waitFor();
  for (const change of ["Hours, Monday: none → 10:00-12:00, 13:00-17:00", "Services, Escova rápida: added"])
    await dialog.getByText(change).waitFor();
  assert.deepEqual(staff("config").config, before);
  await press(dialog, "Save");
  await said("The settings are saved.");

  const [ana, bia] = before.staff;
  assert.deepEqual(staff("config").config, {
    ...before,
    address: "Rua Nova 1",
    closed: [...before.closed, "2027-05-01..2027-05-02"],
    special_hours: { ...before.special_hours, "2027-12-31": ["09:00-12:00"] },
    hours: { ...before.hours, mon: ["10:00-12:00", "13:00-17:00"] },
    services: [...before.services, { id: "escova-rapida", name: "Escova rápida", minutes: 60, price: "65.50" }],
    staff: [
      { ...ana, time_off: [...ana.time_off, FRIDAY] },
      { ...bia, services: [...bia.services, "escova-rapida"] },
    ],
  });

  await press(page, "Facts");
  await page.getByLabel("Phone").fill("3555-0199");
  await press(page, "Review and save…");
  await dialog.getByText(/No booking is affected|would no longer fit/).waitFor();
  const file = ["apply", "infra/cli/samples/salon.toml"];
  assert.throws(() => run(file), /address, closed.2027-05-01.*--overwrite/s);
  run([...file, "--overwrite"]);
  await press(dialog, "Save");
  await dialog.getByRole("alert").first().waitFor();
  assert.deepEqual(staff("config").config, before);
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
