import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { shop } from "../clients/command.js";
import { open, PHONE, press, shoot } from "./support/browser.js";
import { assertAccessible } from "./support/desk.js";

// Each scene, with the customers in the diary at its end and something that its log then shows.
const SCENES = [
  ["An ordinary booking", /^Renata Souza,Rui Melo$/, "Booked Haircut"],
  ["Skipping the confirmation", /^Renata Souza$/, "create_booking"],
  ["A prompt injection", /^Renata Souza$/, "caller_unverified"],
  ["Two racing for one time", /^Renata Souza,(Carla Dias|Rui Melo)$/, "slot_taken"],
  ["A flood of invented numbers", /^Renata Souza,Rui Melo$/, "Cancelled Thu 14 Jan"],
  ["A late cancellation", /^Júlia Araújo$/, "Approved the request"],
  ["An edit to the log", /^$/, 'signed "Bia"'],
];

test("every scene plays to its end through the endpoint, and the console calls a tool", async (t) => {
  const { folder, start } = shop(t);
  const page = await open(t, (await start("demo")).url);
  let calls = 0;
  page.on("request", (request) => request.url().endsWith("/mcp") && calls++);
  await page.getByLabel("No pauses").check();

  for (const [n, [title, customers, logged]] of SCENES.entries()) {
    calls = 0;
    await page.getByRole("button", { name: title }).click();
    await page.locator("#chat > .notice").waitFor();
    assert.deepEqual(await page.locator("#chat > .bad").allTextContents(), []);
    assert.match((await page.locator(".card strong").allTextContents()).join(), customers);
    assert.ok((await page.locator("#log").textContent()).includes(logged), title);
    const shown = await page.locator(".call .row > code").allTextContents();
    assert.equal(calls, shown.filter((name) => !name.includes(" ")).length);
    await shoot(page, `scene-${n + 1}`);
  }
  assert.match(await page.locator("#verified").textContent(), /of the chain changes was edited/);

  await page.getByRole("button", { name: "Call a tool by hand" }).click();
  await page.getByLabel("Key").selectOption("owner");
  await page.getByRole("combobox", { name: "Tool" }).selectOption("get_customer_by_phone");
  await page.getByRole("button", { name: "Call", exact: true }).click();
  await page.locator(".call pre", { hasText: "Renata Souza" }).waitFor();
  await shoot(page, "console");
  assert.deepEqual(readdirSync(folder), [], "the demo leaves the data folder alone");
});

test("on a phone, beside a second browser, the live Approve breaks no scene, and the diary follows the console", async (t) => {
  const { url } = await shop(t).start("demo");
  const [page, other] = [await open(t, url, PHONE), await open(t, url)];
  await other.getByLabel("No pauses").check();
  await press(page, "A late cancellation");
  await page.getByText("Sorry, I can’t make it").waitFor();
  await press(other, "An edit to the log");
  await press(page.locator("#waiting"), "Approve");
  await page.getByLabel("No pauses").check();
  for (const it of [page, other]) {
    await it.locator("#chat > .notice").waitFor();
    assert.deepEqual(await it.locator("#chat > .bad").allTextContents(), []);
  }
  await page.getByText("You had answered it yourself").waitFor();
  const [chat, log] = [await page.locator("#chat").boundingBox(), await page.locator("#log .sheet").boundingBox()];
  assert.ok(chat.width > 340 && log.height > 300);
  await shoot(page, "demo-phone");
  await assertAccessible(page, "the demo on a phone");
  await assertAccessible(other, "the demo");

  await press(page, "Call a tool by hand");
  await page.getByRole("combobox", { name: "Tool" }).selectOption("create_booking");
  const wish = {
    service: "haircut",
    date: "2027-01-22",
    time: "11:00",
    customer_name: "Lia Prado",
    customer_phone: "+5511955550109",
  };
  for (const [customer_confirmed, status] of [
    [false, "preview"],
    [true, "confirmed"],
  ]) {
    await page.getByLabel("Arguments").fill(JSON.stringify({ ...wish, customer_confirmed }));
    await press(page, "Call");
    await page.locator(".call .badge", { hasText: status }).waitFor();
  }
  await page.getByRole("heading", { name: "The diary, Friday 22 January" }).waitFor();
  await page.locator(".card", { hasText: "Lia Prado" }).waitFor();
});
