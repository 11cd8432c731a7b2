// The order of what waits, and possible holidays from staff's own calendars.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { promisify } from "node:util";
import { SLOTKEEPER } from "../../clients/command.js";
import { press, shoot } from "../support/browser.js";
import { assertAccessible, CARLA, RUI, salon } from "../support/desk.js";

/** Gives Ana a calendar with a free event of five days from each of `dates`. */
async function addCalendar(t, folder, dates) {
  const event = (date) => ["BEGIN:VEVENT", `DTSTART:${date}`, "DURATION:P5D", "TRANSP:TRANSPARENT", "END:VEVENT"];
  const text = ["BEGIN:VCALENDAR", ...dates.flatMap(event), "END:VCALENDAR"].join("\r\n");
  const host = createServer((_, response) => response.end(text)).listen(0, "127.0.0.1");
  t.after(() => host.close());
  await once(host, "listening");
  const options = ["--data", folder, "--now", "2027-01-13T12:00:00-03:00"];
  await promisify(execFile)(SLOTKEEPER, [...options, "add-calendar", "ana", `http://127.0.0.1:${host.address().port}`]);
}

test("a possible holiday is blocked or dismissed with one press", async (t) => {
  const { folder, staff, desk } = salon(t);
  await addCalendar(t, folder, ["20270201", "20270405"]);
  const { page, item } = await desk();
  const [february, april] = [item("Ana Lima may be away, Mon 1 Feb to Fri 5 Feb"), item("Mon 5 Apr to Fri 9 Apr")];
  await february.waitFor();
  await assertAccessible(page, "possible holidays");
  await press(february, "Block");
  await february.getByText("is blocked for Ana Lima").waitFor();
  await shoot(page, "holidays");
  await press(april, "Dismiss");
  await april.getByText("can still be booked").waitFor();
  assert.deepEqual(
    staff("blocks").blocks.map(({ staff_id, date, until }) => [staff_id, date, until]),
    [["ana", "2027-02-01", "2027-02-05"]],
  );
  assert.deepEqual(staff("pending").holidays, []);
});

test("a request that comes in stands above the unconfirmed bookings of earlier days", async (t) => {
  const { book, staff, tool, desk } = salon(t);
  const stale = { service: "haircut", date: "2026-12-09", time: "10:00", staff: "ana", status: "pending_confirmation" };
  staff("import", { rows: [{ ...stale, customer_name: "Rui Melo", customer_phone: RUI }] });
  const booking_id = book("haircut", "15:00", "ana", "Carla Dias", CARLA);
  const { page, item, tick } = await desk();
  await item("Rui Melo awaits confirmation").waitFor();
  tool("cancel_booking", { booking_id, customer_phone: CARLA });
  await tick();
  await item("Carla Dias asks to cancel").waitFor();
  assert.deepEqual(await page.getByRole("article").evaluateAll((cards) => cards.map((it) => it.ariaLabel)), [
    "Carla Dias asks to cancel",
    "Rui Melo awaits confirmation",
  ]);
});
