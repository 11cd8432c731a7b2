// Payments, deposits and refunds at the desk.

import assert from "node:assert/strict";
import { test } from "node:test";
import { more, PHONE, press, shoot } from "../support/browser.js";
import { assertAccessible, CARLA, FRIDAY, intercept, RUI, TODAY } from "../support/desk.js";
import { signedIn } from "../support/hosted.js";
import { HOW_TO_PAY, salonWithDeposits } from "../support/money.js";

async function look(page, name) {
  await assertAccessible(page, name);
  await shoot(page, name);
}

test("a deposit is asked for and paid, and the balance is paid once although its reply is lost", async (t) => {
  const { staff, entries, desk } = salonWithDeposits(t);
  const { page, dialog, card, said } = await desk("", PHONE);
  await press(page, "New booking");
  await dialog.getByLabel("Name").fill("Carla Dias");
  await dialog.getByRole("combobox", { name: "Service" }).selectOption("manicure");
  assert.equal(await dialog.getByLabel("Ask for the deposit").count(), 0);
  await dialog.getByRole("combobox", { name: "Service" }).selectOption("haircut");
  await dialog.getByRole("combobox", { name: "With" }).selectOption("ana");
  await dialog.getByLabel("Time", { exact: true }).fill("14:00");
  await dialog.getByLabel("Ask for the deposit (20.00 BRL)").check();
  await press(dialog, "Book");
  await said("Held until Wed 13 Jan at 12:30, for a deposit of 20.00 BRL.");
  await page.locator(".card.hold", { hasText: "deposit due" }).scrollIntoViewIfNeeded();
  assert.equal(await page.locator("#count").textContent(), "0");
  await look(page, "hold-in-diary");
  await press(page, "How to pay");
  await dialog.getByText(HOW_TO_PAY).waitFor();
  await look(page, "hold");
  await press(dialog, "Payment…");
  await dialog.getByLabel("Another method").fill("Pix");
  await look(page, "pay-deposit");
  await press(dialog, "Paid by pix");
  await said("paid 20.00 BRL. 60.00 BRL is left to pay. The booking is confirmed.");
  assert.equal(await page.getByRole("button", { name: "Undo" }).count(), 0);

  const [{ id }] = staff("bookings").bookings;
  const deposit = "payment 20.00 BRL pix";
  async function openPayment() {
    await card("paid 20.00 of 80.00 BRL").click();
    await press(dialog, "Payment…");
  }
  await openPayment();
  await press(dialog, "Pix");
  await said("paid 80.00 BRL");
  await press(page, "Undo");
  await said("paid 20.00 BRL");
  assert.deepEqual(entries(id), [deposit]);

  await openPayment();
  await dialog.getByLabel("Received").fill("30");
  await dialog.getByLabel("Tip").fill("5");
  await look(page, "pay");
  const restore = await intercept(page, "pay", (route) => route.fetch().then(() => route.abort()));
  await press(dialog, "Card");
  await dialog.getByText("No answer came").waitFor();
  await restore();
  await press(dialog, "Cash");
  await dialog.getByText("An earlier try had gone through").waitFor();
  await press(dialog, "Card");
  await said("30.00 BRL is left to pay");
  assert.deepEqual(entries(id), [deposit, "payment 30.00 BRL card"]);

  await card("Carla").click();
  await press(dialog, "Refund…");
  await dialog.getByLabel("Give back").fill("10");
  await look(page, "refund");
  await press(dialog, "Give it back");
  await said("10.00 BRL is given back.");
  await card("Carla").click();
  await dialog.getByText("30.00 BRL paid, and a tip of 5.00 BRL").waitFor();
  await dialog.getByText("10.00 BRL refunded").scrollIntoViewIfNeeded();
  await look(page, "payments");
  await press(dialog, "Close");

  await more(page, "Report");
  await page.getByRole("row", { name: "Card 25.00 BRL" }).waitFor();
  await page.getByRole("row", { name: "In all 45.00 BRL" }).waitFor();
  assert.match(await page.locator(".tiles").textContent(), /^Revenue40.00 BRL.*Refunds10.00 BRLTips5.00 BRL$/);
  await look(page, "takings");
});

test("confirming a hold says that it waives the deposit", async (t) => {
  const { held, desk } = salonWithDeposits(t);
  held("10:00", "Carla Dias", CARLA);
  const { page, dialog, card, said } = await desk(`?date=${FRIDAY}`);
  await card("Carla").click();
  await press(dialog, "Waive deposit");
  await said("is confirmed. The deposit of 20.00 BRL is waived.");
  await press(page, "Log");
  await page.getByText("Confirmed, with no deposit.").waitFor();
  await page.getByText("Fri 15 Jan 2027 at 10:00. It is held for a deposit.").waitFor();
});

test("a late cancellation asks whose it is, and Waiting refunds or keeps the money", async (t) => {
  const { prepaid, staff, stored, entries, desk } = salonWithDeposits(t);
  const carla = prepaid(20, "14:00", "Carla Dias", CARLA, { date: TODAY });
  const rui = prepaid(20, "15:15", "Rui Sá", RUI, { date: TODAY });
  const eva = prepaid(50, "16:30", "Eva Luz", "+5511955550102", { date: TODAY });
  staff("set_status", { booking_id: eva, status: "cancelled" });
  const { page, dialog, card, item, said } = await desk("", PHONE);
  await card("Carla").click();
  await press(dialog, "Cancel…");
  await look(page, "whose");
  await press(dialog, "The customer’s");
  await said("is cancelled. You keep the deposit.");
  await card("Rui").click();
  await press(dialog, "Cancel…");
  await press(dialog, "Ours");
  await said("is cancelled. You owe a refund of 20.00 BRL.");

  await page.getByRole("button", { name: /^Waiting/ }).click();
  await press(item("Eva Luz may be owed a refund"), "Keep it");
  await item("Eva Luz is owed a refund").getByText("A refund of 30.00 BRL is owed.").waitFor();
  await look(page, "money-waiting");
  await press(item("Eva Luz is owed a refund"), "Keep it");
  await page.getByText("You keep 30.00 BRL.").waitFor();
  await press(item("Rui Sá is owed a refund"), "Refund…");
  await press(dialog, "Give it back");
  await said("20.00 BRL is given back.");
  assert.deepEqual(entries(rui), ["payment 20.00 BRL cash", "refund 20.00 BRL cash"]);
  assert.deepEqual([stored(carla).paid, stored(eva).paid, staff("pending").money], ["20.00 BRL", "50.00 BRL", []]);
});

test("a professional takes a payment and corrects it, and is offered no refund", async (t) => {
  const { book, staff, start, entries } = salonWithDeposits(t);
  const id = book("haircut", "14:00", "ana", "Carla Dias", CARLA);
  await start("serve");
  const page = await signedIn(t, staff("invite", { name: "Ana", role: "professional", staff: "ana" }).url);
  const dialog = page.getByRole("dialog");
  await page.locator(".card").click();
  await press(dialog, "Payment…");
  await press(dialog, "Cash");
  await page.locator(".card", { hasText: "paid" }).click();
  await dialog.getByText(/^Cash · Wed 13 Jan at 12:00 · Ana/).waitFor();
  assert.equal(await dialog.getByRole("button", { name: "Refund…" }).count(), 0);
  await press(dialog, "Payment…");
  await press(dialog, "Correct a mistake…");
  await look(page, "correct");
  await press(dialog, "Mark not paid");
  await page.locator(".toast", { hasText: "not paid" }).waitFor();
  assert.deepEqual(entries(id), []);
});

test("a customer pays by the link that the desk gives, and a refund goes back that way", async (t) => {
  const { held, run, staff, start, entries } = salonWithDeposits(t);
  await start("serve");
  run(["add-payments", "--pretend"]);
  const id = held("14:00", "Carla Dias", CARLA, { date: TODAY });
  const page = await signedIn(t, staff("invite", { name: "Bia", role: "front_desk" }).url);
  const [dialog, deskUrl] = [page.getByRole("dialog"), page.url()];
  await page.locator(".card.hold").click();
  await look(page, "pay-link");
  await page.goto(await dialog.getByText(/^http\S+\/pay\//).textContent());
  await page.getByText("R$ 20").waitFor();
  await look(page, "pay-page");
  await page.getByRole("button").click();
  await page.getByRole("heading", { name: "Pretend checkout" }).waitFor();
  await look(page, "pretend-checkout");
  await press(page, "Pretend to pay");
  await page.getByRole("status").waitFor();
  await look(page, "pay-page-paid");
  assert.deepEqual(entries(id), ["payment 20.00 BRL stripe"]);

  await page.goto(deskUrl);
  await page.locator(".card.confirmed").click();
  await press(dialog, "Payment…");
  await press(dialog, "Correct a mistake…");
  await press(dialog, "Mark not paid");
  await dialog.getByText("Use Refund… in the booking").waitFor();
  await press(dialog, "Close");
  await page.locator(".card").click();
  await press(dialog, "Cancel…");
  await press(dialog, "Ours");
  await page.locator(".toast", { hasText: "20.00 BRL goes back through Stripe." }).waitFor();
});
