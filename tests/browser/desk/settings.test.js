// Editing the settings: the review lists every change and conflict, and a box that is pressed twice loses nothing.

import assert from "node:assert/strict";
import { test } from "node:test";
import { press, shoot } from "../support/browser.js";
import { CARLA, FRIDAY, salon } from "../support/desk.js";
import { openSettings } from "../support/settings.js";

function settings(t, edit) {
  const made = salon(t);
  if (edit) made.edit(edit);
  return openSettings(made);
}

test("the review lists the days that someone loses with hours of her own", async (t) => {
  const { page, entry, review } = await settings(t);
  const ana = await entry("Staff", "Ana Lima");
  await ana.getByLabel("Works whenever").uncheck();
  await ana.getByLabel("Saturday").fill("");
  await ana.getByLabel("Friday").fill("09:00-12:00");
  assert.deepEqual((await review()).sort(), [
    "Staff, Ana Lima, hours, Friday: 09:00-20:00 → 09:00-12:00",
    "Staff, Ana Lima, hours, Saturday: 09:00-16:00 → none",
    "Staff, Ana Lima, works whenever we are open: yes → no",
  ]);
  await shoot(page, "review");
});

test("the review lists the days that someone gains by working whenever the business is open", async (t) => {
  const { entry, review } = await settings(t);
  await (await entry("Staff", "Bia Rocha")).getByLabel("Works whenever").check();
  assert.ok((await review()).includes("Staff, Bia Rocha, hours, Thursday: none → 09:00-12:30, 13:30-20:00"));
});

test("unticking a service and ticking it again keeps the person's own price", async (t) => {
  const { entry, review, save, file } = await settings(t);
  const before = file().staff[1];
  const bia = await entry("Staff", "Bia Rocha");
  for (const isTicked of [false, true]) await bia.getByLabel("Haircut").setChecked(isTicked);
  await bia.getByLabel("Description").fill("Nails");
  assert.deepEqual(await review(), ["Staff, Bia Rocha, description: none → Nails"]);
  await save();
  assert.deepEqual(file().staff[1], { ...before, description: "Nails" });
});

test("the review says that someone's own price goes with a service that she gives up", async (t) => {
  const { entry, review, save, file } = await settings(t);
  await (await entry("Services", "Haircut")).getByLabel("Bia Rocha").uncheck();
  assert.deepEqual((await review()).sort(), [
    "Staff, Bia Rocha, own price or length, Haircut, price: 70 → none",
    "Staff, Bia Rocha, services: Haircut, Manicure → Manicure",
  ]);
  await save();
  assert.deepEqual(file().staff[1].services, ["manicure"]);
});

test("a date with no special hours can be kept or removed, and the review says which", async (t) => {
  const { page, review, save, file } = await settings(t, () => ({
    special_hours: { "2027-12-24": [], "2027-12-31": [] },
  }));
  await press(page, "Remove 2027-12-24");
  assert.deepEqual(await review(), ["Special hours, 2027-12-24: closed → the usual hours"]);
  await save();
  assert.deepEqual(file().special_hours, { "2027-12-31": [] });
});

test("the review gives the price and length of a new service", async (t) => {
  const { page, review } = await settings(t);
  await press(page, "Services");
  await page.getByLabel("A new service’s name").fill("Fringe");
  await press(page, "Add");
  await page.locator("details[open]").getByLabel("Price").fill("20");
  assert.deepEqual(await review(), [
    "Services, Fringe: added",
    "Services, Fringe, minutes: none → 60",
    "Services, Fringe, price: none → 20",
  ]);
});

test("special hours on a closed date are warned of in the review, and again once they are saved", async (t) => {
  const { page, dialog, review, save, said, file } = await settings(t);
  await press(page, "Add a date");
  await page.getByLabel("On", { exact: true }).last().fill("2027-02-09");
  await page.getByLabel("Hours", { exact: true }).last().fill("09:00-12:00");
  await review();
  await dialog.getByText("The special hours on 2027-02-09 (09:00-12:00)").waitFor();
  await shoot(page, "review-warning");
  await save();
  await said("The special hours on 2027-02-09 (09:00-12:00)");
  assert.deepEqual(file().special_hours["2027-02-09"], ["09:00-12:00"]);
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
