import js from "@eslint/js";
import globals from "globals";

const CLIENT = "clients/javascript/src/**";

const PARSES_MARKUP = [
  "innerHTML",
  "outerHTML",
  "insertAdjacentHTML",
  "setHTMLUnsafe",
  "createContextualFragment",
  "srcdoc",
];

// What src/api/web_app/bundle.rs cannot join.
const UNSUPPORTED_MODULE_SYNTAX = [
  "ImportDefaultSpecifier, ImportNamespaceSpecifier, ImportDeclaration[specifiers.length=0]",
  "ExportDefaultDeclaration, ExportAllDeclaration, ExportNamedDeclaration:not([source]) > ExportSpecifier",
  "ExportNamedDeclaration > VariableDeclaration:matches([kind!='const'], [declarations.length>1])",
  "ExportNamedDeclaration > VariableDeclaration > VariableDeclarator[id.type!='Identifier']",
  "ImportExpression[source.type!='Literal'], MetaProperty[meta.name='import']",
  "AwaitExpression:not(:function AwaitExpression)",
];

export default [
  { ignores: ["target/", "clients/javascript/types/"] },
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
  { ignores: ["src/web/**", CLIENT], languageOptions: { globals: globals.node } },
  { files: [CLIENT], languageOptions: { globals: globals["shared-node-browser"] } },
  // Tests hand functions to the browser.
  { files: ["src/web/**", "tests/web/**"], languageOptions: { globals: globals.browser } },
  {
    files: ["src/web/**", CLIENT],
    rules: {
      "no-console": "error",
      "no-restricted-syntax": [
        "error",
        ...UNSUPPORTED_MODULE_SYNTAX.map((selector) => ({
          selector,
          message: "The server joins modules that use named imports, exported declarations and import() of a path.",
        })),
      ],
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
