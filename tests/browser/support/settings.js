// The Settings view on a phone, for the desk's tests.

import { PHONE, press } from "./browser.js";

/** Opens the settings of the salon that was `made`. */
export async function openSettings(made) {
  const desk = await made.desk("?view=settings", PHONE);
  const { page, dialog } = desk;
  return {
    ...desk,
    file: () => made.staff("config").config,
    async entry(section, name) {
      await press(page, section);
      await page.locator("summary", { hasText: name }).click();
      return page.locator("details[open]", { has: page.locator("summary", { hasText: name }) });
    },
    async review() {
      await press(page, "Review and save…");
      await dialog.getByText("No booking is affected").waitFor();
      return dialog.getByRole("listitem").allTextContents();
    },
    save: () => press(dialog, "Save").then(() => desk.said("The settings are saved.")),
  };
}
