// Webhooks and feeds, read by other projects' own libraries.

import assert from "node:assert/strict";
import { EventEmitter, on, once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import ICAL from "ical.js";
import { Webhook } from "standardwebhooks";
import { shop } from "./command.js";

test("no event is lost when the sender is killed midway and the receiver goes down", {
  timeout: 120_000,
}, async (t) => {
  const { run, staff, start } = shop(t);
  run(["apply", "infra/cli/samples/salon.toml"]);
  const arrivals = new EventEmitter();
  const requests = on(arrivals, "request");
  const receiver = createServer(async (request, response) => {
    const body = (await request.toArray()).join("");
    arrivals.emit("request", { body, headers: request.headers, response });
  });
  t.after(() => receiver.close().closeAllConnections());
  await once(receiver.listen(0, "127.0.0.1"), "listening");
  const { port } = receiver.address();
  const webhook = new Webhook(staff("add_webhook", { url: `http://127.0.0.1:${port}/` }).secret);
  async function next(answers = true) {
    const [{ body, headers, response }] = (await requests.next()).value;
    if (answers) response.end();
    assert.throws(() => webhook.verify(body.replace("Guest", "Ghost"), headers));
    return [webhook.verify(body, headers).data.customer.name, headers["webhook-id"]];
  }
  const book = (n) =>
    staff("book", {
      service: "manicure",
      date: `2027-02-1${n}`,
      time: "10:00",
      staff: "bia",
      customer_name: `Guest ${n}`,
    });

  const sender = await start("serve");
  [0, 1, 2].forEach(book);
  assert.equal((await next())[0], "Guest 0");
  const unanswered = await next(false);
  await sender.stop();
  receiver.close().closeAllConnections();
  book(3);
  await start("serve");
  while (!staff("webhooks").webhooks[0].last_error) await new Promise((resolve) => setTimeout(resolve, 500));
  book(4);
  receiver.listen(port, "127.0.0.1");

  const rest = [await next(), await next(), await next(), await next()].sort();
  assert.deepEqual(rest[0], unanswered, "the same event, with the same id");
  assert.deepEqual(
    rest.map(([name]) => name),
    ["Guest 1", "Guest 2", "Guest 3", "Guest 4"],
  );
});

test("a calendar feed keeps its UIDs, counts changes, escapes text and holds no phone", async (t) => {
  const { run, staff, start } = shop(t, "2027-03-01T12:00:00Z");
  run(["apply", "infra/cli/samples/clinic.toml"]);
  const name = "Zoë, \\n; O'Neil\r\nEND:VEVENT 👩‍🦰 and a name that is long enough to be folded";
  const wish = {
    service: "follow-up",
    time: "10:00",
    staff: "tom",
    customer_name: name,
    customer_phone: "07400 123456",
  };
  const { booked } = staff("book", { ...wish, date: "2027-03-23", notes: "Ring 07400 123456", repeat: { count: 2 } });
  staff("book", { ...wish, date: "2027-03-25", staff: "priya" });
  const { url } = await start("serve");
  const [everyone, toms] = [{}, { staff: "tom", customer_names: true }].map((fields) => staff("create_feed", fields));
  async function read({ path }) {
    const text = await (await fetch(new URL(path, url))).text();
    assert.ok(!text.includes("123456"));
    const events = new ICAL.Component(ICAL.parse(text)).getAllSubcomponents("vevent");
    return events.map((component) => new ICAL.Event(component));
  }

  const before = await read(toms);
  const starts = before.map((event) => event.startDate.toJSDate().toISOString());
  assert.deepEqual(starts, ["2027-03-23T10:00:00.000Z", "2027-03-30T09:00:00.000Z"]);
  assert.equal(before[0].summary, `Follow-up: ${name.replace("\r\n", "  ")}`);
  assert.equal(before[0].location, "Reading, 14 Mill Lane, RG1 4QP");
  assert.deepEqual(
    (await read(everyone)).map((event) => event.summary),
    ["Follow-up (Tom Okafor)", "Follow-up (Priya Nair)", "Follow-up (Tom Okafor)"],
  );

  staff("move", { booking_id: booked[0].id, new_date: "2027-03-24", new_time: "11:00" });
  staff("cancel", { booking_id: booked[1].id });
  const after = (await read(toms)).map((event) => [
    event.uid,
    event.sequence,
    event.component.getFirstPropertyValue("status"),
  ]);
  assert.deepEqual(after, [
    [before[0].uid, 1, "CONFIRMED"],
    [before[1].uid, 1, "CANCELLED"],
  ]);

  staff("revoke_feed", { feed_id: toms.feed_id });
  for (const path of [toms.path, everyone.path.replace(".ics", "0.ics")]) {
    assert.equal((await fetch(new URL(path, url))).status, 404);
  }
});
