// What the desk shows of texts: whom to ring, that they are failing, and what a booking's customer was last sent.

import assert from "node:assert/strict";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { PHONE, press, shoot } from "../support/browser.js";
import { assertAccessible, CARLA, FRIDAY, RUI, salon } from "../support/desk.js";
import { listen, signedIn } from "../support/hosted.js";

const BAD_NUMBER = [400, 21211];
const WRONG_TOKEN = [401, 20003];

async function until(isTrue) {
  for (let tries = 0; !isTrue(); tries += 1) {
    assert.ok(tries < 150, `${isTrue} never came true`);
    await setTimeout(200);
  }
}

/**
 * A salon that `serve` runs, with a stand-in for Twilio. That answers once any `twilio.gate` has resolved, with any
 * `twilio.refusal`.
 */
async function texting(t, now = undefined) {
  const shop = salon(t, now);
  const twilio = { refusal: undefined, gate: undefined };
  const api = createServer(async (request, response) => {
    await Promise.all([text(request), twilio.gate]);
    const [status, code] = twilio.refusal ?? [request.method === "POST" ? 201 : 200];
    response
      .writeHead(status)
      .end(JSON.stringify({ code, sid: `SM${"0".repeat(32)}`, status: "queued", messages: [] }));
  });
  const api_url = `http://127.0.0.1:${await listen(t, api)}`;
  shop.staff("add_texts", {
    account_sid: `AC${"0".repeat(32)}`,
    auth_token: "a-token",
    from: "+551135550100",
    api_url,
  });
  await shop.start("serve");
  return {
    ...shop,
    twilio,
    /** Books on Friday, and waits for the confirmation to go. */
    async confirmed(time, staff, name, phone) {
      const booking_id = shop.book("haircut", time, staff, name, phone, { date: FRIDAY });
      await until(() => shop.staff("booking", { booking_id }).texts.last);
      return booking_id;
    },
    untold: (count) => until(() => shop.staff("pending").untold.length === count),
  };
}

test("a customer whom a cancellation did not reach waits, with her number, until someone has told her", async (t) => {
  const { confirmed, twilio, staff, untold, desk } = await texting(t);
  const booking_id = await confirmed("10:00", "ana", "Carla Dias", CARLA);
  twilio.refusal = BAD_NUMBER;
  staff("cancel", { booking_id });
  await untold(1);
  const { page, item } = await desk("?view=waiting", PHONE);
  const card = item("Carla Dias has not been told that this booking is cancelled");
  assert.equal(await card.getByRole("link", { name: "Ring" }).getAttribute("href"), `tel:${CARLA}`);
  assert.equal(await page.locator("#count").textContent(), "1");
  await assertAccessible(page, "whom to ring");
  await shoot(page, "untold");
  await press(card, "I have told them");
  await page.getByText("Nothing is waiting.").waitFor();
  assert.deepEqual(staff("pending").untold, []);
});

test("a professional sees whom to ring of her own customers only, and can say that she has", async (t) => {
  const { confirmed, twilio, staff, untold } = await texting(t);
  const ids = [await confirmed("10:00", "ana", "Carla Dias", CARLA), await confirmed("13:00", "bia", "Rui Melo", RUI)];
  twilio.refusal = BAD_NUMBER;
  for (const booking_id of ids) staff("move", { booking_id, new_time: "15:00" });
  await untold(2);
  const page = await signedIn(t, staff("invite", { name: "Ana", role: "professional", staff: "ana" }).url);
  await page.getByRole("button", { name: /^Waiting/ }).click();
  const card = page.getByRole("article", { name: "Carla Dias has not been told how this booking now stands" });
  await card.getByText("Fri 15 Jan at 15:00").waitFor();
  assert.equal(await page.getByRole("article").count(), 1);
  await press(card, "I have told them");
  await card.getByText("Carla Dias has been told.").waitFor();
  assert.deepEqual(
    staff("pending").untold.map((it) => it.booking.id),
    [ids[1]],
  );
});

test("an open desk learns that texts are failing, although the diary has not changed", async (t) => {
  const { book, twilio, staff, desk } = await texting(t);
  const gate = Promise.withResolvers();
  Object.assign(twilio, { refusal: WRONG_TOKEN, gate: gate.promise });
  const { page, card, tick } = await desk();
  book("haircut", "16:00", "ana", "Davi Nunes", CARLA);
  await tick();
  await card("Davi Nunes").waitFor();
  assert.equal(await page.locator("#count").textContent(), "0");
  gate.resolve();
  await until(() => staff("pending").texts_failing);
  await tick();
  await page.getByText("Texts to customers have been failing since Wed 13 Jan").waitFor();
  assert.notEqual(await page.locator("#count").textContent(), "0");
  await shoot(page, "texts-failing");
});

test("a booking shows its last text, and that a later change did not reach her", async (t) => {
  const { confirmed, twilio, staff, untold, desk } = await texting(t);
  const booking_id = await confirmed("10:00", "ana", "Carla Dias", CARLA);
  const { page, dialog, card, tick, said } = await desk(`?date=${FRIDAY}`, PHONE);
  await card("Carla").click();
  await dialog.getByText("Wed 13 Jan at 12:00. There is no word yet that it arrived.").waitFor();
  await dialog.getByText("Haircut with Ana Lima is booked for Fri, 15 Jan at 10:00.").waitFor();
  await shoot(page, "last-text");
  twilio.refusal = BAD_NUMBER;
  staff("move", { booking_id, new_time: "11:00" });
  await untold(1);
  await tick();
  await dialog.getByText("Carla Dias has not been told how this booking now stands.").waitFor();
  // The booking changed while it was open, so the first press only shows how.
  await press(dialog, "I have told them");
  await dialog.getByText("booking has changed, so nothing was done").waitFor();
  await assertAccessible(page, "a booking that she was not told of");
  await shoot(page, "untold-booking");
  await press(dialog, "I have told them");
  await said("Carla Dias has been told.");
  assert.deepEqual(staff("pending").untold, []);
});

test("a booking says that its text waits for the morning", async (t) => {
  const { book, staff, desk } = await texting(t, "2027-01-13T23:00:00-03:00");
  const booking_id = book("haircut", "10:00", "ana", "Carla Dias", CARLA, { date: FRIDAY });
  await until(() => staff("booking", { booking_id }).texts.waiting);
  const { dialog, card } = await desk(`?date=${FRIDAY}`);
  await card("Carla").click();
  await dialog.getByText("A text about the latest change has not gone yet.").waitFor();
});
