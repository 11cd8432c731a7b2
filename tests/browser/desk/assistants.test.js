// An assistant signs in to the hosted desk with OAuth, directly and through a tunnel.

import assert from "node:assert/strict";
import { execFile, execFileSync, spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { SLOTKEEPER } from "../../clients/command.js";
import { connect, signInClient } from "../../clients/oauth_client.js";
import { assertSupported, DESK } from "../support/baseline.js";
import { launch, open, PHONE, press, shoot } from "../support/browser.js";
import { salon } from "../support/desk.js";
import { listen, passOn } from "../support/hosted.js";

const SUITE = fileURLToPath(import.meta.resolve("@modelcontextprotocol/conformance/dist/index.js"));

/** A certificate for loopback, which a `serve` that is started afterwards trusts. */
function certificate(folder) {
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => join(folder, name));
  const about = "-subj /CN=test -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
  const words = `req -x509 -newkey rsa:2048 -nodes ${about}`.split(" ");
  execFileSync("openssl", [...words, "-keyout", key, "-out", cert], { stdio: "ignore" });
  process.env.SSL_CERT_FILE = cert;
  return { key: readFileSync(key), cert: readFileSync(cert) };
}

test("assistants sign in", async (t) => {
  const { folder, staff, start } = salon(t);
  const tls = certificate(folder);
  const back = `http://127.0.0.1:${await listen(
    t,
    http.createServer((_, answer) => answer.end("Done")),
  )}/back`;
  // As ChatGPT's is.
  const methods = { token_endpoint_auth_method: "private_key_jwt", token_endpoint_auth_methods_supported: ["none"] };
  const documents = https.createServer(tls, (_, answer) =>
    answer.end(JSON.stringify({ client_id: published, client_name: "Chat", redirect_uris: [back], ...methods })),
  );
  const published = `https://127.0.0.1:${await listen(t, documents)}/client.json`;
  const served = await start("serve");
  const url = new URL(`${served.url}/aurora/signin`);
  const issuer = `${url.origin}/desk/oauth/aurora`;
  const invitation = staff("invite", { name: "Ana", role: "owner" }).url;
  const page = await open(t, `${url.origin}/desk`, PHONE);

  async function allow(name) {
    await page.getByRole("heading", { name: `Let “${name}” use Studio Aurora?` }).waitFor();
    await shoot(page, "consent");
    await assertSupported(page, DESK);
    await press(page, "Allow");
    await page.waitForURL(/code=/);
    const answer = new URL(page.url()).searchParams;
    assert.equal(answer.get("iss"), issuer);
    return answer.get("code");
  }
  async function revenue(t, authProvider) {
    const reply = await (await connect(t, url, authProvider)).callTool({
      name: "get_revenue_summary",
      arguments: { period: "week" },
    });
    assert.equal(reply.structuredContent.totalRevenueCents, 0);
  }

  await t.test("one that registers, in a browser that has yet to be signed in, and then refreshes", async (t) => {
    const { authProvider, token } = await signInClient(url, back, async (asked) => {
      await page.goto(asked.href);
      await shoot(page, "sign-in-first");
      await assertSupported(page, DESK);
      await page.getByLabel("The link").fill(invitation);
      await press(page, "Sign this browser in");
      return allow("test");
    });
    await revenue(t, authProvider);
    authProvider.saveTokens({ ...authProvider.tokens(), access_token: `${token}0` });
    await revenue(t, authProvider);
    assert.ok(!authProvider.tokens().access_token.startsWith(token));
  });

  await t.test("one that has a metadata document, and none that borrows it", async (t) => {
    const { authProvider, asked } = await signInClient(
      url,
      back,
      (asked) => page.goto(asked.href).then(() => allow("Chat")),
      published,
    );
    assert.equal(asked.get("client_id"), published);
    await revenue(t, authProvider);
    asked.set("client_id", `${published}?other`);
    await page.goto(`${issuer}/authorize?${asked}`);
    await page.getByText("it names another client_id").waitFor();
  });

  await t.test("the conformance suite's, in its authorisation-server scenarios", async () => {
    const registration = { client_name: "suite", redirect_uris: ["http://127.0.0.1/callback"] };
    const { client_id } = await (
      await fetch(`${issuer}/register`, { method: "POST", body: JSON.stringify(registration) })
    ).json();
    const probe = http.createServer();
    const port = String(await listen(t, probe));
    probe.close();
    const words = ["authorization", "--url", issuer, "--client-id", client_id, "--resource", url.href, "--port", port];
    const suite = spawn(process.execPath, [SUITE, ...words], { stdio: ["ignore", "pipe", "inherit"] });
    let said = "";
    for await (const line of createInterface(suite.stdout)) {
      if (line.startsWith(`${issuer}/authorize?`)) await page.goto(line).then(() => allow("suite"));
      said += `${line}\n`;
    }
    assert.match(said, /authorization-code-grant: 1 passed, 0 failed.*Total: 3 passed, 0 failed/s);
  });

  await t.test("doctor is content, unless something in front renames or drops the challenge", async (t) => {
    const doctor = (url) =>
      new Promise((resolve) =>
        execFile(SLOTKEEPER, ["doctor", url], (error, said) => resolve(`${error?.code ?? 0} ${said}`)),
      );
    assert.match(await doctor(url.href), /^0 .*register by themselves/s);
    for (const [name, said] of [
      ["x-amzn-remapped-www-authenticate", /^1 .*renames/s],
      ["x-other", /^1 .*has no WWW-Authenticate/s],
    ]) {
      const rename = ({ "www-authenticate": challenge = "", ...rest }) => ({ ...rest, [name]: challenge });
      const port = await listen(t, http.createServer(passOn(() => url, rename)));
      assert.match(await doctor(`http://127.0.0.1:${port}${url.pathname}`), said);
    }
  });
});

test("through a tunnel, links and metadata name its host, and no document is fetched from this machine", async (t) => {
  const { folder, staff, start } = salon(t);
  const port = await listen(
    t,
    https.createServer(
      certificate(folder),
      passOn(() => served.url),
    ),
  );
  const served = await start("serve", "--public-url", "https://salon.example");
  const browser = await launch(`--host-resolver-rules=MAP salon.example 127.0.0.1:${port}`, "--no-proxy-server");
  t.after(() => browser.close());
  const page = await browser.newPage({ ignoreHTTPSErrors: true });
  const { url } = staff("invite", { name: "Ana", role: "owner" });
  assert.ok(url.startsWith("https://salon.example/desk/#"));
  await page.goto(url);
  await press(page, "Sign in");
  await page.locator(".calendar").waitFor();

  const described = await (
    await page.goto("https://salon.example/.well-known/oauth-protected-resource/mcp/aurora/signin")
  ).json();
  const issuer = "https://salon.example/desk/oauth/aurora";
  assert.deepEqual(
    [described.resource, described.authorization_servers],
    ["https://salon.example/mcp/aurora/signin", [issuer]],
  );
  const asked = new URLSearchParams({
    client_id: `https://127.0.0.1:${port}/client.json`,
    redirect_uri: "https://salon.example/",
  });
  await page.goto(`${issuer}/authorize?${asked}`);
  await page.getByText("its address is not public").waitFor();
});
