// What the diary shows of a booking's customer: their note, and their record's name and number.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, press, shoot } from "../support/browser.js";
import { assertAccessible, CARLA, FRIDAY, RUI, salon, withANearName } from "../support/desk.js";
import { signedIn } from "../support/hosted.js";

/** Books Carla, and then gives her record another name and number. */
function bookAndRename({ book, stored, staff }, time = "14:00") {
  const id = book("haircut", time, "ana", "Carla Dias", CARLA);
  const { customer_id } = stored(id);
  staff("set_customer", { customer_id, customer_name: "Carla Melo", customer_phone: RUI, note: "Allergic to PPD" });
  return { id, customer_id };
}

test("a short card that cuts its name off still shows that the customer has a note", async (t) => {
  const { book, customer, staff, desk } = salon(t);
  const name = "Maria Eduarda de Albuquerque Vasconcelos";
  staff("edit", { booking_id: book("haircut", "14:00", "ana", name, CARLA), minutes: 10 });
  customer(name, CARLA, { note: "Allergic to PPD" });
  book("haircut", "16:00", "ana", "Nina Dias", CARLA);
  const { page, card } = await desk("", PHONE);
  const [box, mark] = await Promise.all([card(name), card(name).getByRole("img")].map((it) => it.boundingBox()));
  assert.ok(mark.width > 10 && mark.x + mark.width < box.x + box.width && mark.y + mark.height <= box.y + box.height);
  const marked = await page.getByRole("button", { name: "customer has a note" }).locator("strong").allTextContents();
  assert.deepEqual(marked, [name]);
});

test("a booking shows its customer's note, name and number as they now are, and opens the record", async (t) => {
  const shop = salon(t);
  bookAndRename(shop, "09:00");
  const { dialog, card } = await shop.desk();
  await card("Carla").click();
  await dialog.getByText("Customer’s note: Allergic to PPD").waitFor();
  assert.deepEqual(await dialog.getByRole("link").allTextContents(), [RUI]);
  await dialog.getByText(`Carla Dias, ${CARLA}`).waitFor();
  await press(dialog, "Carla Melo");
  await dialog.getByRole("heading", { name: "History" }).waitFor();
});

test("booking again uses the record's name and number, and shows its note", async (t) => {
  const shop = salon(t);
  const { customer_id } = bookAndRename(shop);
  const { dialog, card, said } = await shop.desk();
  await card("Carla").click();
  await press(dialog, "Carla Melo");
  await press(dialog, "Book…");
  await dialog.getByRole("group", { name: "Customers who match" }).getByText("Allergic to PPD").waitFor();
  await dialog.getByLabel("Date").fill(FRIDAY);
  await dialog.getByLabel("Time", { exact: true }).fill("10:00");
  await press(dialog, "Book");
  await said("Carla Melo is booked");
  assert.equal(shop.record(customer_id).upcoming.length, 2);
});

test("undoing a hand-over gives the booking back to the record, although its name has changed", async (t) => {
  const shop = salon(t);
  const { id, customer_id } = bookAndRename(shop);
  shop.book("haircut", "10:00", "ana", "Carla Melo", RUI, { date: FRIDAY });
  const { page, dialog, card, said } = await shop.desk();
  await card("Carla").click();
  await press(dialog, "Edit…");
  await dialog.getByLabel("Name").fill("Dora Reis");
  await dialog.getByLabel("Phone").fill("+5511955550102");
  await press(dialog, "Save");
  await said("Dora Reis");
  await press(page, "Undo");
  await said("Carla Melo");
  assert.equal(shop.stored(id).customer_id, customer_id);
});

test("a possible duplicate's note marks the card, and is shown with that customer's name", async (t) => {
  const shop = salon(t);
  await withANearName(shop);
  const { page, dialog } = await shop.desk(`?date=${FRIDAY}`);
  await page.getByRole("button", { name: "possible duplicate has a note" }).click();
  await dialog.getByText("May be the same person as Rachel Adams, whose note says:").waitFor();
  await dialog.getByText("Allergic to PPD").waitFor();
});

test("a professional reads the note on her own booking, and is offered no record or merge", async (t) => {
  const shop = salon(t);
  await withANearName(shop);
  shop.customer("Rachael Adams", CARLA, { note: "Likes tea" });
  const page = await signedIn(t, shop.staff("invite", { name: "Ana", role: "professional", staff: "ana" }).url);
  await page.goto(new URL(`?date=${FRIDAY}`, page.url()).href);
  await page.getByRole("button", { name: "customer has a note" }).click();
  const details = page.getByRole("group", { name: "Details" });
  await details.getByText("Likes tea").waitFor();
  assert.deepEqual(await details.getByRole("button").allTextContents(), []);
  assert.equal(await page.locator("#count").textContent(), "0");
});

/** Gives Carla two bookings and a note, and types a new number into the first one's form. */
async function typeANewNumber({ book, customer, desk }) {
  book("haircut", "14:00", "ana", "Carla Dias", CARLA);
  book("haircut", "10:00", "ana", "Carla Dias", CARLA, { date: FRIDAY });
  const id = customer("Carla Dias", CARLA, { note: "Allergic to PPD" });
  const opened = await desk("", PHONE);
  await opened.card("Carla").click();
  await press(opened.dialog, "Edit…");
  await opened.dialog.getByLabel("Phone").fill(RUI);
  return { ...opened, id };
}

test("a new number in a booking's form is carried over to the customer's record", async (t) => {
  const shop = salon(t);
  const { page, dialog, said, id } = await typeANewNumber(shop);
  await dialog.getByText("may give this booking to another customer").waitFor();
  await shoot(page, "one-booking");
  await press(dialog, "Change their record…");
  await dialog.getByText("The new number takes").waitFor();
  await press(dialog, "Save");
  await said("2 bookings went with it.");
  assert.deepEqual([shop.record(id).phone, shop.record(id).upcoming.length], [RUI, 2]);
});

test("a new number that is saved on one booking is warned about, with the way to the record", async (t) => {
  const { page, dialog, said } = await typeANewNumber(salon(t));
  await press(dialog, "Save");
  await said("press Undo, and then change it in their record.");
  await shoot(page, "other-customer");
  await assertAccessible(page, "the warning");
  await press(page, "Open Carla Dias’s record");
  await dialog.getByText("Note: Allergic to PPD").waitFor();
});

test("following the warning's advice leaves one customer, with the new number and both bookings", async (t) => {
  const shop = salon(t);
  const { page, dialog, card, said, id } = await typeANewNumber(shop);
  await press(dialog, "Save");
  await press(page, "Undo");
  await card("Carla").getByRole("img").waitFor();
  await card("Carla").click();
  await press(dialog, "Carla Dias");
  await press(dialog, "Edit…");
  await dialog.getByLabel("Phone (optional)").fill(RUI);
  await press(dialog, "Save");
  await said("2 bookings went with it.");
  assert.deepEqual(
    shop.staff("customers").customers.map((it) => [it.customer_id, it.phone]),
    [[id, RUI]],
  );
});
