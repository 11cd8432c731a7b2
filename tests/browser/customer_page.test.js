import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import ICAL from "ical.js";
import { shop } from "../clients/command.js";
import { assertSupported, CUSTOMERS } from "./support/baseline.js";
import { open, shoot } from "./support/browser.js";

const PHONE = { width: 360, height: 740 };
const CARLA = { service: "haircut", date: "2027-01-16", customer_name: "Carla Dias", customer_phone: "+5511955550100" };

/** Serves the sample salon, lets `book` make a booking, and follows the link in its text without JavaScript. */
async function followHerText(t, book) {
  const { run, staff, start } = shop(t);
  run(["apply", "infra/cli/samples/salon.toml"]);
  const { printed } = await start("serve");
  book(staff);
  const [link] = (await printed(/\/b\//)).match(/http\S+/);
  const page = await open(t, link, PHONE, { javaScriptEnabled: false });
  return {
    page,
    staff,
    printed,
    press: (name, role = "button", scope = page) => scope.getByRole(role, { name, exact: true }).click(),
    /** Checks that the view fits the phone and its oldest browser, and saves its pictures. */
    async look(name) {
      for (const part of await page.locator(".card, .card a, .card button, label").all()) {
        const box = await part.boundingBox();
        assert.ok(!box || (box.x >= 0 && box.x + box.width <= PHONE.width), await part.innerText());
      }
      await assertSupported(page, CUSTOMERS);
      for (const colorScheme of ["dark", "light"]) {
        await page.emulateMedia({ colorScheme });
        await shoot(page, `${name}-${colorScheme}`, { fullPage: true });
      }
    },
  };
}

/** Books as an agent with a key of this `role`. */
function bookAs(staff, role, wish) {
  for (const customer_confirmed of [false, true]) {
    staff("call_tool", { role, tool: "create_booking", arguments: { ...CARLA, ...wish, customer_confirmed } });
  }
}

test("on a phone without JavaScript, a customer follows her text, confirms, moves and cancels", async (t) => {
  const { page, staff, printed, press, look } = await followHerText(t, (staff) =>
    staff("book", { ...CARLA, time: "10:00", staff: "ana", repeat: { count: 4, every_weeks: 2 } }),
  );
  const { id } = staff("bookings").bookings[0];
  const hers = () => staff("bookings").bookings.find((it) => it.id === id);
  assert.match(await page.locator("body").innerText(), /Carla.*Sat, 16 Jan, 10:00.*Ana Lima.*every 2 weeks.*Harmonia/s);
  await look("page");
  await press("I'll be there");
  await page.getByText("Thank you").waitFor();
  assert.equal(hers().attending, true);

  const [download] = await Promise.all([page.waitForEvent("download"), press("Add to my calendar", "link")]);
  const calendar = new ICAL.Component(ICAL.parse(readFileSync(await download.path(), "utf8")));
  const event = new ICAL.Event(calendar.getFirstSubcomponent("vevent"));
  assert.equal(event.startDate.toJSDate().toISOString(), "2027-01-16T13:00:00.000Z");

  await press("Move to another time", "link");
  await page.getByRole("group", { name: "Sat, 16 Jan" }).waitFor();
  await page.locator("label", { hasText: /^Fri15Jan$/ }).click();
  await page.getByRole("radio", { name: "14:00" }).check();
  await look("page-move");
  staff("book", { service: "haircut", date: "2027-01-15", time: "14:00", staff: "ana", customer_name: "Rui Melo" });
  await press("Move to this time");
  await page.getByText("That time is no longer free").waitFor();
  await page.getByRole("radio", { name: "16:00" }).check();
  await press("Move to this time");
  await printed(/Fri, 15 Jan at 16:00/);
  await page.reload();
  assert.equal(hers().start, "16:00");

  await press("Cancel the booking", "link");
  assert.equal(hers().status, "confirmed");
  await look("page-cancel");
  await press("Yes, cancel it");
  await page.getByText("This booking is cancelled.").waitFor();
  assert.equal(hers().status, "cancelled");
});

test("a mother cancels only her child's place, and then stops texts, in her own language", async (t) => {
  const { page, staff, press, look } = await followHerText(t, (staff) =>
    bookAs(staff, "front_desk", { time: "10:00", also_for: ["Nina Dias"], language: "pt" }),
  );
  await look("page-party");
  await press("Cancelar", "link", page.getByRole("region", { name: "Nina" }));
  await page.getByText("apenas o horário de Nina").waitFor();
  await press("Sim, cancelar");
  await page.getByRole("region", { name: "Nina" }).getByText("Cancelado").waitFor();
  const statuses = Object.fromEntries(staff("bookings").bookings.map((it) => [it.customer, it.status]));
  assert.deepEqual(statuses, { "Carla Dias": "confirmed", "Nina Dias": "cancelled" });

  await press("Parar de receber mensagens");
  await page.getByText("Não enviamos mensagens").waitFor();
  await look("page-party-stopped");
  await press("Mudar", "link");
  await look("page-party-move");
});

test("she sees what a stranger booked under her number before she clears it", async (t) => {
  const { page, staff, press, look } = await followHerText(t, (staff) => {
    bookAs(staff, "customer", { time: "10:00", also_for: ["Nina Dias"] });
    bookAs(staff, "customer", { time: "11:00", date: "2027-01-19" });
  });
  await look("page-stranger");
  await press("This wasn't me", "link");
  assert.equal(await page.getByRole("listitem").count(), 3);
  await look("page-disown");
  await press("Yes, clear it all");
  await page
    .getByText(/cancelled/i)
    .first()
    .waitFor();
  assert.deepEqual(new Set(staff("bookings").bookings.map((it) => it.status)), new Set(["cancelled"]));
});
