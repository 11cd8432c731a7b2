// Running the command, and a real Chromium, for a test.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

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

export const PHONE = { width: 390, height: 844 };

export function launch(...args) {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--disable-background-networking", "--disable-quic", ...args] });
}

export const press = (scope, name) => scope.getByRole("button", { name, exact: true }).click();

/** Goes to one of the desk's views that a phone has no tab for. */
export const more = (page, view) => page.getByLabel("More views").selectOption(view);

/** Opens `url`. An error in the page, a dialog that it raises, or a request to any other host fails the test. */
export async function open(t, url, viewport = { width: 1280, height: 800 }, device = {}) {
  const browser = await launch();
  const page = await browser.newPage({ viewport, ...device });
  page.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? 30_000));
  const trouble = [];
  page.on("pageerror", (error) => trouble.push(error));
  page.on("dialog", (dialog) => trouble.push(dialog.message()));
  page.on(
    "request",
    (request) => new URL(request.url()).hostname === new URL(url).hostname || trouble.push(request.url()),
  );
  t.after(async () => {
    await browser.close();
    if (trouble.length) throw new Error(trouble.join("\n"));
  });
  await page.clock.install();
  await page.goto(url);
  return page;
}

/** Saves a picture if SCREENSHOTS names a folder. */
export async function shoot(page, name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
}
