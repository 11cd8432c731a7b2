// The benchmark's part for the desk: from the last byte of a day of 150 bookings to the frame after it is drawn.

import { shop } from "../clients/command.js";
import { launch } from "./support/browser.js";
import { fillTheDay } from "./support/busy_day.js";

const ROUNDS = 21;
const cleanUps = [];
const [salon, browser] = [shop({ after: (it) => cleanUps.unshift(it) }), await launch()];
try {
  fillTheDay(salon);
  const page = await browser.newPage({ viewport: { width: 1920, height: 1080 } });
  await page.addInitScript(() => {
    window.drawn = new Promise((resolve) => {
      const watch = new MutationObserver(() => {
        if (document.querySelectorAll(".card").length < 150) return;
        watch.disconnect();
        const { responseEnd } = performance
          .getEntriesByType("resource")
          .findLast(({ name }) => name.includes("/staff"));
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - responseEnd)));
      });
      watch.observe(document, { childList: true, subtree: true });
    });
  });
  await page.goto((await salon.start("desk")).url);
  const times = [];
  while (times.push(await page.evaluate(() => drawn)) < ROUNDS) await page.reload();
  const [first, sorted] = [times[0], times.toSorted((a, b) => a - b)];
  const [median, worst] = [sorted[ROUNDS >> 1], sorted.at(-1)].map(Math.round);
  console.log(
    `150 bookings are drawn ${median} ms after their reply (median of ${ROUNDS} loads), the first time ${Math.round(first)} ms, and at worst ${worst} ms.`,
  );
} finally {
  await browser.close();
  for (const cleanUp of cleanUps) cleanUp();
}
