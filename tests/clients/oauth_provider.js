// A real OpenID provider on loopback, and a person who signs in to it.

import assert from "node:assert/strict";
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import Provider from "oidc-provider";

export const REDIRECT = "http://127.0.0.1/callback";

export function signingKey() {
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  return { ...privateKey.export({ format: "jwk" }), kid: randomUUID(), alg: "RS256", use: "sig" };
}

/** Issues JWT access tokens for whichever resource is asked for. `claims` holds what they carry, by subject. */
export async function startProvider(t, { claims = {}, key = signingKey() } = {}) {
  let handle;
  const server = createServer((request, response) => {
    provider.paths.push(new URL(request.url, provider.issuer).pathname);
    handle(request, response);
  });
  t.after(() => server.close().closeAllConnections());
  await once(server.listen(0, "127.0.0.1"), "listening");
  const provider = {
    issuer: `http://127.0.0.1:${server.address().port}`,
    key,
    paths: [],
    tokenSeconds: 600,
    /** Publishes `keys`, and signs with the first. */
    useKeys(...keys) {
      handle = new Provider(provider.issuer, {
        jwks: { keys },
        cookies: { keys: [randomUUID()] },
        scopes: ["openid", "email"],
        pkce: { required: () => true },
        ttl: { AccessToken: () => provider.tokenSeconds, Grant: 600, Interaction: 600, Session: 600 },
        findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub }) }),
        extraTokenClaims: (_, token) => claims[token.accountId],
        features: {
          registration: { enabled: true },
          resourceIndicators: {
            getResourceServerInfo: (_, audience) => ({ audience, scope: "email", accessTokenFormat: "jwt" }),
          },
        },
      }).callback();
    },
  };
  provider.useKeys(key);
  return provider;
}

/** Fills in the provider's sign-in and consent forms as a browser would. Gives the authorization code. */
export async function signIn(authorizationUrl, login) {
  const cookies = new Map();
  let [url, body] = [authorizationUrl, undefined];
  while (!url.href.startsWith(REDIRECT)) {
    const headers = { cookie: [...cookies.values()].join("; ") };
    const answer = await fetch(url, { method: body ? "POST" : "GET", body, headers, redirect: "manual" });
    for (const cookie of answer.headers.getSetCookie()) cookies.set(cookie.split("=")[0], cookie.split(";")[0]);
    const page = await answer.text();
    assert.ok(answer.status < 400, page);
    const prompt = page.match(/name="prompt" value="(\w+)"/)?.[1];
    body = prompt && new URLSearchParams({ prompt, login, password: "any" });
    if (!prompt) url = new URL(answer.headers.get("location"), url);
  }
  assert.ok(url.searchParams.has("code"), url.href);
  return url.searchParams.get("code");
}
