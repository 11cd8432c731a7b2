// The official conformance suite, as far as conformance.json says that it applies.
// Against a router function: OWNER_KEY=KEY node tests/clients/conformance.js URL

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createServer, request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import plan from "./conformance.json" with { type: "json" };

const VERSIONS = ["2025-11-25", "2026-07-28"];
const SUITE = fileURLToPath(import.meta.resolve("@modelcontextprotocol/conformance/dist/index.js"));

const suite = (...words) => promisify(execFile)(process.execPath, [SUITE, ...words]);
const names = (byReason) => Object.values(byReason).flat();

/** Each scenario to run, with a protocol version. Fails unless the plan accounts for exactly the suite's scenarios. */
async function scenarios() {
  const { stdout } = await suite("list", "--server");
  const offered = [...stdout.matchAll(/^ +- (\S+)(.*)$/gm)].map(([, name, versions]) => ({ name, versions }));
  const excluded = names(plan.excludedScenarios);
  assert.deepEqual(
    [...plan.run, ...excluded.filter((name) => !name.includes("@"))].sort(),
    offered.map(({ name }) => name).sort(),
    "conformance.json must run or exclude each scenario, once",
  );
  return offered
    .filter(({ name }) => plan.run.includes(name))
    .flatMap(({ name, versions }) => {
      const wanted = VERSIONS.filter(
        (version) => versions.includes(version) && !excluded.includes(`${name}@${version}`),
      );
      assert.ok(wanted.length, `${name} runs under no version`);
      return wanted.map((version) => ({ name, version }));
    });
}

/** The suite cannot send a key. Everything else passes unchanged, `Host` and `Origin` included. */
async function proxyWithKey(url, key) {
  const proxy = createServer((incoming, outgoing) => {
    const headers = { ...incoming.headers, authorization: `Bearer ${key}` };
    const onward = request(url, { method: incoming.method, headers }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(onward.on("error", (error) => outgoing.destroy(error)));
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  return proxy;
}

async function checksOf(url, { name, version }) {
  const folder = mkdtempSync(join(tmpdir(), "slotkeeper-conformance-"));
  try {
    // The exit status also counts excluded checks, so the report decides.
    const words = ["server", "--url", url, "--scenario", name, "--spec-version", version, "--output-dir", folder];
    const { stdout, stderr } = await suite(...words).catch((failure) => failure);
    const [report] = readdirSync(folder);
    assert.ok(report, `${name} left no report:\n${stdout}${stderr}`);
    return JSON.parse(readFileSync(join(folder, report, "checks.json"), "utf8"));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Runs the scenarios that are meant for `serve` alone, or else all the others. A warning or a skip is a failure. */
export async function conform(url, key, { onlyAgainstServe }) {
  const chosen = (await scenarios()).filter(
    ({ name }) => names(plan.onlyAgainstServe).includes(name) === onlyAgainstServe,
  );
  assert.ok(chosen.length);
  const proxy = await proxyWithKey(url, key);
  const faults = [];
  try {
    for (const scenario of chosen) {
      const label = `${scenario.name} (${scenario.version})`;
      const checks = (await checksOf(`http://127.0.0.1:${proxy.address().port}/mcp`, scenario)).filter(
        ({ id, status }) => status !== "INFO" && !names(plan.excludedChecks).includes(id),
      );
      const failed = checks.filter(({ status }) => status !== "SUCCESS");
      faults.push(...failed.map((it) => `${label}: ${it.status} ${it.id}: ${it.errorMessage ?? it.description}`));
      if (!checks.length) faults.push(`${label} checked nothing`);
      console.log(`${label}: ${checks.length - failed.length} of ${checks.length} checks pass.`);
    }
  } finally {
    proxy.close().closeAllConnections();
  }
  assert.deepEqual(faults, []);
}

if (import.meta.main) await conform(process.argv[2], process.env.OWNER_KEY, { onlyAgainstServe: false });
