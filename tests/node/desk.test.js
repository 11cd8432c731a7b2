import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { open, press, shoot, shop } from "./harness.js";

const [TODAY, CARLA, MARKUP] = ["2027-01-13", "+5511955550100", "<img src=x onerror=alert(1)>"];

function salon(t) {
  const made = shop(t);
  made.run(["apply", "infra/cli/samples/salon.toml"]);
  const book = (service, time, staff, customer_name, customer_phone) =>
    made.staff("book", { service, date: TODAY, time, staff, customer_name, customer_phone }).booking.id;
  const tool = (tool, input) => made.staff("call_tool", { role: "front_desk", tool, arguments: input });
  return { ...made, book, tool };
}

const card = (page, text) => page.locator(".card", { hasText: text });

test("requests are approved and rejected, and a refusal shows its reason", async (t) => {
  const { book, tool, staff, start } = salon(t);
  const paid = book("haircut", "09:00", "ana", "Renata Souza");
  staff("set_status", { booking_id: paid, status: "completed", payment_status: "captured" });
  book("manicure", "10:00", "bia", "Júlia Araújo");
  book("colour", "10:15", "ana", "Marina Costa");
  const carla = book("haircut", "14:30", "ana", "Carla Dias", CARLA);
  const rui = book("manicure", "13:30", "bia", "Rui Melo", "+5511955550101");
  tool("cancel_booking", { booking_id: carla, customer_phone: CARLA, reason: "My son is ill" });
  tool("reschedule_booking", { booking_id: rui, customer_phone: "+5511955550101", new_date: TODAY, new_time: "16:00" });
  staff("block", { staff: "bia", date: TODAY, start: "11:00", end: "12:30" });
  const colour = { service: "colour", date: "2027-01-15", time: "10:00", customer_name: "Lia Prado" };
  for (const customer_confirmed of [false, true]) {
    tool("create_booking", { ...colour, customer_phone: "+5511955550102", customer_confirmed });
  }
  book("haircut", "16:00", "bia", "Davi Nunes");

  const page = await open(t, (await start("desk")).url, { width: 1280, height: 860 });
  const item = (name) => page.getByRole("article", { name });
  await item("Carla Dias asks to cancel").waitFor();
  await shoot(page, "desk");
  await press(item("Carla Dias asks to cancel"), "Approve");
  await card(page, "Carla").waitFor({ state: "detached" });
  await press(item(/Rui Melo asks to move/), "Approve");
  await item(/Rui Melo/)
    .getByText("That time is taken")
    .waitFor();
  await page.setViewportSize({ width: 820, height: 1100 });
  await shoot(page, "desk-tablet");
  await press(item(/Rui Melo/), "Reject");
  await press(item(/Lia Prado/), "Approve");
  await page.getByText("Nothing is waiting.").waitFor();
  const statuses = Object.fromEntries(
    staff("bookings").bookings.map((it) => [it.customer, `${it.start} ${it.status}`]),
  );
  assert.deepEqual(
    [statuses["Carla Dias"], statuses["Rui Melo"], statuses["Lia Prado"]],
    ["14:30 cancelled", "13:30 confirmed", "10:00 confirmed"],
  );
});

test("a walk-in is seated by keyboard, shown as text, and moved, paid, looked up and traced", async (t) => {
  const { staff, start } = salon(t);
  const page = await open(t, (await start("desk")).url);
  await page.locator(".calendar").waitFor();
  await page.getByRole("button", { name: "Walk-in" }).press("Enter");
  await page.keyboard.type(MARKUP);
  await page.keyboard.press("Tab");
  await page.keyboard.type("11 95555-0100");
  await shoot(page, "walk-in");
  await page.keyboard.press("Enter");
  const seated = card(page, MARKUP);
  const dialog = page.getByRole("dialog");
  await dialog.getByText("within the opening hours").waitFor();
  await page.keyboard.press("Enter");

  await seated.press("Enter");
  await shoot(page, "booking");
  await press(dialog, "Move…");
  await dialog.getByLabel("Time").fill("11:00");
  await press(dialog, "Move");
  await card(page, "11:00").click();
  await press(dialog, "Paid…");
  await dialog.getByLabel("Received").fill("75");
  await press(dialog, "Mark paid");
  for (const [shown, next] of [
    ["paid", "No-show"],
    ["no-show", "Completed"],
  ]) {
    await card(page, shown).click();
    await press(dialog, next);
  }
  await card(page, "completed").waitFor();
  const [booking] = staff("bookings").bookings;
  assert.deepEqual(
    [booking.customer, booking.start, booking.price, booking.paid, booking.status],
    [MARKUP, "11:00", "70.00 BRL", "75.00 BRL", "completed"],
  );

  await press(page, "Customers");
  await page.getByLabel("Phone number").fill(CARLA);
  await press(page, "Look up");
  await page.getByRole("cell", { name: MARKUP }).waitFor();
  await shoot(page, "customers");
  await press(page, MARKUP);
  await press(dialog, "History");
  await press(page, "Verify");
  await page.getByText("The log is whole").waitFor();
  assert.equal(await page.getByRole("cell", { name: booking.id }).count(), 5);
  assert.equal(await page.locator("main img").count(), 0);
  await shoot(page, "log");
});

test("the day refreshes by itself, and staff block, cancel and change day", async (t) => {
  const { book, start } = salon(t);
  const desk = await start("desk");
  const page = await open(t, desk.url);
  await page.getByText("Break").first().waitFor();
  book("haircut", "15:00", "ana", "Carla Dias", CARLA);
  await page.clock.fastForward(10_000);
  await page.getByText("Clean-up").waitFor();

  const dialog = page.getByRole("dialog");
  await press(page, "Block time");
  await dialog.getByLabel("From").fill("14:00");
  await dialog.getByLabel("To (optional)").fill("18:00");
  await press(dialog, "Block");
  await dialog.getByText(`Carla Dias, ${CARLA}, is booked at 15:00.`).waitFor();
  await press(dialog, "Close");
  await press(page.getByRole("article", { name: /no longer works/ }), "Keep");
  await page.getByText("Nothing is waiting.").waitFor();
  await card(page, "Carla").click();
  await press(dialog, "Cancel booking…");
  await press(dialog, "Cancel it");
  await card(page, "Carla").waitFor({ state: "detached" });
  await press(page, "Blocked");
  await press(dialog, "Unblock");
  await page.locator(".block").waitFor({ state: "detached" });

  await press(page, "Block time");
  await dialog.getByLabel("Who").selectOption("Everyone");
  await dialog.getByLabel("Reason").fill("<b>Painters</b>");
  await press(dialog, "Block");
  await page.getByRole("button", { name: "<b>Painters</b>" }).nth(1).click();
  await dialog.getByText(/^Everyone, /).waitFor();
  await press(dialog, "Unblock");
  await page.locator(".block").first().waitFor({ state: "detached" });

  await press(page, "Previous day");
  await press(page, "Previous day");
  await page.getByText("Closed, and nothing is booked.").waitFor();
  desk.stop();
  await press(page, "Next day");
  await page.getByRole("alert").getByText("is not answering").waitFor();
  await shoot(page, "error");
});

test("a stale dialog changes nothing, a rule set aside is shown, and a slip is undone", async (t) => {
  const { book, staff, start } = salon(t);
  const booking_id = book("haircut", "09:00", "ana", "Carla Dias", CARLA);
  const page = await open(t, (await start("desk")).url);
  const dialog = page.getByRole("dialog");

  await card(page, "Carla").click();
  staff("move", { booking_id, new_date: TODAY, new_time: "09:15" });
  await press(dialog, "No-show");
  await dialog.getByText("has changed since then").waitFor();
  await press(dialog, "Close");
  await card(page, "09:15").click();
  await press(dialog, "No-show");
  await card(page, "no-show").click();
  await press(dialog, "Undo");
  await card(page, "no-show").waitFor({ state: "detached" });

  await card(page, "Carla").click();
  await press(dialog, "Move…");
  await dialog.getByLabel("Time").fill("19:00");
  await press(dialog, "Move");
  await dialog.getByText("within the opening hours").waitFor();
  const [{ start: time, status }] = staff("bookings").bookings;
  assert.deepEqual([time, status], ["19:00", "confirmed"]);
});

test("doubtful bookings are kept or cancelled, and a flood is looked at and cleared", async (t) => {
  const { book, staff, start } = salon(t);
  const { key } = staff("create_key", { role: "customer", unverified_per_day: 3 });
  const { url } = await start("serve");
  const call = (input) =>
    fetch(url, {
      method: "POST",
      headers: { authorization: `Bearer ${key}`, "content-type": "application/json" },
      body: JSON.stringify({
        jsonrpc: "2.0",
        id: 1,
        method: "tools/call",
        params: { name: "create_booking", arguments: input },
      }),
    });
  book("haircut", "09:00", "ana", "Carla Dias", CARLA);
  book("haircut", "10:30", "ana", "Carla Dias", CARLA);
  for (const [n, time] of ["14:00", "15:00", "16:00", "17:00"].entries()) {
    const wish = { service: "manicure", date: TODAY, time, customer_name: `Guest ${n}`, customer_phone: CARLA };
    for (const customer_confirmed of [false, true]) await call({ ...wish, customer_confirmed });
  }

  const page = await open(t, (await start("desk")).url);
  const item = (name) => page.getByRole("article", { name });
  await item(/Guest 0/)
    .getByText("past its limit of 2")
    .waitFor();
  await shoot(page, "doubtful");
  await press(item(/Guest 0/), "Keep");
  await press(item(/Guest 1/), "Cancel it");
  await card(page, "Guest 1").waitFor({ state: "detached" });
  assert.deepEqual(
    staff("pending").doubtful.map(({ booking }) => booking.customer),
    ["Guest 2"],
  );

  const dialog = page.getByRole("dialog");
  await press(page, "See what they booked");
  await dialog.getByText("Bookings: 2.").waitFor();
  await shoot(page, "flood");
  await press(dialog, "Cancel them all");
  await dialog.getByText("Cancelled: 2.").waitFor();
  const standing = staff("bookings").bookings.filter(({ status }) => status === "confirmed");
  assert.deepEqual(
    standing.map(({ customer }) => customer),
    ["Carla Dias", "Carla Dias"],
  );
});

test("twelve staff and 150 bookings are drawn with none over another", async (t) => {
  const { folder, run, staff, start } = shop(t);
  const names = "Ana Bia Caio Dani Edu Fabi Gabi Hugo Iara João Kátia Léo".split(" ");
  const services = [30, 15].map((minutes) => ({ id: `m${minutes}`, name: `Cut ${minutes}`, minutes, price: 50 }));
  const team = names.map((name, n) => ({ id: `s${n}`, name: `${name} Oliveira`, services: ["m30", "m15"] }));
  const place = { id: "big", name: "Salão Central", time_zone: "America/Sao_Paulo", country: "BR", currency: "BRL" };
  staff("apply", { config: { ...place, hours: { wed: ["09:00-19:00"] }, services, staff: team } });
  const rows = Array.from({ length: 150 }, (_, n) => {
    const minute = 540 + Math.floor(n / 12) * 45 + (n % 3) * 5;
    const time = `${Math.floor(minute / 60)}:${String(minute % 60).padStart(2, "0")}`;
    return `${TODAY},${time},${n % 5 ? "m30" : "m15"},s${n % 12},${names[(n * 7) % 11]} Santos,`;
  });
  writeFileSync(join(folder, "day.csv"), `date,time,service,staff,customer_name,customer_phone\n${rows.join("\n")}`);
  run(["import", join(folder, "day.csv")]);

  const page = await open(t, (await start("desk")).url);
  await page.locator(".card").nth(149).waitFor();
  const boxes = await page
    .locator(".card")
    .evaluateAll((cards) => cards.map((it) => it.getBoundingClientRect().toJSON()));
  const touch = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  assert.ok(boxes.every((a) => a.width > 140 && a.height >= 20 && !boxes.some((b) => touch(a, b))));
  await shoot(page, "busy");
  const started = performance.now();
  await page.reload();
  await page.locator(".card").nth(149).waitFor();
  t.diagnostic(`loaded and drawn in ${Math.round(performance.now() - started)} ms`);
});

test("classes, gaps, visits and standing appointments are shown and booked", async (t) => {
  const { staff, start } = salon(t);
  const { config } = staff("config");
  const sessions = [{ day: "wed", time: "16:30", staff: "ana" }];
  config.services.push({ id: "plaits", name: "Plaiting class", minutes: 60, price: 30, seats: 4, sessions });
  config.staff[0].services.push("plaits");
  staff("apply", { config });
  staff("book", { service: "manicure", date: "2027-01-20", time: "15:30", customer_name: "In the way" });
  const page = await open(t, (await start("desk")).url);
  const dialog = page.getByRole("dialog");

  await card(page, "0 of 4 seats").click();
  await press(dialog, "Add someone");
  await dialog.getByLabel("Name").fill("Rui Melo");
  await press(dialog, "Book");
  await card(page, "1 of 4 seats").waitFor();

  await press(page, "Walk-in");
  await dialog.getByLabel("Name").fill("Lia Prado");
  await dialog.getByRole("combobox", { name: "Service" }).selectOption("colour");
  await dialog.getByLabel("Time", { exact: true }).fill("13:30");
  await dialog.getByLabel("Times in all").fill("4");
  await press(dialog, "Add a service");
  await dialog.getByLabel("And then").selectOption("manicure");
  await shoot(page, "visit-form");
  await press(dialog, "Book");
  await dialog.getByText("Wed 20 Jan was not booked").waitFor();
  await press(dialog, "Close");
  await page.getByText("Processing").waitFor();
  assert.equal(await card(page, "Lia Prado").count(), 3, "before the gap, after it, and with Bia");
  await shoot(page, "visit");

  await card(page, "Manicure").click();
  await dialog.getByText("Wash basin").waitFor();
  await press(dialog, "Cancel booking…");
  await dialog.getByLabel("Which").selectOption("true");
  await press(dialog, "Cancel it");
  await page.getByText("Processing").waitFor({ state: "detached" });
  const lias = staff("bookings").bookings.filter(({ customer }) => customer === "Lia Prado");
  assert.deepEqual(
    lias.map(({ status }) => status),
    ["cancelled", "cancelled", "cancelled"],
  );
});

test("no other page or user can act through the desk", async (t) => {
  const url = new URL((await salon(t).start("desk")).url);
  const token = { "x-page-token": url.hash.slice(1) };
  async function send(headers, action = "day") {
    const options = { method: "POST", headers: { "content-type": "application/json", ...headers } };
    const [response] = await once(request(new URL("/staff", url), options).end(JSON.stringify({ action })), "response");
    const body = (await response.toArray()).join("");
    return response.statusCode === 200 ? (JSON.parse(body).error ?? "ok") : response.statusCode;
  }
  assert.equal(await send(token), "ok");
  assert.equal(await send({}), 401);
  assert.equal(await send({ "x-page-token": "guess" }), 401);
  assert.equal(await send({ ...token, origin: "http://127.0.0.1:1" }), 403);
  assert.equal(await send({ ...token, host: `rebound.example:${url.port}` }), 403);
  assert.equal(await send(token, "keys"), "bad_input");
  assert.equal((await fetch(new URL("/tamper", url), { method: "POST", headers: token })).status, 404);
});
