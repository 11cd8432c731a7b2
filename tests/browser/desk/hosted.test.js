// The hosted desk in a browser, from an invitation to an assistant's call.

import assert from "node:assert/strict";
import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import jsQR from "jsqr";
import { SLOTKEEPER } from "../../clients/command.js";
import { connect, signInClient } from "../../clients/oauth_client.js";
import { assertSupported, DESK } from "../support/baseline.js";
import { launch, more, open, PHONE, press, shoot } from "../support/browser.js";
import { assertAccessible, salon } from "../support/desk.js";

const CARLA = { customer_name: "Carla Dias", customer_phone: "+5511955550100" };
const SUITE = fileURLToPath(import.meta.resolve("@modelcontextprotocol/conformance/dist/index.js"));

async function listen(t, server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return server.address().port;
}

/** A certificate for loopback, which a `serve` that is started afterwards trusts. */
function certificate(folder) {
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => join(folder, name));
  const about = "-subj /CN=test -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
  const words = `req -x509 -newkey rsa:2048 -nodes ${about}`.split(" ");
  execFileSync("openssl", [...words, "-keyout", key, "-out", cert], { stdio: "ignore" });
  process.env.SSL_CERT_FILE = cert;
  return { key: readFileSync(key), cert: readFileSync(cert) };
}

/** Passes requests on to `url`, as a tunnel or a front door does. `change` may alter the answer's headers. */
const passOn =
  (url, change = (headers) => headers) =>
  (incoming, outgoing) => {
    const onward = http.request(new URL(incoming.url, url()), { method: incoming.method, headers: incoming.headers });
    incoming.pipe(onward.on("response", (it) => it.pipe(outgoing.writeHead(it.statusCode, change(it.headers)))));
  };

/** What a scanner reads in rows of modules, in which true is dark. */
function scan(rows) {
  const large = (list) => list.flatMap((it) => Array(4).fill(it));
  const pixels = large(rows).flatMap((row) =>
    large(row).flatMap((dark) => (dark ? [0, 0, 0, 255] : [255, 255, 255, 255])),
  );
  return jsQR(Uint8ClampedArray.from(pixels), rows[0].length * 4, rows.length * 4).data;
}

async function signedIn(t, url, viewport = PHONE) {
  const page = await open(t, url, viewport);
  await press(page, "Sign in");
  await page.locator(".calendar").waitFor();
  return page;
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

/** Signs a device in through `page`, which is signed in already, and gives the new device's page. */
async function addedFrom(t, page) {
  await more(page, "Account");
  await press(page, "Add a device");
  const url = await page.getByRole("dialog").getByLabel("Link", { exact: true }).inputValue();
  await press(page.getByRole("dialog"), "Close");
  return signedIn(t, url);
}

test("signing a lost phone out first shows what it added, and ends all but what is unticked", async (t) => {
  const { staff, start } = salon(t);
  await start("serve");
  const lost = await signedIn(t, staff("invite", { name: "Ana", role: "owner" }).url);
  const laptop = await addedFrom(t, lost);
  await addedFrom(t, lost);
  await more(lost, "People");
  await press(lost, "Invite someone");
  await lost.getByLabel("Name").fill("Bia");
  await press(lost, "Make the link");
  await signedIn(t, await lost.getByLabel("Link", { exact: true }).inputValue());
  const devices = () => staff("people").people.map((it) => it.devices.map(({ sign_in_id }) => sign_in_id));
  const names = staff("people").people.map(({ name }) => name);
  const before = devices();

  await more(laptop, "Account");
  await laptop.getByRole("button", { name: "Sign out…" }).first().click();
  const dialog = laptop.getByRole("dialog");
  await dialog.getByLabel("Bia’s Linux").uncheck();
  assert.equal(await dialog.getByRole("checkbox").count(), 2, "the laptop is not offered");
  assert.ok(await dialog.getByLabel("Ana’s Linux").isChecked());
  await shoot(laptop, "lost-phone");
  await assertAccessible(laptop, "signing out");
  assert.deepEqual(devices(), before);
  await press(dialog, "Sign out");
  await laptop.getByText("Ana’s Linux is signed out, with 1 other that it added.").waitFor();
  assert.deepEqual(
    devices(),
    before.map((ids, n) => (names[n] === "Ana" ? [ids[1]] : ids)),
  );
});

test("an owner signs out one device of someone else's", async (t) => {
  const { staff, start } = salon(t);
  await start("serve");
  const owner = await signedIn(t, staff("invite", { name: "Ana", role: "owner" }).url);
  const bia = await signedIn(t, staff("invite", { name: "Bia", role: "front_desk" }).url);
  await more(owner, "People");
  await owner.getByText("this device").waitFor();
  await shoot(owner, "people-sign-out");
  await press(owner.getByRole("article", { name: "Bia" }), "Sign out…");
  await owner.getByText("It is Bia’s only device.").waitFor();
  await press(owner.getByRole("dialog"), "Sign out");
  await owner.getByText("Bia’s Linux is signed out.").waitFor();
  await bia.clock.fastForward(10_000);
  await bia.getByText("There is no password").waitFor();
});

test("the command lists a device's id, shows what would end with it, and signs it out", async (t) => {
  const { run, staff, start } = salon(t);
  await start("serve");
  await addedFrom(t, await signedIn(t, staff("invite", { name: "Ana", role: "owner" }).url));
  const ids = (shown) => shown.match(/SI-\w+/g);
  const [lost, added] = ids(run(["people"]));
  assert.deepEqual(ids(run(["sign-out", lost, "--dry-run"])), [added]);
  assert.equal(run(["sign-out", lost, "--keep", added]), "Ana's Linux is signed out.\n");
  assert.deepEqual(ids(run(["people"])), [added]);
});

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
