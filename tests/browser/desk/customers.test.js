// A customer's record.

import assert from "node:assert/strict";
import { test } from "node:test";
import { press } from "../support/browser.js";
import { CARLA, FRIDAY, salon } from "../support/desk.js";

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
  await press(dialog, "Note and barring…");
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
