// Who can act through the page that `slotkeeper desk` serves.

import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:http";
import { test } from "node:test";
import { salon } from "../support/desk.js";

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
