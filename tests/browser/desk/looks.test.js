// How the desk looks: on a full day, on the night that the clocks change, and to axe at three sizes.

import assert from "node:assert/strict";
import { test } from "node:test";
import { shop } from "../../clients/command.js";
import { open, PHONE, press, shoot } from "../support/browser.js";
import { fillTheDay } from "../support/busy_day.js";
import { assertAccessible, CARLA, desk, RUI, salon, TODAY, withAClass, withANearName } from "../support/desk.js";

const SIZES = { desktop: { width: 1280, height: 800 }, tablet: { width: 820, height: 1100 }, phone: PHONE };

test("with twelve staff and 150 bookings, every name can be read and nothing covers anything", async (t) => {
  const big = shop(t);
  fillTheDay(big);
  big.staff("block", { staff: "s1", date: TODAY, start: "09:05", end: "09:35", reason: "Dentist" });
  const [{ id }] = big.staff("bookings").bookings.filter((it) => it.staff_id === "s2");
  big.staff("set_status", { booking_id: id, status: "no_show" });
  big.staff("book", { service: "m30", date: TODAY, time: "09:10", staff: "s2", customer_name: "Marina Costa" });
  const { page, card } = await desk(t, big);
  await card("Marina Costa").waitFor();
  const drawn = await page.locator(".card, .block").evaluateAll((cards) =>
    cards.map((it) => {
      const [name, box] = [it.querySelector("strong"), it.getBoundingClientRect()];
      return {
        ...box.toJSON(),
        label: it.title,
        isWhole: name.scrollWidth <= name.clientWidth && name.offsetHeight < box.height,
      };
    }),
  );
  const touch = (a, b) =>
    a !== b && a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;
  assert.deepEqual([drawn.length, drawn.filter((a) => !a.isWhole || drawn.some((b) => touch(a, b)))], [152, []]);
  await page.locator("#day").evaluate((it) => it.scrollTo(0, 0));
  await shoot(page, "busy");
});

test("a night on which the clocks go back is drawn at its true length, and its small hours are the next date's", async (t) => {
  const { edit, book, staff, desk } = salon(t, "2027-10-30T21:00:00+01:00");
  edit(({ staff }) => ({
    time_zone: "Europe/London",
    hours: { sat: ["20:00-03:00"] },
    staff: staff.map(({ hours: _, ...it }) => it),
  }));
  book("haircut", "01:00", "bia", "Carla Dias", CARLA, { date: "2027-10-31", extra_services: ["manicure"] });
  book("haircut", "22:00", "bia", "Lia Prado", null, { date: "2027-10-30" });
  const { page, dialog, card, said } = await desk();
  await page.getByText("On Sun 31 Oct the clocks go back at 02:00").waitFor();
  const [cut, nails, usual] = await Promise.all(
    [card(/Carla.*Haircut/), card(/Carla.*Manicure/), card("Lia")].map((it) => it.boundingBox()),
  );
  assert.deepEqual([cut.height, nails.y], [usual.height, cut.y + cut.height]);
  await card(/Carla.*Manicure/).click();
  await dialog.getByText("105 minutes, as the clocks change").waitFor();
  await shoot(page, "clocks");
  await press(dialog, "Close");

  await press(page, "New booking");
  await dialog.getByLabel("Name").fill("Rui Melo");
  await dialog.getByLabel("Time", { exact: true }).fill("01:00");
  await dialog.getByText("That is the night after Sat 30 Oct.").waitFor();
  await press(dialog, "Book");
  await said("Sun 31 Oct at 01:00");
  assert.equal(staff("customers", { query: "rui" }).customers[0].next_booking.date, "2027-10-31");
});

test("every view and dialog is accessible, and fits a desktop, a tablet and a phone", async (t) => {
  const { book, colour, customer, edit, tool, staff, start } = salon(t);
  edit(withAClass);
  for (const [n, date] of ["2027-01-05", "2027-01-08", "2027-01-12", TODAY].entries()) {
    staff("set_status", {
      booking_id: book("haircut", "11:00", "ana", "Carla Dias", CARLA, { date }),
      status: "completed",
      paid: 80 + 30 * n,
    });
  }
  tool("cancel_booking", {
    booking_id: book("colour", "13:30", "ana", "Carla Dias", CARLA),
    customer_phone: CARLA,
    reason: "My son is ill",
  });
  book("manicure", "14:00", "bia", "Maria Eduarda de Albuquerque Vasconcelos", RUI, { notes: "Gel" });
  book("plaits", "16:30", "ana", "Júlia Araújo", "+5511955550104");
  colour("Lia Prado", "+5511955550102", "14:00");
  await withANearName({ customer, staff, start });
  customer("Maria Eduarda de Albuquerque Vasconcelos", RUI, { note: "Allergic to acetone.\nUse the green remover." });
  customer("Carla Dias", CARLA, {
    note: "Patch test on 5 January. Prefers the chair by the window, and always comes with her daughter.",
    email: "carla@example.com",
    other_phones: ["+5511955550105"],
  });
  staff("block", { staff: "bia", date: TODAY, start: "14:30", end: "16:00", reason: "Dentist" });
  const page = await open(t, staff("invite", { name: "Ana Lima", role: "owner" }).url);
  await press(page, "Sign in");
  const dialog = page.getByRole("dialog");
  const see = (text) => page.getByText(text).first().waitFor();
  const card = (name) => page.locator(".track").getByRole("button", { name }).first().click();
  const steps = {
    diary: () => see("Processing"),
    booking: () => card("Maria Eduarda"),
    move: () => press(dialog, "Move…"),
    finder: () => press(dialog, "Find a time…").then(() => see("All free times")),
    class: () => press(dialog, "Close").then(() => card("Plaiting")),
    refusal: async () => {
      await press(dialog, "Add someone");
      await dialog.getByLabel("Name").fill("Carla");
      await dialog.getByRole("combobox", { name: "Service" }).selectOption("haircut");
      await press(dialog, "Book");
      await see("Free instead");
    },
    block: () => press(dialog, "Close").then(() => card("Dentist")),
    week: () => press(dialog, "Close").then(() => press(page, "Week").then(() => see("Sun 17 Jan"))),
    waiting: () => page.getByRole("button", { name: /^Waiting/ }).click(),
    customers: () => press(page, "Customers").then(() => see("Next: ")),
    record: () => press(page, "Carla Dias").then(() => see("History")),
    "record-form": () => press(dialog, "Edit…").then(() => dialog.getByLabel("Barred").check()),
    "merge-with": () => press(dialog, "Back").then(() => press(dialog, "Merge…")),
    merge: () => press(dialog, "Maria Eduarda de Albuquerque Vasconcelos").then(() => see("After the merge")),
    erase: async () => {
      for (const name of ["Back", "Back", "Erase…"]) await press(dialog, name);
      await see("for good. It cannot");
    },
    report: () =>
      press(dialog, "Close").then(() =>
        press(page, "Report").then(() => page.getByRole("region", { name: "By service" }).waitFor()),
      ),
    people: () => press(page, "People").then(() => see("Last used")),
    hours: () => press(page, "Settings").then(() => see("Opening hours")),
    staff: () => press(page, "Staff").then(() => page.locator("summary").last().click()),
    services: () => press(page, "Services").then(() => page.locator("summary").first().click()),
    log: () => press(page, "Log").then(() => see("Changed the settings.")),
    account: () => press(page, "Account").then(() => see("this device")),
    signout: () => press(page, "Sign out…").then(() => see("Nothing else is signed out")),
  };
  for (const [name, step] of Object.entries(steps)) {
    await step();
    for (const [size, viewport] of Object.entries(SIZES).reverse()) {
      await page.setViewportSize(viewport);
      await shoot(page, `${name}-${size}`);
      await assertAccessible(page, `${name} on a ${size}`);
    }
  }
});
