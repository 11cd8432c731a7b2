// What a service asks, the rules of selling that staff may set aside, and "from" prices.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, press, shoot } from "../support/browser.js";
import { assertAccessible, CARLA, salon } from "../support/desk.js";

const withFromPrices = ({ services }) => ({
  services: services.map((it) => (it.id === "haircut" ? { ...it, price_from: true } : it)),
});

test("a service's question is beside the notes, and each rule of selling can be set aside", async (t) => {
  const { edit, desk } = salon(t);
  edit(({ services: [haircut, colour, manicure], staff: [ana, bia] }) => ({
    services: [haircut, colour, { ...manicure, offer: "add_on", ask: "Gel or <b>polish</b>?" }],
    staff: [ana, { ...bia, new_customers: false }],
  }));
  const { page, dialog, card, said } = await desk("", PHONE);
  const question = dialog.getByText("For the notes: Gel or <b>polish</b>?");
  await press(page, "New booking");
  await dialog.getByLabel("Name").fill("Carla Dias");
  assert.equal(await question.count(), 0);
  await dialog.getByRole("combobox", { name: "Service" }).selectOption("manicure");
  await question.waitFor();
  await dialog.getByLabel("Time", { exact: true }).fill("14:00");
  await press(dialog, "Book");
  assert.equal(
    await dialog.getByRole("alert").textContent(),
    "Manicure is an add-on, which goes with another service. Manicure needs an answer in the notes: Gel or <b>polish</b>? " +
      "Bia Rocha takes no new customers, and has not seen this customer before.",
  );
  await shoot(page, "selling");
  await assertAccessible(page, "the rules of selling");
  await press(dialog, "Book anyway");
  await said("Carla Dias is booked");
  assert.equal(await page.locator(".toast .note").count(), 0);
  await card("Carla").click();
  await press(dialog, "Edit…");
  await question.waitFor();
});

test("a from price is not taken for what is owed, and becomes final only when one is entered", async (t) => {
  const { book, edit, stored, desk } = salon(t);
  edit(withFromPrices);
  const id = book("haircut", "14:00", "ana", "Carla Dias", CARLA);
  const { page, dialog, card, said } = await desk("", PHONE);
  async function pay() {
    await card("Carla").click();
    await press(dialog, "Payment…");
    await dialog.getByText("The price is from 80.00 BRL, not paid.").waitFor();
  }
  await pay();
  assert.equal(await dialog.getByLabel("Received").inputValue(), "");
  await dialog.getByLabel("Received").fill("20");
  await press(dialog, "Cash");
  await said("paid 20.00 BRL");
  assert.equal(stored(id).price, "from 80.00 BRL");
  await press(page, "Undo");
  await said("not paid");

  await pay();
  await dialog.getByLabel("Final price").fill("80");
  await shoot(page, "from-price");
  await press(dialog, "Cash");
  await said("paid 80.00 BRL");
  assert.equal(stored(id).price, "80.00 BRL");
  assert.equal(await page.getByRole("button", { name: "Undo" }).count(), 0);
});

test("a from price that was marked paid reads as an amount, and Undo of a change of service keeps it open", async (t) => {
  const { book, edit, staff, stored, desk } = salon(t);
  edit(withFromPrices);
  const id = book("haircut", "14:00", "bia", "Carla Dias", CARLA);
  staff("set_status", { booking_id: id, payment_status: "captured" });
  const { page, dialog, card, said } = await desk();
  await card("Carla").click();
  await dialog.getByText("from 70.00 BRL, paid 70.00 BRL").waitFor();
  await press(dialog, "Move…");
  await dialog.getByRole("combobox", { name: "Service" }).selectOption("manicure");
  await press(dialog, "Move");
  await said("45.50 BRL");
  await press(page, "Undo");
  await said("from 70.00 BRL");
  assert.equal(stored(id).price, "from 70.00 BRL");
});
