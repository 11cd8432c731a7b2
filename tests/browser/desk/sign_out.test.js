// Signing a device out of the hosted desk, with the devices that it added.

import assert from "node:assert/strict";
import { test } from "node:test";
import { more, press, shoot } from "../support/browser.js";
import { assertAccessible, salon } from "../support/desk.js";
import { signedIn } from "../support/hosted.js";

/** Signs a device in through `page`, which is signed in already, and gives the new device's page. */
async function addedFrom(t, page) {
  await more(page, "Account");
  await press(page, "Add a device");
  const url = await page.getByRole("dialog").getByLabel("Link", { exact: true }).inputValue();
  await press(page.getByRole("dialog"), "Close");
  return signedIn(t, url);
}

test("signing a lost phone out first shows what it added, and ends all but what is unticked", async (t) => {
  const { staff, start } = salon(t);
  await start("serve");
  const lost = await signedIn(t, staff("invite", { name: "Ana", role: "owner" }).url);
  const laptop = await addedFrom(t, lost);
  await addedFrom(t, lost);
  await more(lost, "People");
  await press(lost, "Invite someone");
  await lost.getByLabel("Name").fill("Bia");
  await press(lost, "Make the link");
  await signedIn(t, await lost.getByLabel("Link", { exact: true }).inputValue());
  const devices = () => staff("people").people.map((it) => it.devices.map(({ sign_in_id }) => sign_in_id));
  const names = staff("people").people.map(({ name }) => name);
  const before = devices();

  await more(laptop, "Account");
  await laptop.getByRole("button", { name: "Sign out…" }).first().click();
  const dialog = laptop.getByRole("dialog");
  await dialog.getByLabel("Bia’s Linux").uncheck();
  assert.equal(await dialog.getByRole("checkbox").count(), 2, "the laptop is not offered");
  assert.ok(await dialog.getByLabel("Ana’s Linux").isChecked());
  await shoot(laptop, "lost-phone");
  await assertAccessible(laptop, "signing out");
  assert.deepEqual(devices(), before);
  await press(dialog, "Sign out");
  await laptop.getByText("Ana’s Linux is signed out, with 1 other that it added.").waitFor();
  assert.deepEqual(
    devices(),
    before.map((ids, n) => (names[n] === "Ana" ? [ids[1]] : ids)),
  );
});

test("an owner signs out one device of someone else's", async (t) => {
  const { staff, start } = salon(t);
  await start("serve");
  const owner = await signedIn(t, staff("invite", { name: "Ana", role: "owner" }).url);
  const bia = await signedIn(t, staff("invite", { name: "Bia", role: "front_desk" }).url);
  await more(owner, "People");
  await owner.getByText("this device").waitFor();
  await shoot(owner, "people-sign-out");
  await press(owner.getByRole("article", { name: "Bia" }), "Sign out…");
  await owner.getByText("It is Bia’s only device.").waitFor();
  await press(owner.getByRole("dialog"), "Sign out");
  await owner.getByText("Bia’s Linux is signed out.").waitFor();
  await bia.clock.fastForward(10_000);
  await bia.getByText("There is no password").waitFor();
});

test("the command lists a device's id, shows what would end with it, and signs it out", async (t) => {
  const { run, staff, start } = salon(t);
  await start("serve");
  await addedFrom(t, await signedIn(t, staff("invite", { name: "Ana", role: "owner" }).url));
  const ids = (shown) => shown.match(/SI-\w+/g);
  const [lost, added] = ids(run(["people"]));
  assert.deepEqual(ids(run(["sign-out", lost, "--dry-run"])), [added]);
  assert.equal(run(["sign-out", lost, "--keep", added]), "Ana's Linux is signed out.\n");
  assert.deepEqual(ids(run(["people"])), [added]);
});
