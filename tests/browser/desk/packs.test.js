// Packs at the desk, and the settings for packs and deposits.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, press, shoot } from "../support/browser.js";
import { assertAccessible, CARLA, salon } from "../support/desk.js";
import { salonWithDeposits } from "../support/money.js";
import { openSettings } from "../support/settings.js";

test("a pack is sold, spent and adjusted, and Undo gives back a sale or a credit", async (t) => {
  const { book, staff, stored, record, desk } = salonWithDeposits(t);
  const { customer_id } = stored(book("haircut", "14:00", "ana", "Carla Dias", CARLA));
  const left = () => record(customer_id).packs.map((it) => it.left);
  const { page, dialog, card, said, openRecord } = await desk("?view=customers", PHONE);
  await openRecord("Carla Dias", "Sell a pack…");
  await assertAccessible(page, "selling a pack");
  await shoot(page, "sell-pack");
  await press(dialog, "Cash");
  await said("Carla Dias has bought Five cuts: 5 credits left, until Tue 13 Apr 2027.");
  await press(page, "Undo");
  await said("0 credits left");
  await press(dialog, "Sell a pack…");
  await press(dialog, "Card");
  await said("has bought");
  await dialog.getByRole("listitem").getByText("5 credits left").waitFor();
  await assertAccessible(page, "a record with packs");
  await shoot(page, "packs");

  await press(dialog, "Book…");
  await dialog.getByLabel("Time", { exact: true }).fill("16:00");
  await press(dialog, "Book");
  await said("It spends a credit of Five cuts.");
  await press(page, "Undo");
  await said("no longer booked");
  assert.deepEqual(left(), [0, 5]);

  await press(dialog.getByRole("listitem").filter({ hasText: "5 credits left" }), "Five cuts");
  await dialog.getByLabel("Credits left").fill("3");
  await dialog.getByLabel("Refunded").fill("120");
  await dialog.getByLabel("Method").fill("card");
  await shoot(page, "adjust-pack");
  await press(dialog, "Save");
  await said("3 credits left");
  await press(dialog, "Edit…");
  await dialog.getByLabel("Deposits").selectOption("never");
  await press(dialog, "Save");
  await dialog.getByRole("definition").getByText("Never asked").waitFor();
  await press(dialog, "Close");

  await press(page, "Diary");
  await card("Carla").click();
  await press(dialog, "Payment…");
  await press(dialog, "Pack credit");
  await card("paid with a credit").waitFor();
  assert.deepEqual(left(), [0, 2]);
  await press(page, "Undo");
  await said("The credit is back in the pack.");
  assert.deepEqual(left(), [0, 3]);
  const { takingsCents } = staff("report", { from: "2027-01-01", to: "2027-01-31" });
  assert.deepEqual(takingsCents, { card: 18_000, cash: 0 });
});

test("an owner sets up deposits and a pack on a phone", async (t) => {
  const { page, entry, review, save, file } = await openSettings(salon(t));
  await (await entry("Services", "Coloração")).getByLabel("Deposit").fill("30 %");
  await (await entry("Services", "Haircut")).getByLabel("Deposit").fill("R$ 20,50");
  await press(page, "Money");
  await page.getByLabel("Who pays a deposit").selectOption("new");
  await page.getByLabel("Minutes to hold").fill("120");
  await page.getByLabel("How to pay").fill("Pix to pay@aurora.example");
  await page.getByLabel("A new pack’s name").fill("Ten cuts");
  await press(page, "Add");
  await page.getByLabel("Price").fill("700");
  await page.getByLabel("Haircut").check();
  await assertAccessible(page, "the settings for money");
  await shoot(page, "money-settings");
  assert.deepEqual(await review(), [
    "Rules, who pays a deposit: everyone → new customers, and recent no-shows",
    "Rules, minutes to hold an unpaid booking: the default → 120",
    "Services, Haircut, deposit: none → 20.50",
    "Services, Coloração, deposit: none → 30%",
    "How to pay: none → Pix to pay@aurora.example",
    "Packs, Ten cuts: added",
    "Packs, Ten cuts, services: none → Haircut",
    "Packs, Ten cuts, count: none → 10",
    "Packs, Ten cuts, price: none → 700",
    "Packs, Ten cuts, days that it lasts: none → 90",
  ]);
  await save();
  const { rules, packs } = file();
  assert.deepEqual([rules.deposit_from, rules.hold_minutes], ["new", 120]);
  assert.deepEqual(packs, [
    { id: "ten-cuts", name: "Ten cuts", services: ["haircut"], count: 10, price: "700", valid_days: 90 },
  ]);
});
