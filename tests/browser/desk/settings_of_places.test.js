// Settings keeps and edits places, who works where, and what agents may sell. All of it is done on a phone.

import assert from "node:assert/strict";
import { test } from "node:test";
import { press, shoot } from "../support/browser.js";
import { assertAccessible, salon } from "../support/desk.js";
import { PLACES, twoPlaces, withAClassAtMoema } from "../support/places.js";
import { openSettings } from "../support/settings.js";

/** A salon that uses every setting about places and selling. */
function withEverything(t) {
  const made = twoPlaces(t);
  made.edit(withAClassAtMoema);
  made.edit(({ services: [haircut, colour, manicure, plaits], staff: [ana, { hours, ...bia }] }) => ({
    places: [{ ...PLACES[0], hours: { wed: ["09:00-16:00"] }, closed: ["2027-05-05"] }, PLACES[1]],
    services: [
      { ...haircut, price_from: true, ask: "Long or short hair?" },
      { ...colour, offer: "staff_only" },
      { ...manicure, offer: "add_on" },
      plaits,
    ],
    staff: [
      { ...ana, new_customers: false, special_hours: { "2027-03-11": ["09:00-12:00 @south"] } },
      { ...bia, rota: { starts: "2027-01-04", weeks: [hours, { wed: ["09:00-12:00@north"] }] } },
    ],
  }));
  return made;
}

test("a save loses no setting about places or selling, after every entry has been opened", async (t) => {
  const { page, entry, review, save, file } = await openSettings(withEverything(t));
  const before = file();
  const sections = { Staff: before.staff, Services: before.services, Places: before.places };
  for (const [section, entries] of Object.entries(sections)) {
    for (const { id, name } of entries) {
      await (await entry(section, name)).locator("summary").evaluate((it) => it.scrollIntoView());
      await shoot(page, `settings-${id}`);
    }
    await assertAccessible(page, section);
  }
  await press(page, "Facts");
  await page.getByLabel("Address").fill("Rua Nova 1");
  assert.equal((await review()).length, 1);
  await save();
  assert.deepEqual(file(), { ...before, address: "Rua Nova 1" });
});

test("hours keep their place when their times change, and the review names places", async (t) => {
  const { page, entry, review, save, file } = await openSettings(withEverything(t));
  const ana = await entry("Staff", "Ana Lima");
  await ana.getByLabel("Wednesday, hours").fill("");
  await ana.getByLabel("Wednesday, hours").pressSequentially("09:00-12:00, 13:00-15:00");
  await press(ana, "Add hours on Thursday");
  await ana.getByLabel("Thursday, hours").fill("10:00-12:00");
  await ana.getByLabel("Thursday, place").selectOption("Moema");
  await press(ana, "Add hours on Saturday");
  await press(ana, "Remove the hours of Friday");
  await ana.getByLabel("That day, hours").fill("09:00-11:00");
  await ana.getByLabel("That day, hours").scrollIntoViewIfNeeded();
  await shoot(page, "settings-special");
  const bia = await entry("Staff", "Bia Rocha");
  await bia.getByRole("group", { name: "Week 2" }).getByLabel("Wednesday, place").selectOption("Moema");
  assert.deepEqual((await review()).sort(), [
    "Staff, Ana Lima, hours, Friday: 09:00-19:00 at Moema → none",
    "Staff, Ana Lima, hours, Thursday: none → 10:00-12:00 at Moema",
    "Staff, Ana Lima, hours, Wednesday: 09:00-15:00 at Santana, 15:30-19:00 at Moema → 09:00-12:00 at Santana, 13:00-15:00 at Santana, 15:30-19:00 at Moema",
    "Staff, Ana Lima, special hours, 2027-03-11: 09:00-12:00 at Moema → 09:00-11:00 at Moema",
    "Staff, Bia Rocha, rota, weeks, 2, Wednesday: 09:00-12:00 at Santana → 09:00-12:00 at Moema",
  ]);
  await save();
  const [{ hours }, { rota }] = file().staff;
  assert.deepEqual(hours.wed, ["09:00-12:00 @north", "13:00-15:00 @north", "15:30-19:00 @south"]);
  assert.deepEqual([hours.thu, hours.fri, hours.sat], [["10:00-12:00 @south"], undefined, []]);
  assert.deepEqual(rota.weeks[1], { wed: ["09:00-12:00 @south"] });
});

test("places, rooms, sessions and what agents may sell are edited, and reviewed in plain words", async (t) => {
  const { page, entry, review, save, file } = await openSettings(withEverything(t));
  const moema = await entry("Places", "Moema");
  await moema.getByText("To remove it, first give another place to Ana Lima, Bia Rocha and Plaiting.").waitFor();
  assert.ok(await moema.getByRole("button", { name: "Remove Moema" }).isDisabled());
  await moema.getByLabel("Address").fill("Rua Beta 20");
  await moema.getByLabel("Open at the business’s hours").uncheck();
  await moema.getByLabel("Friday").fill("09:00-17:00");
  await page.getByLabel("Minutes to travel").fill("20");
  await page.getByLabel("Wash basin").selectOption("Any place");
  await (await entry("Staff", "Ana Lima")).getByLabel("Takes new customers").check();
  await (await entry("Staff", "Bia Rocha")).getByLabel("Takes new customers").uncheck();
  const haircut = await entry("Services", "Haircut");
  await haircut.getByLabel("Quote it as").uncheck();
  await haircut.getByLabel("What to ask").fill("");
  await haircut.getByLabel("Agents may book it").selectOption("staff_only");
  const manicure = await entry("Services", "Manicure");
  await manicure.getByLabel("Agents may book it").selectOption("By itself");
  await manicure.getByLabel("What to ask").fill("Gel or polish?");
  await (await entry("Services", "Plaiting")).getByLabel("Wednesday 18:00 with Ana Lima").selectOption("");
  assert.deepEqual((await review()).sort(), [
    "Places, Moema, address: Rua Beta 2 → Rua Beta 20",
    "Places, Moema, hours, Friday: none → 09:00-17:00",
    "Places, Moema, hours, Thursday: none → 09:00-19:00",
    "Places, Moema, hours, Wednesday: none → 09:00-19:00",
    "Rooms and equipment, Wash basin, place: Santana → not fixed",
    "Rules, minutes to travel between places: 30 → 20",
    "Services, Haircut, agents may book it: by itself → never, as only staff book it",
    "Services, Haircut, quoted as “from”: yes → no",
    "Services, Haircut, what to ask: Long or short hair? → none",
    "Services, Manicure, agents may book it: only with another service → by itself",
    "Services, Manicure, what to ask: none → Gel or polish?",
    "Services, Plaiting, Wednesday 18:00 with Ana Lima, place: Moema → not fixed",
    "Staff, Ana Lima, takes new customers: no → yes",
    "Staff, Bia Rocha, takes new customers: yes → no",
  ]);
  await shoot(page, "settings-review");
  await save();
  const { rules, services, staff } = file();
  assert.deepEqual(
    [rules.travel_minutes, services[0].offer, services[0].ask, services[2].offer, staff[1].new_customers],
    [20, "staff_only", undefined, undefined, false],
  );
});

test("a salon opens a second place, and then goes back to none with its hours intact", async (t) => {
  const made = salon(t);
  made.book("haircut", "14:00", "ana", "Carla Dias");
  const { page, entry, review, save, file } = await openSettings(made);
  const before = file();
  await press(page, "Facts");
  assert.equal(await page.getByRole("button", { name: "Places", exact: true }).count(), 0);
  await press(page, "We work at more than one place");
  for (const { name, address } of PLACES) {
    await page.getByLabel("A new place’s name").fill(name);
    await press(page, "Add");
    await page
      .locator("details[open]", { hasText: `Remove ${name}` })
      .getByLabel("Address")
      .fill(address);
  }
  await (await entry("Staff", "Bia Rocha")).getByLabel("Put all their usual hours at").selectOption("Moema");
  assert.ok((await review()).includes("Staff, Bia Rocha, hours, Friday: 12:00-20:00 → 12:00-20:00 at Moema"));
  await save();
  assert.deepEqual(
    file().staff.map(({ hours }) => hours.fri),
    [["09:00-20:00 @santana"], ["12:00-20:00 @moema"]],
  );

  await page.reload();
  await (await entry("Staff", "Bia Rocha")).getByLabel("Put all their usual hours at").selectOption("Santana");
  for (const name of ["Moema", "Santana"]) await press(await entry("Places", name), `Remove ${name}`);
  await press(page, "Review and save…");
  await page.getByText("Places, Moema: removed").waitFor();
  await save();
  assert.deepEqual(file(), { ...before, staff: [{ ...before.staff[0], hours: before.hours }, before.staff[1]] });
});
