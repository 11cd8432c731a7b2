// Making and changing bookings, blocks and class sessions in the diary.

import assert from "node:assert/strict";
import { test } from "node:test";
import { press } from "../support/browser.js";
import { CARLA, FRIDAY, RUI, salon, TODAY, withAClass } from "../support/desk.js";

const MARKUP = "<img src=x onerror=alert(1)>";

test("a walk-in is seated by keyboard, shown as text, and moved, corrected and paid", async (t) => {
  const { staff, desk } = salon(t);
  const { page, dialog, card, said } = await desk();
  await page.getByRole("button", { name: "New booking" }).press("Enter");
  await page.keyboard.type(MARKUP);
  await page.keyboard.press("Enter");
  await dialog.getByText("within the opening hours").waitFor();
  await dialog.getByRole("button", { name: "Book anyway" }).press("Enter");
  await said(`${MARKUP} is booked`);

  await card(MARKUP).press("Enter");
  await press(dialog, "Move…");
  await dialog.getByLabel("Time", { exact: true }).fill("14:00");
  await dialog.getByRole("combobox", { name: "Service" }).selectOption("manicure");
  await press(dialog, "Move");
  await said("is moved to Manicure with Bia Rocha, Wed 13 Jan at 14:00");
  assert.equal(await page.locator("main img").count(), 0);

  await card(MARKUP).click();
  await press(dialog, "Edit…");
  await dialog.getByLabel("Name").fill("Carla Dias");
  await dialog.getByLabel("Phone").fill("123");
  await dialog.getByLabel("Notes").fill("No perfume");
  await press(dialog, "Save");
  assert.doesNotMatch(await dialog.getByRole("alert").textContent(), /_/);
  await dialog.getByLabel("Phone").fill("11 95555-0100");
  await press(dialog, "Save");
  await card("Carla Dias").click();
  await press(dialog, "Payment…");
  await dialog.getByLabel("Price").fill("45,5");
  assert.equal(await dialog.getByLabel("Received").inputValue(), "45.50");
  await dialog.getByLabel("Received").fill("1,250");
  await press(dialog, "Cash");
  assert.doesNotMatch(await dialog.getByRole("alert").textContent(), /"amount"/);
  await dialog.getByLabel("Received").fill("65,50");
  await press(dialog, "Cash");
  await dialog.getByText("That is more than the 45.50 BRL that is left to pay.").waitFor();
  await dialog.getByLabel("Received").fill("R$ 25,50");
  await press(dialog, "Cash");
  await card("paid 25.50 of 45.50 BRL").waitFor();
  const [{ customer, phone, start, service, price, paid, notes }] = staff("bookings").bookings;
  assert.deepEqual(
    [customer, phone, start, service, price, paid, notes],
    ["Carla Dias", CARLA, "14:00", "Manicure", "45.50 BRL", "25.50 BRL", "No perfume"],
  );
});

test("a time is found and booked for a known customer, and so is an alternative to one that has gone", async (t) => {
  const { book, staff, desk } = salon(t);
  book("haircut", "09:00", "ana", "Carla Dias", CARLA);
  staff("set_customer", { customer_name: "Carla Dias", customer_phone: CARLA, note: "Allergic to PPD" });
  const { page, dialog, said } = await desk();
  await press(page, "Find a time");
  await dialog.getByLabel("Fri").check();
  await dialog.getByLabel("Not before").fill("17:00");
  await dialog
    .getByRole("button", { name: /^Fri 15 Jan 1\d:\d\d · .* 60 min · \d0.00 BRL/ })
    .first()
    .waitFor();
  const bias = dialog.getByRole("group", { name: "Bia Rocha · 60 min · 70.00 BRL" });
  assert.equal(
    (await bias.getByRole("button").allTextContents()).join(),
    "17:00,17:15,17:30,17:45,18:00,18:15,18:30,18:45,19:00",
  );
  await press(bias, "18:00 with Bia Rocha");
  await dialog.getByLabel("Name").fill("dias ca");
  await dialog.getByRole("button", { name: `Carla Dias, ${CARLA}` }).waitFor();
  for (const key of ["Enter", "Enter"]) await page.keyboard.press(key);
  await dialog.getByText("Allergic to PPD").waitFor();

  await press(dialog, "Find a time…");
  await dialog.getByText("All free times, Fri 15 Jan").waitFor();
  await page.keyboard.press("Escape");

  book("haircut", "18:00", "bia", "Rui Melo", RUI, { date: FRIDAY });
  await press(dialog, "Book");
  const other = dialog.locator(".outcome").getByRole("button").first();
  const [time] = (await other.textContent()).match(/\d\d:\d\d/);
  await other.click();
  await press(dialog, "Book");
  await said("Carla Dias is booked");
  const hers = staff("bookings", { customer_phone: CARLA }).bookings.map((it) => `${it.date} ${it.start}`);
  assert.deepEqual(hers.sort(), [`${TODAY} 09:00`, `${FRIDAY} ${time}`]);
});

test("time is blocked over a booking, which is named and waits, and is freed again", async (t) => {
  const { book, staff, desk } = salon(t);
  book("haircut", "15:00", "ana", "Carla Dias", CARLA);
  const { page, dialog, card, item, said } = await desk();
  await press(page, "Block time");
  await dialog.getByLabel("Who").selectOption("Everyone");
  await dialog.getByLabel("From").fill("15:00");
  await dialog.getByLabel("To (optional)").fill("16:00");
  await dialog.getByLabel("Reason").fill("<b>Painters</b>");
  await press(dialog, "Block");
  await said("Carla Dias is booked on Wed 13 Jan at 15:00");
  await press(item(/no longer works/), "Keep");
  await page.getByText("Nothing is waiting.").waitFor();
  await page.getByRole("button", { name: "<b>Painters</b>" }).first().click();
  await dialog.getByRole("button", { name: "Carla Dias" }).waitFor();
  await press(dialog, "Unblock");
  await page.locator(".block").first().waitFor({ state: "detached" });
  assert.deepEqual([staff("blocks").blocks, await card("Carla").count()], [[], 1]);
});

test("a class has its list, and is covered and called off", async (t) => {
  const { book, edit, staff, desk } = salon(t);
  edit(withAClass);
  staff("set_status", { booking_id: book("plaits", "16:30", "ana", "Zé Neto"), payment_status: "captured" });
  for (let n = 0; n < 8; n++) book("plaits", "14:00", "ana", `Guest ${n}`);
  const { page, dialog, card, said } = await desk();
  assert.equal(await page.locator(".card").count(), 2, "a class off the timetable is one card too");
  await card("1 of 8 seats").click();
  await press(dialog, "Add someone");
  await dialog.getByLabel("Name").fill("Érica Melo");
  await press(dialog, "Book");
  await dialog.getByText("2 of 8 seats").waitFor();
  assert.match((await dialog.locator("li").allTextContents()).join("|"), /^Érica Melo.*not paid\|Zé Neto.* paid$/);
  await press(dialog, "Cover…");
  await press(dialog, "Cover it");
  await dialog.getByText("With Bia Rocha. 2 of 8 seats").waitFor();
  await press(dialog, "Call off…");
  await press(dialog, "Call it off");
  await said("2 seats cancelled");
  const pupils = staff("bookings").bookings.filter(({ start }) => start === "16:30");
  assert.deepEqual(
    pupils.map((it) => `${it.staff_id} ${it.status}`),
    ["bia cancelled", "bia cancelled"],
  );
});

test("a standing visit of two services is booked round a clash, drawn in its parts, and cancelled", async (t) => {
  const { book, staff, desk } = salon(t);
  book("manicure", "15:30", "bia", "In the way", null, { date: "2027-01-20" });
  const { page, dialog, card, said } = await desk();
  await press(page, "New booking");
  await dialog.getByLabel("Name").fill("Lia Prado");
  await dialog.getByRole("combobox", { name: "Service" }).selectOption("colour");
  await dialog.getByLabel("Time", { exact: true }).fill("13:30");
  await dialog.getByLabel("Times in all").fill("4");
  await press(dialog, "Add a service");
  await dialog.getByLabel("And then").selectOption("manicure");
  await press(dialog, "Book");
  await said("Wed 20 Jan was not booked");
  await page.getByText("Processing").waitFor();
  assert.equal(await card("Lia Prado").count(), 3, "before the gap, after it, and with Bia");

  await card("Manicure").click();
  await dialog.getByText("Wash basin").waitFor();
  await press(dialog, "Cancel…");
  await dialog.getByLabel("And all later ones").check();
  await press(dialog, "Cancel it");
  await said("with 2 later ones");
  const lias = staff("bookings").bookings.filter(({ customer }) => customer === "Lia Prado");
  assert.deepEqual(
    lias.map(({ status }) => status),
    ["cancelled", "cancelled", "cancelled"],
  );
});
