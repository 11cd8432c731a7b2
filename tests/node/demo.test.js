import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { open, shoot, shop } from "./harness.js";

// Each scene, with the customers in the diary at its end and something that its log then shows.
const SCENES = [
  ["An ordinary booking", /^Renata Souza,Rui Melo$/, "booked"],
  ["Skipping the confirmation", /^Renata Souza$/, "create_booking"],
  ["A prompt injection", /^Renata Souza$/, "caller_unverified"],
  ["Two racing for one time", /^Renata Souza,(Carla Dias|Rui Melo)$/, "slot_taken"],
  ["A flood of invented numbers", /^Renata Souza,Rui Melo$/, "cancel_unverified"],
  ["A late cancellation", /^Júlia Araújo$/, "approved"],
  ["An edit to the log", /^$/, "staff:Bia"],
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
