// Holds the pages to the oldest browsers that they support. Biome does all other linting.
//
// The rules go by Baseline, which gives the year in which the last major browser gained a feature, from MDN's
// compatibility data. Safari 16.4 has everything of 2022, and Safari 14 everything of 2020. A later feature may be
// allowed below only if that Safari has it too, or if the page works the same without it.

import css from "@eslint/css";
import html from "@html-eslint/eslint-plugin";
import baseline from "eslint-plugin-baseline-js";

const SAFARI_16_4 = 2022;
const SAFARI_14 = 2020;
const DESK = "{functions/desk,infra/cli}/web";

/** The Baseline rule does not read the value of a custom property, so a new function could hide there. */
const NO_HIDDEN_FUNCTIONS = {
  selector: "Declaration[property=/^--/] > Raw[value=/(?<!\\b(?:var|calc))\\(/]",
  message: "Use only var() and calc() in a custom property. Other functions cannot be checked against browsers there.",
};

/** @type {(files: string, options: object) => import("eslint").Linter.Config} */
const styles = (files, options) => ({
  files: [files],
  plugins: { css },
  language: "css/css",
  rules: { "css/use-baseline": ["error", options], "no-restricted-syntax": ["error", NO_HIDDEN_FUNCTIONS] },
});

/** @type {(files: string, available: number) => import("eslint").Linter.Config} */
const markup = (files, available) => ({
  files: [files],
  plugins: { html },
  language: "html/html",
  rules: { "html/use-baseline": ["error", { available }] },
});

export default [
  {
    // Methods such as Set's union() are left to tsc, which knows the types, and whose "lib" is what Safari 16.4 has.
    files: [`${DESK}/**/*.js`],
    plugins: { "baseline-js": baseline },
    rules: {
      "baseline-js/use-baseline": [
        "error",
        {
          available: SAFARI_16_4,
          includeWebApis: { preset: "auto" },
          includeJsBuiltins: { preset: "auto" },
          // In Safari since 16 and 12.1.
          ignoreFeatures: ["abortsignal-timeout", "share"],
        },
      ],
    },
  },
  styles(`${DESK}/**/*.css`, {
    available: SAFARI_16_4,
    // Safari 16.4 has these, except that a finger cannot resize a text area.
    allowProperties: ["outline", "resize"],
    allowPropertyValues: { "font-family": ["ui-monospace"] },
  }),
  // Safari has had color-scheme since 13.
  styles("functions/customer-page/src/*.css", { available: SAFARI_14, allowProperties: ["color-scheme"] }),
  // The browser tests also put the HTML that Rust writes through these two.
  markup(`${DESK}/**/*.html`, SAFARI_16_4),
  markup("functions/customer-page/src/*.html", SAFARI_14),
];
