// Holds the HTML that Rust writes to the same oldest browsers as the files that `npm run lint` reads.

import assert from "node:assert/strict";
import { ESLint } from "eslint";

/** The folders whose rules in eslint.config.js apply. */
export const [CUSTOMERS, DESK] = ["functions/customer-page/src", "functions/desk/web"];

const eslint = new ESLint();

export async function assertSupported(page, folder) {
  const [{ messages }] = await eslint.lintText(await page.content(), { filePath: `${folder}/served.html` });
  assert.deepEqual(
    messages.map(({ message }) => message),
    [],
  );
}
