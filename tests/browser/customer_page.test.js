import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import ICAL from "ical.js";
import { shop } from "../clients/command.js";
import { assertSupported, CUSTOMERS } from "./support/baseline.js";
import { open, shoot } from "./support/browser.js";

const PHONE = { width: 360, height: 740 };

test("on a phone without JavaScript, a customer follows her text, confirms, moves and cancels", async (t) => {
  const { run, staff, start } = shop(t);
  run(["apply", "infra/cli/samples/salon.toml"]);
  const { printed } = await start("serve");
  const book = (time, customer_name, customer_phone) =>
    staff("book", { service: "haircut", date: "2027-01-16", time, staff: "ana", customer_name, customer_phone });
  const { id } = book("10:00", "Carla Dias", "+5511955550100").booking;
  const [link] = (await printed(/is booked/)).match(/http\S+/);
  const hers = () => staff("bookings").bookings.find((it) => it.id === id);

  const page = await open(t, link, PHONE, { javaScriptEnabled: false });
  const press = (name, role = "button") => page.getByRole(role, { name, exact: true }).click();
  async function fits() {
    assert.ok((await page.locator("main").boundingBox()).width <= PHONE.width);
    await assertSupported(page, CUSTOMERS);
  }
  assert.match(await page.locator("main").innerText(), /Sat, 16 Jan, 10:00.*Ana Lima.*Rua Harmonia/s);
  await fits();
  await shoot(page, "page");
  await page.emulateMedia({ colorScheme: "dark" });
  await shoot(page, "page-dark");
  await press("I'll be there");
  await page.getByText("Thank you").waitFor();
  assert.equal(hers().attending, true);

  const [download] = await Promise.all([page.waitForEvent("download"), press("Add to my calendar", "link")]);
  const calendar = new ICAL.Component(ICAL.parse(readFileSync(await download.path(), "utf8")));
  const event = new ICAL.Event(calendar.getFirstSubcomponent("vevent"));
  assert.equal(event.startDate.toJSDate().toISOString(), "2027-01-16T13:00:00.000Z");

  const choose = async (time) => {
    await page.getByText("Sat, 16 Jan", { exact: true }).click();
    await page.getByRole("radio", { name: time }).check();
  };
  await press("Move to another time", "link");
  await choose("12:00");
  await fits();
  await shoot(page, "page-move");
  book("12:00", "Rui Melo");
  await press("Move to this time");
  await page.getByText("That time is no longer free").waitFor();
  await choose("09:00");
  await press("Move to this time");
  await printed(/It is now Haircut with Ana Lima on Sat, 16 Jan at 09:00/);
  await page.reload();
  assert.equal(hers().start, "09:00");

  await press("Cancel the booking", "link");
  assert.equal(hers().status, "confirmed");
  await fits();
  await press("Yes, cancel it");
  await page.getByText("This booking is cancelled.").waitFor();
  assert.equal(hers().status, "cancelled");
});
