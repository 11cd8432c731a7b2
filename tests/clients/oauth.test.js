// Signing in, by the official TypeScript client's own OAuth support against a real provider.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { createPublicKey } from "node:crypto";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { decodeJwt, decodeProtectedHeader, SignJWT, UnsecuredJWT } from "jose";
import { SLOTKEEPER, shop } from "./command.js";
import { connect, signInClient } from "./oauth_client.js";
import { REDIRECT, signIn, signingKey, startProvider } from "./oauth_provider.js";

const LEEWAY_SECONDS = 5;
const OWNER_TOOLS = 15;
const USERS = [
  { subject: "olivia", role: "owner" },
  { email: "desk@example.com", role: "front_desk" },
];
const CLAIMS = {
  verified: { email: "desk@example.com", email_verified: true },
  unverified: { email: "desk@example.com", email_verified: false },
  silent: { email: "desk@example.com" },
};

const business = (id, issuer, more) => ({
  id,
  name: `Studio ${id}`,
  time_zone: "America/Sao_Paulo",
  country: "BR",
  currency: "BRL",
  hours: { wed: ["09:00-18:00"] },
  services: [{ id: "haircut", name: "Haircut", minutes: 60, price: 80 }],
  staff: [{ id: "ana", name: "Ana Lima", services: ["haircut"] }],
  oauth: { issuer, users: USERS },
  ...more,
});

const authorize = (url, login) => signInClient(url, REDIRECT, (asked) => signIn(asked, login));

const toolCount = async (client) => (await client.listTools()).tools.length;

/** The status of a `tools/list` with `token`. A 401 must say where to sign in. */
async function status(url, token) {
  const answer = await fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" }),
  });
  assert.equal((await answer.text()).includes("list_services"), answer.ok);
  if (answer.status === 401) {
    const metadata = `resource_metadata="${url.origin}/.well-known/oauth-protected-resource${url.pathname}"`;
    assert.ok(answer.headers.get("www-authenticate").includes(metadata), answer.headers.get("www-authenticate"));
  }
  return answer.status;
}

test("signing in with OAuth", { timeout: 120_000 }, async (t) => {
  const provider = await startProvider(t, { claims: CLAIMS });
  // It shares the signing key, so that nothing but the issuer's name tells its tokens apart.
  const twin = await startProvider(t, { key: provider.key });
  const { staff, start } = shop(t);
  const apply = (config) => assert.ok(staff("apply", { business: config.id, config, create: true }).ok);
  apply(business("aurora", provider.issuer));
  apply(business("borealis", provider.issuer));
  apply(business("corona", provider.issuer, { public: true }));
  apply(business("dawn", twin.issuer));
  const server = await start("serve");
  const at = (path) => new URL(`/mcp/${path}`, server.url);
  const aurora = at("aurora");
  const tokenFor = async (login, url = aurora) => (await authorize(url, login)).token;

  const doctor = (token) => spawnSync(SLOTKEEPER, ["doctor", aurora.href, "--key", token], { encoding: "utf8" }).stdout;

  /** A good token's claims, changed and signed again. */
  function reissue(token, claims, header = {}, key = provider.key) {
    const signing = new SignJWT({ ...decodeJwt(token), ...claims });
    return signing.setProtectedHeader({ ...decodeProtectedHeader(token), ...header }).sign(key);
  }

  await t.test("a refused token's challenge, the log and doctor all say why", async () => {
    const token = await tokenFor("olivia");
    assert.equal(await status(aurora, token), 200);
    const refused = [
      [await reissue(token, { aud: "https://elsewhere.example" }), /aud is not/],
      [await reissue(token, { iss: `${provider.issuer}/` }), /iss is not/],
      [await reissue(token, { exp: 1 }), /has expired/],
      [await reissue(token, { sub: undefined }), /lacks one of/],
      [await reissue(token, {}, {}, signingKey()), /not signed by any key/],
      ["ya29.opaque", /opaque/],
    ];
    for (const [token, why] of refused) {
      const { headers } = await fetch(aurora, { method: "POST", headers: { authorization: `Bearer ${token}` } });
      assert.match(headers.get("www-authenticate"), /error="invalid_token"/);
      assert.match(headers.get("www-authenticate"), why);
      assert.ok(!(await server.printed(why)).includes(token));
      assert.match(doctor(token), why);
    }
    provider.paths.length = 0;
  });

  await t.test("the owner goes from a 401 to a call", async (t) => {
    assert.equal(await status(aurora), 401);
    const { authProvider, asked } = await authorize(aurora, "olivia");
    assert.deepEqual([asked.get("code_challenge_method"), asked.get("resource")], ["S256", aurora.href]);
    const steps = ["/reg", "/auth", "/token"];
    assert.deepEqual(
      provider.paths.filter((path) => steps.includes(path)),
      steps,
    );
    const client = await connect(t, aurora, authProvider);
    assert.equal(await toolCount(client), OWNER_TOOLS);
    const revenue = await client.callTool({ name: "get_revenue_summary", arguments: { period: "week" } });
    assert.equal(revenue.structuredContent.totalRevenueCents, 0);
  });

  await t.test("a subject that is not mapped gets 403", async () => {
    const token = await tokenFor("stranger");
    assert.equal(await status(aurora, token), 403);
    assert.match(doctor(token), /403.*subject = "stranger"/);
  });

  await t.test("an e-mail address maps only once it is verified", async (t) => {
    const { authProvider } = await authorize(aurora, "verified");
    assert.equal(await toolCount(await connect(t, aurora, authProvider)), 6);
    assert.equal(await status(aurora, await tokenFor("unverified")), 403);
    assert.equal(await status(aurora, await tokenFor("silent")), 403);
  });

  await t.test("a token for another business gets 401", async () => {
    const token = await tokenFor("olivia", at("borealis"));
    assert.deepEqual([await status(at("borealis"), token), await status(aurora, token)], [200, 401]);
  });

  await t.test("a token from another issuer gets 401", async () => {
    const token = await tokenFor("olivia", at("dawn"));
    assert.equal(await status(at("dawn"), token), 200);
    assert.equal(await status(aurora, await reissue(token, { aud: aurora.href })), 401);
    assert.equal(await status(aurora, await reissue(token, { aud: aurora.href, iss: provider.issuer })), 200);
  });

  await t.test("a token that the provider did not sign gets 401", async () => {
    const token = await tokenFor("olivia");
    assert.equal(await status(aurora, await reissue(token, {})), 200);
    const [header, payload] = token.split(".");
    const publicPem = createPublicKey({ key: provider.key, format: "jwk" }).export({ type: "spki", format: "pem" });
    const none = Buffer.from(JSON.stringify({ ...decodeProtectedHeader(token), alg: "none" })).toString("base64url");
    const forgeries = {
      "another key": await reissue(token, {}, {}, signingKey()),
      "another token's signature": [header, payload, (await tokenFor("stranger")).split(".")[2]].join("."),
      "no signature": `${header}.${payload}.`,
      "alg none": new UnsecuredJWT(decodeJwt(token)).encode(),
      "alg none with the key's id": `${none}.${payload}.`,
      "HS256 with the public key as its secret": await reissue(token, {}, { alg: "HS256" }, Buffer.from(publicPem)),
    };
    for (const [kind, forgery] of Object.entries(forgeries)) assert.equal(await status(aurora, forgery), 401, kind);
  });

  await t.test("a token gets 401 once it has expired", async (t) => {
    provider.tokenSeconds = 1;
    t.after(() => Object.assign(provider, { tokenSeconds: 600 }));
    const token = await tokenFor("olivia");
    assert.equal(await status(aurora, token), 200);
    await sleep((decodeJwt(token).exp + LEEWAY_SECONDS + 1.1) * 1000 - Date.now());
    assert.equal(await status(aurora, token), 401);
  });

  await t.test("a public business needs no token, and its owner signs in at an address of its own", async (t) => {
    assert.equal(await toolCount(await connect(t, at("corona"))), 6);
    const signin = at("corona/signin");
    const { authProvider, token } = await authorize(signin, "olivia");
    assert.equal(await toolCount(await connect(t, signin, authProvider)), OWNER_TOOLS);
    assert.equal(await status(signin, await reissue(token, { aud: at("corona").href })), 200);
    assert.equal(await status(at("corona"), token), 200);
  });

  await t.test("a new signing key is followed, and a withdrawn one is dropped", async (t) => {
    const old = await tokenFor("olivia");
    assert.equal(await status(aurora, old), 200);
    const next = signingKey();
    provider.useKeys(next);
    await sleep(1100); // The keys are fetched at most once a second.
    const { authProvider, token } = await authorize(aurora, "olivia");
    assert.equal(decodeProtectedHeader(token).kid, next.kid);
    assert.equal(await toolCount(await connect(t, aurora, authProvider)), OWNER_TOOLS);
    assert.equal(await status(aurora, old), 401);
  });
});
