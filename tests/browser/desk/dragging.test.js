// Moving a booking by dragging its card, with a mouse or a finger.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, press } from "../support/browser.js";
import { CARLA, salon, TODAY } from "../support/desk.js";

test("a card is dragged to another person and day, through a refresh, and the address keeps the view", async (t) => {
  const { book, staff, stored, tool, desk } = salon(t);
  const id = book("haircut", "14:00", "ana", "Carla Dias", CARLA);
  staff("edit", { booking_id: id, minutes: 90 });
  const { page, dialog, card, said, tick } = await desk();
  const place = () => ["date", "start", "staff_id"].map((it) => stored(id)[it]).join(" ");
  async function drag(column, minutes, meanwhile = () => {}) {
    const [from, to] = [
      await card("Carla").boundingBox(),
      await page.getByRole("group", { name: column }).boundingBox(),
    ];
    await page.mouse.move(from.x + 30, from.y + 30);
    await page.mouse.down();
    await page.mouse.move(to.x + 30, from.y + 30 + minutes * 1.5, { steps: 4 });
    await meanwhile();
    await page.mouse.up();
  }
  await drag("Bia Rocha", 60, async () => {
    book("haircut", "16:30", "ana", "Rui Melo");
    await tick();
    await card("Rui").waitFor();
  });
  await said(/Carla Dias is moved.*60 minutes/);
  assert.equal(place(), `${TODAY} 15:00 bia`);
  await press(page, "Undo");
  await said("for 90 minutes");
  await card("14:00").waitFor();
  assert.equal(place(), `${TODAY} 14:00 ana`);
  await drag("Bia Rocha", 30, () => page.keyboard.press("Escape"));
  await drag("Ana Lima", -60);
  await dialog.getByRole("button", { name: "Move anyway" }).waitFor();
  await press(dialog, "Close");
  assert.equal(place(), `${TODAY} 14:00 ana`);

  const late = { booking_id: id, customer_phone: CARLA };
  tool("cancel_booking", late);
  await tick();
  await card("request").waitFor();
  await drag("Ana Lima", 30);
  await dialog.getByText("This ends the request that waits.").waitFor();
  await press(dialog, "Close");
  tool("reschedule_booking", { ...late, new_date: TODAY, new_time: "14:00" });
  await tick();
  await card("request").waitFor({ state: "detached" });

  await press(page, "Week");
  await page.getByRole("group", { name: "Sun 17 Jan" }).waitFor();
  await drag("Thu 14 Jan", 0);
  await said("Thu 14 Jan at 14:00");
  await press(page, "Next week");
  await page.getByLabel("Whose diary").selectOption("bia");
  await page.reload();
  await page.getByText("The week of Monday 18 January").waitFor();
  assert.equal(await page.getByLabel("Whose diary").inputValue(), "bia");
  await page.goBack();
  await page.goBack();
  await page.getByRole("group", { name: "Thu 14 Jan" }).getByText("Carla Dias").waitFor();
});

test("a finger scrolls the calendar, unless it holds a card first", async (t) => {
  const { book, stored, desk } = salon(t);
  const id = book("haircut", "14:00", "ana", "Carla Dias");
  const { page, card, said } = await desk("", PHONE, { hasTouch: true, isMobile: true });
  const browser = await page.context().newCDPSession(page);
  async function slide(pixels, meanwhile) {
    const { x, y } = await card("Carla").boundingBox();
    const touch = (type, ...down) =>
      browser.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: down.map((by) => ({ x: x + 40, y: y + 20 + by })),
      });
    await touch("touchStart", 0);
    await meanwhile?.();
    for (const part of [0.3, 0.6, 1]) await touch("touchMove", pixels * part);
    await touch("touchEnd");
  }
  await slide(45, () => page.locator(".ghost").waitFor());
  await said("at 14:30");
  const top = await page.locator("#day").evaluate((it) => it.scrollTop);
  await slide(90);
  await page.waitForFunction((top) => document.getElementById("day").scrollTop < top, top);
  assert.equal(stored(id).revision, 2);
});
