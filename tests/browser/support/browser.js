// Drives a real Chromium for a test.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { chromium } from "playwright-core";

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
export async function shoot(page, name, options = {}) {
  if (process.env.SCREENSHOTS)
    await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), ...options });
}
