// The desk words a refusal for staff, with no argument's name or id in it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { press } from "../support/browser.js";
import { CARLA, RUI, salon, TODAY } from "../support/desk.js";

/** Presses `button`, and gives the refusal that the dialog then shows. */
async function refusalOf(dialog, button) {
  await press(dialog, button);
  return dialog.getByRole("alert").textContent();
}

test("a refusal names a field as the form does", async (t) => {
  const { book, desk } = salon(t);
  book("haircut", "14:00", "ana", "Carla Dias", CARLA);
  const { page, dialog, card } = await desk();

  await press(page, "Block time");
  await dialog.getByLabel("Each day until").fill("2026-01-01");
  assert.equal(await refusalOf(dialog, "Block"), "The last day must be from the date to a year after it.");
  await press(dialog, "Close");

  await card("Carla Dias").click();
  await press(dialog, "Payment…");
  await dialog.getByLabel("Received").fill("45.555");
  assert.equal(
    await refusalOf(dialog, "Cash"),
    "The amount is wrong: the price 45.555 has too many decimals: BRL has 2.",
  );
  await press(dialog, "Close");

  await press(page, "Report");
  await page.getByLabel("To", { exact: true }).fill("2026-12-31");
  await page.getByText("The last day (2026-12-31) is before the first day (2027-01-01).").waitFor();
});

test("a time that is taken names the customer who has it", async (t) => {
  const { book, desk } = salon(t);
  book("haircut", "14:00", "ana", "Carla Dias", CARLA);
  book("haircut", "16:00", "ana", "Rui Melo", RUI);
  const { dialog, card } = await desk();
  await card("Rui Melo").click();
  await press(dialog, "Move…");
  await dialog.getByLabel("Time").fill("14:00");
  assert.match(
    await refusalOf(dialog, "Move"),
    /^That time is taken\. Ana Lima is busy with Carla Dias from 14:00 to \d\d:\d\d\.$/,
  );
});

test("a booking under a block is flagged without the block's id", async (t) => {
  const { book, staff, desk } = salon(t);
  book("haircut", "14:00", "ana", "Carla Dias", CARLA);
  staff("block", { staff: "ana", date: TODAY, start: "14:00", end: "15:00" });
  const { item } = await desk("?view=waiting");
  assert.equal(await item("Carla Dias").getByRole("blockquote").textContent(), "That time is blocked.");
});
