import js from "@eslint/js";
import globals from "globals";

const PARSES_MARKUP = [
  "innerHTML",
  "outerHTML",
  "insertAdjacentHTML",
  "setHTMLUnsafe",
  "createContextualFragment",
  "srcdoc",
];

export default [
  { ignores: ["target/"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-eval": "error",
      "no-implied-eval": "error",
    },
  },
  { ignores: ["src/web/**"], languageOptions: { globals: globals.node } },
  // Tests hand functions to the browser.
  { files: ["src/web/**", "tests/web/**"], languageOptions: { globals: globals.browser } },
  {
    files: ["src/web/**"],
    rules: {
      "no-console": "error",
      "no-restricted-properties": [
        "error",
        ...PARSES_MARKUP.map((property) => ({
          property,
          message: "Users' text must stay text: build elements with h().",
        })),
      ],
    },
  },
];
