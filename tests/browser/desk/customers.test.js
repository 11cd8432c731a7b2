// The list of customers, and adding, changing, exporting and erasing one.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { press } from "../support/browser.js";
import { CARLA, FRIDAY, intercept, RUI, salon } from "../support/desk.js";
import { signedIn } from "../support/hosted.js";

const [CARER, SPARE] = ["+5511955550102", "+5511955550103"];

/** More names than a page of the list holds, in order from "Client Aa". */
const MANY = Array.from({ length: 210 }, (_, n) => `Client ${String.fromCharCode(65 + n / 26, 97 + (n % 26))}`);

function importClients({ folder, run }, names) {
  const path = join(folder, "clients.csv");
  writeFileSync(path, ["Name,Phone", ...names.map((name, n) => `${name},+55119555${51000 + n}`)].join("\n"));
  run(["import", "--clients", path]);
}

/** Presses "Show more" until the list is whole. */
async function showEveryone(page, total) {
  const lines = page.getByRole("listitem");
  await page.getByText(` of ${total}.`).waitFor();
  for (let shown = await lines.count(); shown < total; shown = await lines.count()) {
    await press(page, "Show more");
    await lines.nth(shown).waitFor();
  }
}

test("a record has the next visit first, and its note and bar are set and undone", async (t) => {
  const { book, staff, desk } = salon(t);
  for (const date of ["2026-12-02", "2027-02-03", FRIDAY])
    book("haircut", "10:00", "ana", "Júlia Araújo", CARLA, { date });
  const { page, dialog, said } = await desk("?view=customers");
  await page.getByLabel("Name, number or booking").pressSequentially("0100");
  await press(page, "Júlia Araújo");
  await dialog.getByText("1 visit, 0 no-shows").waitFor();
  assert.deepEqual(await dialog.locator("li > button").allTextContents(), [
    "Fri 15 Jan 2027 at 10:00",
    "Wed 3 Feb 2027 at 10:00",
    "Wed 2 Dec 2026 at 10:00",
  ]);
  await press(dialog, "Edit…");
  await dialog.getByLabel("Note").fill("Owes for December");
  await dialog.getByLabel("Barred").check();
  await press(dialog, "Save");
  await dialog.locator(".notice", { hasText: "Owes for December" }).waitFor();
  const isBarred = () => staff("customers", { query: "julia" }).customers[0].barred;
  assert.equal(isBarred(), true);
  await press(dialog, "Undo");
  await said("no longer barred");
  assert.equal(isBarred(), false);
});

test("the view opens with everyone by name, a page at a time", async (t) => {
  const shop = salon(t);
  importClients(shop, MANY.toReversed());
  const { page } = await shop.desk("?view=customers");
  await showEveryone(page, MANY.length);
  assert.deepEqual(await page.locator("li button").allTextContents(), MANY);
  assert.equal(await page.getByRole("button", { name: "Show more" }).count(), 0);
});

test("a change made elsewhere keeps the pages that are shown", async (t) => {
  const shop = salon(t);
  importClients(shop, MANY);
  const { page, tick } = await shop.desk("?view=customers");
  await showEveryone(page, MANY.length);
  shop.customer("Zélia Neves", CARLA);
  await tick();
  await page.getByText("211 customers.").waitFor();
  assert.equal(await page.locator("li button").last().textContent(), "Zélia Neves");
});

test("a customer with no number is added", async (t) => {
  const { staff, desk } = salon(t);
  const { page, dialog, said } = await desk("?view=customers");
  await page.getByText("There are no customers yet.").waitFor();
  await press(page, "Add a customer");
  await dialog.getByLabel("Name", { exact: true }).fill("Helen Park");
  await dialog.getByLabel("Note").fill("Deaf: write to her");
  await press(dialog, "Add");
  await said("Helen Park is added.");
  await page.getByRole("listitem").getByText("Deaf: write to her").waitFor();
  assert.deepEqual(
    staff("customers").customers.map(({ name, phone }) => [name, phone]),
    [["Helen Park", null]],
  );
});

test("adding someone who is known changes nothing, and leads to their record", async (t) => {
  const { customer, record, desk } = salon(t);
  const id = customer("Ann-Marie Cole", CARLA, { note: "Allergic to PPD" });
  const { page, dialog } = await desk("?view=customers");
  await press(page, "Add a customer");
  await dialog.getByLabel("Name", { exact: true }).fill("ann marie cole");
  await dialog.getByLabel("Phone (optional)").fill("11 95555-0100");
  await dialog.getByLabel("Note").fill("Likes tea");
  await press(dialog, "Add");
  await press(dialog, "Open their record");
  await dialog.getByRole("heading", { name: "Ann-Marie Cole" }).waitFor();
  assert.equal(record(id).note, "Allergic to PPD");
});

test("every field of a record is changed, and Undo puts them all back", async (t) => {
  const { customer, record, desk } = salon(t);
  const id = customer("Carla Dias", CARLA);
  const fields = () => {
    const { name, email, language, texts, other_phones, spare_phones, other_names } = record(id);
    return [name, email, language, texts, other_phones, spare_phones, other_names];
  };
  const before = fields();
  const { dialog, openRecord, said } = await desk("?view=customers");
  await openRecord("Carla Dias", "Edit…");
  await dialog.getByLabel("Name", { exact: true }).fill("Carla Melo");
  await dialog.getByLabel("Email").fill("carla@example.com");
  await dialog.getByLabel("Language").selectOption("Spanish");
  await dialog.getByLabel("Gets texts").uncheck();
  await dialog.getByLabel("Numbers that may act for them").fill("11 95555-0102\n");
  await dialog.getByLabel("Spare numbers").fill(`${SPARE}\n\n${RUI}`);
  await dialog.getByLabel("Other names").fill("Cacá");
  await press(dialog, "Save");
  await dialog.getByRole("link", { name: CARER }).waitFor();
  assert.deepEqual(fields(), ["Carla Melo", "carla@example.com", "es", false, [CARER], [SPARE, RUI], ["Cacá"]]);
  await press(dialog, "Undo");
  await said("Carla Dias’s record is saved.");
  assert.deepEqual(fields(), before);
});

test("a new number is said to take the bookings, and does", async (t) => {
  const { book, staff, desk } = salon(t);
  book("haircut", "10:00", "ana", "Carla Dias", CARLA, { date: FRIDAY });
  const { dialog, openRecord, said } = await desk("?view=customers");
  await openRecord("Carla Dias", "Edit…");
  await dialog.getByLabel("Phone (optional)").fill(RUI);
  await dialog.getByText("The new number takes this customer’s bookings").waitFor();
  await press(dialog, "Save");
  await said("with the new number. 1 booking went with it.");
  await dialog.getByRole("link", { name: RUI }).waitFor();
  assert.equal(staff("customer", { customer_name: "Carla Dias", customer_phone: RUI }).upcoming.length, 1);
});

test("a form that bars a number names everyone on it", async (t) => {
  const { customer, desk } = salon(t);
  for (const name of ["Carla Dias", "Nina Dias", "Otto Dias"]) customer(name, CARLA);
  const { dialog, openRecord, said } = await desk("?view=customers");
  await openRecord("Carla Dias", "Edit…");
  await dialog.getByLabel("Barred").check();
  await dialog.getByText("so it stops Carla Dias, Nina Dias and Otto Dias.").waitFor();
  await press(dialog, "Save");
  await said("The number is barred, for Carla Dias, Nina Dias and Otto Dias.");
});

test("a barred customer's new number names those whom the bar would then stop", async (t) => {
  const { customer, desk } = salon(t);
  customer("Carla Dias", CARLA, { barred: true });
  customer("Rui Melo", RUI);
  const { dialog, openRecord } = await desk("?view=customers");
  await openRecord("Carla Dias", "Edit…");
  await dialog.getByLabel("Phone (optional)").fill("11 95555-0101");
  await dialog.getByText("so it stops Carla Dias and Rui Melo.").waitFor();
});

test("a barred number on which no one is named is opened and changed", async (t) => {
  const { staff, desk } = salon(t);
  staff("set_customer", { customer_phone: CARLA, barred: true, note: "Prank calls" });
  const { dialog, openRecord, said } = await desk("?view=customers");
  await openRecord("No name", "Edit…");
  assert.equal(await dialog.getByLabel("Note").inputValue(), "Prank calls");
  await dialog.getByLabel("Note").fill("Has said sorry");
  await dialog.getByLabel("Barred").uncheck();
  await press(dialog, "Save");
  await said("no longer barred");
  assert.deepEqual(
    staff("customers").customers.map(({ name, note, barred }) => [name, note, barred]),
    [["", "Has said sorry", false]],
  );
});

test("an export is one file with the bookings of every page", async (t) => {
  const { book, record, staff, customer, desk } = salon(t);
  const id = customer("Carla Dias", CARLA, { note: "Allergic to PPD" });
  book("haircut", "14:00", "ana", "Carla Dias", CARLA, { repeat: { count: 30 } });
  const dates = record(id).upcoming.map(({ date }) => date);
  assert.ok(staff("export_customer", { customer_id: id }).cursor);
  const { page, openRecord } = await desk("?view=customers");
  const [download] = await Promise.all([page.waitForEvent("download"), openRecord("Carla Dias", "Export")]);
  const file = JSON.parse(readFileSync(await download.path(), "utf8"));
  assert.equal(download.suggestedFilename(), `${id}.json`);
  assert.deepEqual(Object.keys(file).sort(), ["bookings", "customer", "messages", "waitlist"]);
  assert.deepEqual([file.customer.note, file.bookings.map(({ date }) => date).sort()], ["Allergic to PPD", dates]);
});

test("an export that gets no answer says so", async (t) => {
  const { customer, desk } = salon(t);
  customer("Carla Dias", CARLA);
  const { page, openRecord, said } = await desk("?view=customers");
  await intercept(page, "export_customer", (route) => route.abort());
  await openRecord("Carla Dias", "Export");
  await said("Exporting Carla Dias: not done. Slotkeeper is not answering.");
});

test("the owner sees what an erasure would take, and erases a mother but not her daughter", async (t) => {
  const { book, staff, stored, start } = salon(t);
  const mothers = book("haircut", "14:00", "ana", "Carla Dias", CARLA);
  const daughters = book("haircut", "16:00", "ana", "Nina Dias", CARLA);
  await start("serve");
  const page = await signedIn(t, staff("invite", { name: "Ana", role: "owner" }).url);
  const dialog = page.getByRole("dialog");
  await press(page, "Customers");
  await press(page, "Carla Dias");
  await press(dialog, "Erase…");
  await dialog.getByText("1 upcoming booking will be cancelled.").waitFor();
  await dialog.getByText("Nina Dias will not be erased.").waitFor();
  assert.equal(stored(mothers).status, "confirmed");
  await press(dialog, "Erase for good");
  await page.getByText("1 customer.").waitFor();
  assert.equal(await dialog.count(), 0);
  assert.deepEqual([stored(mothers).status, stored(daughters).status], ["cancelled", "confirmed"]);
  assert.deepEqual(await page.locator("li button").allTextContents(), ["Nina Dias"]);
});

test("the front desk is offered everything but erasure", async (t) => {
  const { customer, staff, start } = salon(t);
  customer("Carla Dias", CARLA);
  await start("serve");
  const page = await signedIn(t, staff("invite", { name: "Dora", role: "front_desk" }).url);
  await press(page, "Customers");
  await press(page, "Carla Dias");
  await page.getByRole("heading", { name: "History" }).waitFor();
  assert.deepEqual(await page.locator(".buttons > button").allTextContents(), ["Book…", "Edit…", "Merge…", "Export"]);
});

test("adding a customer who wants no texts leaves them on for the others on her number", async (t) => {
  const { customer, staff, desk } = salon(t);
  customer("Carla Dias", CARLA);
  const { page, dialog, said } = await desk("?view=customers");
  await press(page, "Add a customer");
  await dialog.getByLabel("Name", { exact: true }).fill("Nina Dias");
  await dialog.getByLabel("Phone (optional)").fill(CARLA);
  await dialog.getByText("Also on this number: Carla Dias.").waitFor();
  await dialog.getByLabel("Gets texts").uncheck();
  await press(dialog, "Add");
  await said("Nina Dias is added, and gets no texts.");
  assert.deepEqual(
    staff("customers").customers.map(({ opted_out }) => opted_out),
    [false, true],
  );
});

test("the note on a whole number is changed apart from the customer's own", async (t) => {
  const { customer, record, staff, desk } = salon(t);
  staff("set_customer", { customer_phone: CARLA, note: "Prank calls" });
  const id = customer("Carla Dias", CARLA, { note: "Allergic to PPD" });
  const { dialog, openRecord, said } = await desk("?view=customers");
  await openRecord("Carla Dias", "Edit…");
  await dialog.getByLabel("About everyone on this number").fill("");
  await press(dialog, "Save");
  await said("record is saved");
  assert.deepEqual([record(id).shared_note, record(id).note], ["", "Allergic to PPD"]);
});

test("a wrong number or address in a record is named as the form names it", async (t) => {
  const { customer, desk } = salon(t);
  customer("Carla Dias", CARLA);
  const { dialog, openRecord } = await desk("?view=customers");
  await openRecord("Carla Dias", "Edit…");
  await dialog.getByLabel("Email").fill("carla at example");
  await press(dialog, "Save");
  await dialog.getByText("The email address must be one address, such as ana@example.com.").waitFor();
  await dialog.getByLabel("Other names").fill("a".repeat(300));
  await press(dialog, "Save");
  assert.match(
    await dialog.getByRole("alert").textContent(),
    /^One of the other names is longer than \d+ characters\.$/,
  );
});
