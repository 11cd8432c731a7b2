// Inviting people to the hosted desk, and what each then sees.

import assert from "node:assert/strict";
import { test } from "node:test";
import jsQR from "jsqr";
import { more, open, PHONE, press, shoot } from "../support/browser.js";
import { salon } from "../support/desk.js";
import { signedIn } from "../support/hosted.js";

const CARLA = { customer_name: "Carla Dias", customer_phone: "+5511955550100" };

/** What a scanner reads in rows of modules, in which true is dark. */
function scan(rows) {
  const large = (list) => list.flatMap((it) => Array(4).fill(it));
  const pixels = large(rows).flatMap((row) =>
    large(row).flatMap((dark) => (dark ? [0, 0, 0, 255] : [255, 255, 255, 255])),
  );
  return jsQR(Uint8ClampedArray.from(pixels), rows[0].length * 4, rows.length * 4).data;
}

test("an invited owner answers a late request from her phone in two taps, and an idle desk logs nothing", async (t) => {
  const { run, staff, start } = salon(t);
  const { printed } = await start("serve");
  const shown = run(["invite", "Ana", "--role", "owner"]);
  const [url] = shown.match(/http\S+/);
  const lines = shown.slice(0, shown.indexOf(url) - 1).split("\n");
  assert.equal(
    scan(lines.flatMap((line) => ["▀", "▄"].map((half) => [...line].map((it) => !`█${half}`.includes(it))))),
    url,
  );

  const page = await open(t, url, PHONE);
  await page.getByText("Sign this device in as Ana?").waitFor();
  await shoot(page, "invitation");
  assert.deepEqual(staff("people").people[0].devices, []);
  await press(page, "Sign in");
  await page.locator(".calendar").waitFor();
  assert.ok(!page.url().includes("sli_") && (await page.evaluate(() => document.cookie)) === "");
  const browser = await page.context().newCDPSession(page);
  assert.deepEqual((await browser.send("Page.getAppManifest")).errors, []);

  const entries = () => staff("audit").entries.filter(({ actor }) => actor.startsWith("person:")).length;
  const [before, looks] = [entries(), []];
  page.on("request", (request) => request.method() === "POST" && looks.push(request.postDataJSON().action));
  const halfAMinute = [10_000, 10_000, 10_000];
  for (const pauses of [[400_000], halfAMinute, halfAMinute]) {
    // The page skips a look while the last one is unanswered.
    const answered = page.waitForResponse(/\/staff\?/);
    for (const pause of pauses) await page.clock.fastForward(pause);
    await (await answered).finished();
  }
  await page.waitForLoadState("networkidle");
  assert.deepEqual([looks, entries()], [["latest", "latest", "latest"], before]);

  run(["add-phone", "11 95555-0199"]);
  run(["add-email", "ana@example.com"]);
  const { id } = staff("book", { service: "haircut", date: "2027-01-13", time: "15:00", ...CARLA }).booking;
  const late = { booking_id: id, customer_phone: CARLA.customer_phone };
  staff("call_tool", { role: "front_desk", tool: "cancel_booking", arguments: late });
  const told = [await printed(/desk\/\?/), await printed(/desk\/\?/)].sort();
  const [link] = told[0].match(/http\S+/);
  assert.ok(told[0].startsWith("On the desk") && told[1].startsWith("Text to staff") && told[1].endsWith(link));

  const stranger = await open(t, link, PHONE);
  await stranger.getByText("There is no password").waitFor();
  await shoot(stranger, "signed-out");
  // From a mail, which is another site.
  await page.goto("about:blank");
  await page.setContent(`<a href="${link}">Mail</a>`);
  await page.getByRole("link").click();
  await page.locator(".asked").waitFor();
  await shoot(page, "asked");
  await press(page.locator(".asked"), "Approve");
  await page.getByText("Nothing is waiting.").waitFor();
  assert.match(staff("audit", { booking_id: id }).entries.at(-1).actor, /^person:PR-\w+:Ana$/);
  await page.goto(link);
  await page.getByText("no longer waits").waitFor();
});

test("an owner invites a professional, who sees only her own diary until she is removed", async (t) => {
  const { staff, start } = salon(t);
  await start("serve");
  staff("book", { service: "haircut", date: "2027-01-13", time: "15:00", staff: "ana", ...CARLA });
  const owner = await signedIn(t, staff("invite", { name: "Ana", role: "owner" }).url);
  const dialog = owner.getByRole("dialog");
  await more(owner, "People");
  await press(owner, "Invite someone");
  await dialog.getByLabel("Name").fill("<i>Bia</i>");
  await dialog.getByLabel("Role").selectOption("professional");
  await dialog.getByLabel("Whose diary").selectOption("bia");
  await press(dialog, "Make the link");
  const rows = await dialog.locator("canvas").evaluate((canvas) => {
    const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return Array.from({ length: width }, (_, y) =>
      Array.from({ length: width }, (_, x) => data[(y * width + x) * 4 + 3] > 0),
    );
  });
  await shoot(owner, "qr");
  await press(dialog, "Close");

  const bia = await signedIn(t, scan(rows));
  assert.deepEqual(await bia.locator("nav button").allTextContents(), ["Diary", "Waiting0", "Account"]);
  assert.deepEqual([await bia.locator(".track").count(), await bia.getByText("Carla").count()], [1, 0]);
  await press(bia, "Account");
  await bia.getByText("this device").waitFor();
  await shoot(bia, "account");

  await more(owner, "People");
  await owner.getByRole("article", { name: "<i>Bia</i>" }).getByText("Linux").waitFor();
  await shoot(owner, "people");
  await press(owner, "Remove…");
  await press(dialog, "Remove");
  await owner.getByText("<i>Bia</i>", { exact: true }).waitFor({ state: "detached" });
  await bia.clock.fastForward(10_000);
  await bia.getByText("There is no password").waitFor();

  await more(owner, "Account");
  await press(owner, "Sign out…");
  await dialog.getByText("your only device").waitFor();
  await press(dialog, "Sign out");
  await owner.getByText("There is no password").waitFor();
  assert.deepEqual(await owner.context().cookies(), []);
});
