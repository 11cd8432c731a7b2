// Runs the `slotkeeper` command for a test.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

export const SLOTKEEPER =
  process.env.SLOTKEEPER_BINARY ??
  join(process.env.CARGO_TARGET_DIR ?? "target", process.env.CARGO_BUILD_TARGET ?? "", "debug", "slotkeeper");

/** A data folder of the test's own, by default on a Wednesday at noon. */
export function shop(t, now = "2027-01-13T12:00:00-03:00") {
  const folder = mkdtempSync(join(tmpdir(), "slotkeeper-"));
  const options = ["--data", folder, "--now", now];
  t.after(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  const run = (words, input) => execFileSync(SLOTKEEPER, [...options, ...words], { input, encoding: "utf8" });
  return {
    folder,
    run,
    staff: (action, fields) => JSON.parse(run(["invoke"], JSON.stringify({ action, ...fields }))),
    /** Starts a command that serves, and gives the address that it prints. */
    async start(command, ...more) {
      const server = spawn(SLOTKEEPER, [...options, command, "--port", "0", ...more], {
        stdio: ["ignore", "pipe", "pipe"],
      });
      t.after(() => server.kill());
      server.stderr.pipe(process.stderr);
      const lines = createInterface(server.stderr)[Symbol.asyncIterator]();
      /** The next line on its standard error that matches. */
      const printed = async (pattern) => {
        const { value, done } = await lines.next();
        return done || pattern.test(value) ? value : printed(pattern);
      };
      const [line] = await once(createInterface(server.stdout), "line");
      return { url: line.match(/http\S+/)[0], printed, stop: () => server.kill("SIGKILL") && once(server, "exit") };
    },
  };
}
