// A person at a browser, for the Python scripts.
//   node person.js allow INVITATION URL    signs in, and allows the assistant that URL asks about
//   node person.js approve INVITATION URL  signs in, and approves what the link URL is about

import { launch, PHONE, press } from "./support/browser.js";

const [task, invitation, url] = process.argv.slice(2);
const browser = await launch();
try {
  const page = await browser.newPage({ viewport: PHONE });
  await page.goto(invitation);
  await press(page, "Sign in");
  await page.getByRole("navigation").waitFor();
  await page.goto(url);
  if (task === "allow") {
    await press(page, "Allow");
  } else {
    await press(page.locator(".asked"), "Approve");
    await page.locator(".asked").getByText("Approved").waitFor();
  }
} finally {
  await browser.close();
}
