// A conversation through every tool, held by the official TypeScript SDK, which checks results against output schemas.
// The business is that of tests/clients/conversation.py, with a waitlist and an empty diary.
// CUSTOMER_KEY=KEY OWNER_KEY=KEY node tests/clients/conversation.js URL

import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";

const CARLA = "+5511955550100";
const RUI = "+5511955550101";
const [answered, refused] = [new Set(), new Set()];

async function connect(key, caller = "") {
  // The SDK silently checks nothing for a tool without a schema, so count what it does check.
  let validated = 0;
  const ajv = new AjvJsonSchemaValidator();
  const jsonSchemaValidator = {
    getValidator(schema) {
      const validate = ajv.getValidator(schema);
      return (value) => {
        validated += 1;
        return validate(value);
      };
    },
  };
  const client = new Client({ name: "conversation", version: "1" }, { jsonSchemaValidator });
  const headers = { Authorization: `Bearer ${key}`, "X-Caller-Phone": caller };
  await client.connect(new StreamableHTTPClientTransport(new URL(process.argv[2]), { requestInit: { headers } }));
  const { tools } = await client.listTools();
  return {
    tools: tools.map(({ name }) => name),
    close: () => client.close(),
    async call(name, fields = {}) {
      const before = validated;
      const { isError, content, structuredContent } = await client.callTool({ name, arguments: fields });
      assert.ok(!isError, content[0].text);
      assert.equal(validated, before + 1, `${name} was not checked against a schema`);
      assert.deepEqual(JSON.parse(content[0].text), structuredContent);
      answered.add(name);
      return structuredContent;
    },
    async refuses(error, name, fields) {
      const { isError, content, structuredContent } = await client.callTool({ name, arguments: fields });
      const reply = JSON.parse(content[0].text);
      assert.deepEqual([isError, structuredContent, reply.ok, reply.error], [true, undefined, false, error]);
      refused.add(name);
      return reply;
    },
  };
}

async function book(customer, wish) {
  assert.equal((await customer.call("create_booking", wish)).status, "preview");
  return (await customer.call("create_booking", { ...wish, customer_confirmed: true })).booking;
}

await assert.rejects(connect("no-such-key"), { code: 401 });
const carla = await connect(process.env.CUSTOMER_KEY, CARLA);
const rui = await connect(process.env.CUSTOMER_KEY, RUI);
const owner = await connect(process.env.OWNER_KEY);
assert.deepEqual([carla.tools.length, owner.tools.length], [9, 18]);
await assert.rejects(carla.call("get_revenue_summary", { period: "week" }), { code: -32602 });

const { today } = await carla.call("list_services");
const inDays = (days) => new Date(Date.parse(today) + days * 86_400_000).toISOString().slice(0, 10);
const day = { service: "haircut", date: inDays(10) };

// Carla books.
await carla.refuses("unknown_service", "find_slots", { ...day, service: "tattoo" });
const [time] = (await carla.call("find_slots", day)).slots[0].times;
const booking = await book(carla, { ...day, time, customer_name: "Carla Dias" });
const [{ say, ...listed }] = (await carla.call("find_bookings")).bookings;
assert.deepEqual(listed, booking);
assert.match(say, /Haircut/);

// Rui wants the same time, cannot touch her booking, and waits.
const taken = await rui.refuses("slot_taken", "create_booking", { ...day, time, customer_name: "Rui Melo" });
assert.equal(taken.alternatives.length, 3);
await rui.refuses("not_found", "cancel_booking", { booking_id: booking.id });
const thatTime = { ...day, after: time, before: time };
assert.deepEqual((await rui.call("find_slots", thatTime)).slots, []);
await rui.refuses("in_past", "join_waitlist", { ...thatTime, date: inDays(-2), customer_name: "Rui Melo" });
const { wish } = await rui.call("join_waitlist", { ...thatTime, customer_name: "Rui Melo" });
await owner.refuses("bad_phone", "leave_waitlist", { customer_phone: "12" });
assert.deepEqual((await rui.call("leave_waitlist")).removed, [wish]);

// Rui asks for a person.
await rui.refuses("not_found", "leave_message", { text: "About that booking", booking_id: booking.id });
assert.equal((await rui.call("leave_message", { text: "Please ring me" })).status, "received");

// Carla moves.
const move = { booking_id: booking.id, new_date: day.date };
await carla.refuses("outside_hours", "reschedule_booking", { ...move, new_time: "22:00" });
const moved = await carla.call("reschedule_booking", { ...move, new_time: "3pm" });
assert.deepEqual([moved.status, moved.booking.start], ["rescheduled", "15:00"]);

// The owner takes her payment in advance.
const appointment = { appointmentId: booking.id, professionalId: "ana" };
await owner.refuses("bad_transition", "update_appointment_status", { ...appointment, status: "completed" });
const paid = { ...appointment, status: "confirmed", paymentStatus: "captured" };
assert.equal((await owner.call("update_appointment_status", paid)).noChange, false);
await owner.refuses("bad_date", "get_appointments_today", { date: "soon" });
const { appointments } = await owner.call("get_appointments_today", { date: day.date });
assert.deepEqual(
  appointments.map(({ id }) => id),
  [booking.id],
);
await owner.refuses("bad_phone", "find_bookings", { customer_phone: "12" });
await owner.refuses("bad_phone", "get_customer_by_phone", { phone: "12" });
const { matches } = await owner.call("get_customer_by_phone", { phone: "(11) 95555-0100" });
assert.deepEqual(
  matches.map(({ client }) => client.name),
  ["Carla Dias"],
);
await owner.refuses("bad_input", "get_revenue_summary", { period: "decade" });
const revenue = await owner.call("get_revenue_summary", { period: "week" });
assert.equal(revenue.totalRevenueCents, 0, "an appointment counts once it has started");
await owner.refuses("bad_input", "get_report", { from: day.date, to: today });
const report = await owner.call("get_report", { from: today, to: day.date, by: "staff" });
assert.deepEqual([report.total.revenueCents, report.rows[0].bookedMinutes], [8000, 60]);
await owner.refuses("bad_date", "find_customers", { notSeenSince: "spring" });
const { customers } = await owner.call("find_customers", { query: "dias" });
assert.equal(customers[0].nextBooking, `${day.date} 15:00`);
const formula = { customerId: customers[0].customerId, note: "6N, 20 vol" };
await owner.refuses("bad_input", "add_customer_note", { ...formula, note: " " });
assert.equal((await owner.call("add_customer_note", formula)).noChange, false);

// The owner thinks of closing that afternoon.
await owner.refuses("bad_input", "block_time", {});
const { blockId, conflicts } = await owner.call("block_time", { date: day.date, start: "13:00" });
assert.equal(conflicts[0].id, booking.id);
assert.equal((await owner.call("get_appointments_today", { date: day.date })).blocks[0].blockId, blockId);
await owner.call("block_time", { undo: blockId });

// Carla cancels in good time, and Rui too late.
assert.equal((await carla.call("cancel_booking", { booking_id: booking.id })).status, "cancelled");
const soon = await book(rui, { ...day, date: inDays(2), time, customer_name: "Rui Melo" });
assert.equal((await rui.call("cancel_booking", { booking_id: soon.id })).status, "pending_approval");
await owner.refuses("bad_input", "get_waiting", { cursor: "more" });
assert.ok((await owner.call("get_waiting", {})).items.some((it) => it.appointment?.id === soon.id));

assert.deepEqual(answered, new Set(owner.tools));
assert.deepEqual(refused, new Set(owner.tools.filter((name) => name !== "list_services")));
await Promise.all([carla, rui, owner].map(({ close }) => close()));
console.log(`The TypeScript SDK took results from ${answered.size} tools, and refusals from ${refused.size}.`);
