// Where the keyboard's focus goes.

import assert from "node:assert/strict";
import { test } from "node:test";
import { press } from "../support/browser.js";
import { salon } from "../support/desk.js";

const focused = (page) => page.evaluate(() => document.activeElement.title);

test("the focus outlasts a refresh, a dialog and a move, skips columns, and is never under the headings", async (t) => {
  const { book, desk } = salon(t);
  for (const time of ["09:00", "10:30", "16:30"]) book("haircut", time, "ana", `Carla ${time}`);
  book("manicure", "16:00", "bia", "Rui Melo");
  const { page, dialog, card, said, tick } = await desk("", { width: 1280, height: 600 });
  await card("Carla 09:00").focus();
  await page.keyboard.press("Tab");
  assert.match(await focused(page), /^Rui Melo/);
  for (const key of ["ArrowLeft", "ArrowUp", "ArrowUp"]) await page.keyboard.press(key);
  book("manicure", "14:00", "bia", "Lia Prado");
  await tick();
  await card("Lia").waitFor();
  assert.match(await focused(page), /^Carla 09:00/);
  const [heading, shown] = [
    await page.locator(".column > .name").first().boundingBox(),
    await card("Carla 09:00").boundingBox(),
  ];
  assert.ok(shown.y >= heading.y + heading.height - 1);

  await page.keyboard.press("Enter");
  await page.keyboard.press("Escape");
  await dialog.waitFor({ state: "hidden" });
  assert.match(await focused(page), /^Carla 09:00/);
  await page.keyboard.press("Enter");
  await press(dialog, "Move…");
  await dialog.getByLabel("With").selectOption("bia");
  await dialog.getByLabel("Time", { exact: true }).fill("17:00");
  await page.keyboard.press("Enter");
  await said("is moved");
  await page.getByRole("group", { name: "Bia Rocha" }).getByText("Carla").waitFor();
  assert.match(await focused(page), /^Carla 09:00, 17:00/);
});
