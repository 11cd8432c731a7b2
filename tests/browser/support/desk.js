// What the desk's tests share: a salon, the page's parts, and a line to the server that can be made to fail.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { shop } from "../../clients/command.js";
import { open, press } from "./browser.js";

export const [TODAY, FRIDAY, CARLA, RUI] = ["2027-01-13", "2027-01-15", "+5511955550100", "+5511955550101"];
const AXE = readFileSync(new URL(import.meta.resolve("axe-core/axe.min.js")), "utf8");

export function salon(t, now = undefined) {
  const made = shop(t, now);
  made.run(["apply", "infra/cli/samples/salon.toml"]);
  const tool = (tool, input) => made.staff("call_tool", { role: "front_desk", tool, arguments: input });
  return {
    ...made,
    tool,
    book: (service, time, staff, customer_name, customer_phone, more = {}) =>
      made.staff("book", { service, date: TODAY, time, staff, customer_name, customer_phone, ...more }).booking.id,
    /** Books a colour on Friday as an agent does, so that it awaits confirmation. */
    colour(customer_name, customer_phone, time = "10:00") {
      const wish = { service: "colour", date: FRIDAY, time, customer_name, customer_phone };
      tool("create_booking", wish);
      return tool("create_booking", { ...wish, customer_confirmed: true }).booking.id;
    },
    /** Adds a customer, or changes one, and gives their id. */
    customer: (customer_name, customer_phone, more = {}) =>
      made.staff("set_customer", { customer_name, customer_phone, ...more }).customer_id,
    record: (customer_id) => made.staff("customer", { customer_id }),
    stored: (booking_id) => made.staff("booking", { booking_id }).booking,
    edit(change) {
      const { config } = made.staff("config");
      made.staff("apply", { config: { ...config, ...change(config) } });
    },
    desk: (...how) => desk(t, made, ...how),
  };
}

/** An edit that adds a class with one session on Wednesdays, which Ana teaches and Bia could. */
export const withAClassAt =
  (session) =>
  ({ services, staff }) => ({
    services: [
      ...services,
      {
        id: "plaits",
        name: "Plaiting",
        minutes: 60,
        price: 30,
        seats: 8,
        sessions: [{ day: "wed", staff: "ana", ...session }],
      },
    ],
    staff: staff.map((it) => ({ ...it, services: [...it.services, "plaits"] })),
  });

export const withAClass = withAClassAt({ time: "16:30" });

/** Starts `serve`, and gives the way to call a tool there as an agent whose caller is verified to have `phone`. */
export async function asVerifiedCaller({ staff, start }, phone) {
  const { key } = staff("create_key", { role: "customer" });
  const { url } = await start("serve");
  return (name, input) =>
    fetch(url, {
      method: "POST",
      headers: { authorization: `Bearer ${key}:${phone}`, "content-type": "application/json" },
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: input } }),
    });
}

/** Rachel has a note. A verified caller on her number then books Friday as Rachael. This starts `serve`. */
export async function withANearName(shop) {
  shop.customer("Rachel Adams", CARLA, { note: "Allergic to PPD" });
  const call = await asVerifiedCaller(shop, CARLA);
  const wish = { service: "haircut", date: FRIDAY, time: "10:00", staff: "ana", customer_name: "Rachael Adams" };
  for (const customer_confirmed of [false, true]) await call("create_booking", { ...wish, customer_confirmed });
}

export async function desk(t, { start }, query = "", ...how) {
  const server = await start("desk");
  const page = await open(t, server.url.replace("#", `${query}#`), ...how);
  await page.locator("#day[aria-busy=false], .page, .toolbar").first().waitFor();
  return {
    page,
    server,
    dialog: page.getByRole("dialog"),
    card: (text) => page.locator(".card", { hasText: text }),
    item: (name) => page.getByRole("article", { name }),
    /** Opens a record from the list of customers, and then presses `button` in it, if one is given. */
    async openRecord(name, button = undefined) {
      await press(page, name);
      await page.getByRole("heading", { name: "History" }).waitFor();
      if (button) await press(page.getByRole("dialog"), button);
    },
    said: (text) => page.locator(".toast", { hasText: text }).waitFor(),
    /** Lets the page look for news, as it does every ten seconds. */
    tick: () => page.clock.fastForward(10_000),
  };
}

/** Hands each request for `action` to `handle`, and gives the way to stop that. */
export async function intercept(page, action, handle) {
  const url = /\/staff\?/;
  const route = (it) =>
    it.request().postDataJSON().action === action ? handle(it, it.request().postDataJSON()) : it.fallback();
  await page.route(url, route);
  return () => page.unroute(url, route);
}

/** Keeps the requests for `action` that `chosen` likes from the server, until `release` is called. */
export async function hold(page, action, chosen = () => true) {
  const [arrival, gate] = [Promise.withResolvers(), Promise.withResolvers()];
  await intercept(page, action, async (route, payload) => {
    if (chosen(payload)) await Promise.all([arrival.resolve(), gate.promise]);
    await route.fallback();
  });
  return { arrived: arrival.promise, release: gate.resolve };
}

/** Drags a card to a column, and by as many minutes later as `minutes` says. */
export async function dragCard(page, card, column, minutes) {
  await card.evaluate((it) => it.scrollIntoView({ block: "center" }));
  const [from, to] = [await card.boundingBox(), await page.getByRole("group", { name: column }).boundingBox()];
  await page.mouse.move(from.x + 30, from.y + 20);
  await page.mouse.down();
  await page.mouse.move(to.x + 30, from.y + 20 + minutes * 1.5, { steps: 4 });
  await page.mouse.up();
}

/** No rule of axe's is broken, and nothing makes the page wider than the screen. */
export async function assertAccessible(page, what) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(AXE);
  const { violations, passes } = await page.evaluate(() => axe.run());
  assert.ok(passes.length > 10);
  assert.deepEqual(
    violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
    [],
    what,
  );
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth), 0, what);
}
