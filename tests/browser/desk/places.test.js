// A business with several places: the diary of each, and the place of every booking, move and search.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, press, shoot } from "../support/browser.js";
import { assertAccessible, CARLA, dragCard, FRIDAY, RUI, salon, TODAY } from "../support/desk.js";
import { PLACES, twoPlaces, withAClassAtMoema } from "../support/places.js";

const placeField = (dialog) => dialog.getByRole("combobox", { name: /^Place/ });
const headings = (page) => page.locator(".column > .name").evaluateAll((all) => all.map((it) => it.title));

for (const places of [[], [PLACES[0]]]) {
  test(`a business with ${places.length ? "one place" : "no places"} is never asked for one`, async (t) => {
    const { edit, desk } = salon(t);
    edit(() => ({ places }));
    const { page, dialog, said } = await desk();
    await press(page, "New booking");
    assert.deepEqual(await headings(page), ["Ana Lima", "Bia Rocha"]);
    assert.equal(await page.getByRole("combobox", { name: /place/i }).count(), 0);
    await dialog.getByLabel("Name").fill("Carla Dias");
    await dialog.getByLabel("Time", { exact: true }).fill("14:00");
    await press(dialog, "Book");
    await said(/Haircut with \w+ \w+, Wed 13 Jan at 14:00/);
  });
}

test("the diary says where everyone works, narrows to one place, and remembers it", async (t) => {
  const { book, edit, desk } = twoPlaces(t);
  edit(withAClassAtMoema);
  book("haircut", "13:00", "ana", "Carla Dias", CARLA);
  book("haircut", "16:00", "ana", "Rui Melo", RUI);
  book("manicure", "13:00", "bia", "Lia Prado");
  book("manicure", "16:00", "bia", "Eva Luz", null, { place: "north" });
  const { page, card } = await desk();
  const names = () => page.locator(".card strong").allTextContents();
  await card(/Eva Luz.*Santana/).waitFor();
  assert.deepEqual(await headings(page), ["Ana Lima: Santana, Moema from 15:30", "Bia Rocha: Moema"]);
  await shoot(page, "places-all");

  await page.getByLabel("Which place").selectOption("Moema");
  assert.deepEqual(await names(), ["Rui Melo", "Plaiting", "Lia Prado"]);
  // Bia is booked at the other place during her hours here, and that time does not look free.
  await page.getByRole("group", { name: "Bia Rocha" }).getByText("At Santana").waitFor();
  await shoot(page, "places-moema");
  await assertAccessible(page, "one place");

  await page.getByLabel("Which place").selectOption("Santana");
  await page.setViewportSize(PHONE);
  await page.reload();
  await card("Carla").waitFor();
  assert.deepEqual(await names(), ["Carla Dias", "Eva Luz"]);
  await shoot(page, "places-phone");
  await assertAccessible(page, "one place on a phone");
  await press(page, "Week");
  await page.getByRole("group", { name: "Fri 15 Jan" }).getByText("At Moema").waitFor();
  await press(page, "Week");
  await page.getByLabel("Go to").fill(FRIDAY);
  await page.getByText("No hours at Santana, and nothing is booked there.").waitFor();
});

test("a booking is made at the place that is shown, and refusals about places read well", async (t) => {
  const { book, staff, desk } = twoPlaces(t);
  book("haircut", "14:00", "ana", "Rui Melo", RUI);
  const { page, dialog, said } = await desk("", PHONE);
  async function refusal() {
    await press(dialog, "Book");
    return dialog.getByRole("alert").textContent();
  }
  await page.getByLabel("Which place").selectOption("Santana");
  await press(page, "New booking");
  assert.equal(await placeField(dialog).inputValue(), "north");
  await dialog.getByLabel("Name").fill("Carla Dias");
  await dialog.getByRole("combobox", { name: "With" }).selectOption("ana");
  await dialog.getByLabel("Time", { exact: true }).fill("17:00");
  assert.equal(await refusal(), "Ana Lima works at Moema then.");
  await shoot(page, "places-refusal");
  await assertAccessible(page, "a refusal");
  await press(dialog, "Change the place to Moema");

  await dialog.getByRole("combobox", { name: "Service" }).selectOption("colour");
  assert.equal(await refusal(), "Coloração is offered only at Santana.");
  await dialog.getByRole("combobox", { name: "Service" }).selectOption("haircut");
  await dialog.getByLabel("Time", { exact: true }).fill("15:30");
  assert.equal(
    await refusal(),
    "That time is taken. Ana Lima needs 30 minutes to travel to or from Santana, for Rui Melo at 14:00.",
  );
  await placeField(dialog).selectOption("Where they work then");
  await dialog.getByLabel("Date").fill("2027-01-14");
  assert.equal(await refusal(), "Their hours do not say where this would be. Choose the place: Santana or Moema.");

  await press(dialog, "Find a time…");
  await dialog.getByLabel("From").fill("2027-01-20");
  await dialog.getByRole("group", { name: /^Ana Lima at Santana/ }).waitFor();
  await shoot(page, "places-finder");
  await placeField(dialog).selectOption("Moema");
  await dialog.getByRole("button", { name: "16:00 with Ana Lima at Moema" }).waitFor();
  assert.equal(await dialog.getByRole("group", { name: /^Ana Lima at Santana/ }).count(), 0);
  await press(dialog, "16:00 with Ana Lima at Moema");
  await press(dialog, "Book");
  await said("Haircut with Ana Lima at Moema, Wed 20 Jan at 16:00");
  assert.equal(staff("bookings", { from: "2027-01-20" }).bookings[0].place_id, "south");

  await press(page, "Customers");
  await press(page, "Carla Dias");
  await dialog.getByText("Haircut with Ana Lima at Moema, 80.00 BRL").waitFor();
});

test("dragging to a time at another place asks first, and Undo goes back to the old place", async (t) => {
  const { book, stored, desk } = twoPlaces(t);
  const id = book("haircut", "13:30", "ana", "Carla Dias", CARLA);
  const { page, dialog, card, said } = await desk();
  const where = () => `${stored(id).start} ${stored(id).place_id}`;
  await dragCard(page, card("Carla"), "Ana Lima", 30);
  await said("at Santana, Wed 13 Jan at 14:00");
  await card("14:00").waitFor();

  await dragCard(page, card("Carla"), "Ana Lima", 120);
  await dialog.getByText("Ana Lima works at Moema then.").waitFor();
  await dialog.getByText("This changes the place, from Santana to Moema.").waitFor();
  assert.equal(where(), "14:00 north");
  await shoot(page, "places-drag");
  await press(dialog, "Move");
  await said("at Moema, Wed 13 Jan at 16:00");
  assert.equal(where(), "16:00 south");
  await press(page, "Undo");
  await said("at Santana, Wed 13 Jan at 14:00");

  await card("14:00").click();
  await dialog.getByRole("definition").getByText("Santana", { exact: true }).waitFor();
  await press(dialog, "Move…");
  await dialog.getByLabel("Date").fill(FRIDAY);
  await press(dialog, "Move");
  await press(dialog, "Change the place to Moema");
  assert.equal(where(), "14:00 north");
  await press(dialog, "Move");
  await said("at Moema, Fri 15 Jan at 14:00");
});

test("a request, a conflict and the report name their places", async (t) => {
  const { book, edit, staff, tool, desk } = twoPlaces(t);
  const booking_id = book("haircut", "14:00", "ana", "Carla Dias", CARLA);
  const wish = { booking_id, customer_phone: CARLA, new_date: FRIDAY, new_time: "10:00", place: "south" };
  for (const customer_confirmed of [false, true]) tool("reschedule_booking", { ...wish, customer_confirmed });
  staff("set_status", { booking_id: book("manicure", "10:00", "bia", "Lia Prado"), paid: 45 });
  book("manicure", "16:00", "bia", "Rui Melo", RUI);
  edit(({ staff: [ana, bia] }) => ({ staff: [ana, { ...bia, hours: { wed: ["09:00-19:00 @north"] } }] }));
  const { page, item } = await desk("?view=report");
  await page
    .getByRole("region", { name: "By place" })
    .getByRole("row", { name: /Moema 45.00 BRL/ })
    .waitFor();
  await page.getByRole("button", { name: /^Waiting/ }).click();
  await item("Carla Dias asks to move to Fri 15 Jan at 10:00, at Moema").getByText("at Santana").waitFor();
  await item("Rui Melo").getByText("Bia Rocha works at another place then.").waitFor();
});

test("a class says where it is, and another session is put on at a chosen place", async (t) => {
  const { edit, desk } = twoPlaces(t);
  edit(withAClassAtMoema);
  const { page, dialog, card, said } = await desk("", PHONE);
  await card("Plaiting").click();
  await dialog.getByText("With Ana Lima at Moema.").waitFor();
  await press(dialog, "Put on another session…");
  await dialog.getByLabel("Time").fill("13:00");
  await placeField(dialog).selectOption("Santana");
  await assertAccessible(page, "another session");
  await press(dialog, "Add it");
  await said("Plaiting has a session on Wed 13 Jan at 13:00, at Santana.");
  await press(dialog, "Close");
  await card(/Plaiting13:00.*Santana/).waitFor();
});

test("a link fills in its place, and not the one that the device shows", async (t) => {
  const { book, desk } = twoPlaces(t);
  const id = book("haircut", "14:00", "ana", "Carla Dias", CARLA);
  const { page, dialog } = await desk();
  await page.getByLabel("Which place").selectOption("Santana");
  const home = page.url();
  async function placeOf(fields) {
    await page.goto("about:blank");
    await page.goto(`${home}#${new URLSearchParams({ ...fields, date: TODAY, time: "20:00" })}`);
    return placeField(dialog).inputValue();
  }
  assert.equal(await placeOf({ form: "book", place: "south" }), "south");
  assert.equal(await placeOf({ form: "book", place: "nowhere" }), "");
  assert.equal(await placeOf({ form: "move", booking: id }), "north");
  assert.equal(await placeOf({ form: "move", booking: id, place: "south" }), "south");
  await dialog.getByText("This changes the place, from Santana to Moema.").waitFor();
});
