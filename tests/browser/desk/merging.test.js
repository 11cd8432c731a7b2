// Merging two customers, from a record or from what waits, and finishing a change that was interrupted.

import assert from "node:assert/strict";
import { test } from "node:test";
import { press } from "../support/browser.js";
import { CARLA, FRIDAY, RUI, salon, withANearName } from "../support/desk.js";

const names = (staff) => staff("customers").customers.map(({ name }) => name);

test("the other customer is found by search, and the chosen one is kept", async (t) => {
  const { book, customer, staff, desk } = salon(t);
  book("haircut", "10:00", "ana", "Tiz", RUI, { date: FRIDAY });
  customer("Tiz", RUI, { note: "Allergic to PPD" });
  customer("Beatriz Fonseca", CARLA);
  const { dialog, openRecord, said } = await desk("?view=customers");
  await openRecord("Tiz", "Merge…");
  await dialog.getByRole("searchbox").fill("fonseca");
  await press(dialog, "Beatriz Fonseca");
  await dialog.getByRole("radio", { name: "Beatriz Fonseca" }).check();
  await dialog.getByText(`A caller from ${RUI} will no longer reach`).waitFor();
  assert.deepEqual((await dialog.locator("dd").allTextContents()).slice(0, 5), [
    "Beatriz Fonseca",
    "Tiz",
    CARLA,
    RUI,
    "Allergic to PPD",
  ]);
  assert.deepEqual(names(staff), ["Beatriz Fonseca", "Tiz"]);
  await press(dialog, "Merge");
  await said("The two are now one customer, Beatriz Fonseca.");
  await dialog.getByRole("heading", { name: "Beatriz Fonseca" }).waitFor();
  await dialog.getByRole("button", { name: "Fri 15 Jan 2027 at 10:00" }).waitFor();
  assert.deepEqual(names(staff), ["Beatriz Fonseca"]);
});

test("a merge first shows the bookings that would overlap", async (t) => {
  const { book, desk } = salon(t);
  book("haircut", "14:00", "ana", "Carla Dias", CARLA);
  book("manicure", "14:30", "bia", "Carla Diniz", RUI);
  const { dialog, openRecord } = await desk("?view=customers");
  await openRecord("Carla Dias", "Merge…");
  await press(dialog, "Carla Diniz");
  await dialog.getByText("These bookings overlap").waitFor();
  assert.deepEqual((await dialog.getByRole("listitem").allTextContents()).sort(), [
    "Haircut with Ana Lima, Wed 13 Jan at 14:00",
    "Manicure with Bia Rocha, Wed 13 Jan at 14:30",
  ]);
});

test("a merge that would bar a number names everyone on it", async (t) => {
  const { customer, desk } = salon(t);
  customer("Carla Dias", CARLA);
  customer("Nina Dias", CARLA);
  customer("Carla Diniz", RUI, { barred: true });
  const { dialog, openRecord } = await desk("?view=customers");
  await openRecord("Carla Dias", "Merge…");
  await press(dialog, "Carla Diniz");
  await dialog.getByText("The bar stops Carla Dias and Nina Dias.").waitFor();
});

test("a name and number that are another customer's offer the merge", async (t) => {
  const { customer, staff, desk } = salon(t);
  customer("Carla Dias", CARLA);
  customer("Cacá", CARLA);
  const { dialog, openRecord } = await desk("?view=customers");
  await openRecord("Cacá", "Edit…");
  await dialog.getByLabel("Name", { exact: true }).fill("Carla Dias");
  await press(dialog, "Save");
  assert.equal(await dialog.getByRole("alert").textContent(), "Another customer already has that name and number.");
  await press(dialog, "Merge the two…");
  await press(dialog, "Merge");
  await dialog.getByRole("heading", { name: "Carla Dias" }).waitFor();
  assert.deepEqual(names(staff), ["Carla Dias"]);
});

test("a possible duplicate is counted among what waits, and is merged from there", async (t) => {
  const shop = salon(t);
  await withANearName(shop);
  const { page, dialog, item, said } = await shop.desk("?view=waiting");
  const question = item("Rachael Adams may be the same person as Rachel Adams");
  await question.getByText("Allergic to PPD").waitFor();
  assert.equal(await page.locator("#count").textContent(), "1");
  await press(question, "Merge…");
  await press(dialog, "Merge");
  await said("now one customer, Rachel Adams.");
  await page.getByText("Nothing is waiting.").waitFor();
  assert.deepEqual(names(shop.staff), ["Rachel Adams"]);
});

test("a possible duplicate is dismissed as two people", async (t) => {
  const shop = salon(t);
  await withANearName(shop);
  const { page, item } = await shop.desk("?view=waiting");
  await press(item("may be the same person"), "Two people");
  await page.getByText("Rachael Adams and Rachel Adams stay two customers.").waitFor();
  assert.deepEqual(
    [shop.staff("pending").possible_duplicates, names(shop.staff)],
    [[], ["Rachael Adams", "Rachel Adams"]],
  );
});
