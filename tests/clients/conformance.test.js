// tests/deployment/watch.py runs the rest of the suite, through the function binaries.

import { test } from "node:test";
import { shop } from "./command.js";
import { conform } from "./conformance.js";

test("serve passes the conformance scenarios for a server on a developer's machine", async (t) => {
  const { run, staff, start } = shop(t);
  run(["apply", "infra/cli/samples/salon.toml"]);
  const { key } = staff("create_key", { role: "owner" });
  const { url } = await start("serve");
  await conform(new URL("/mcp", url), key, { onlyAgainstServe: true });
});
