// For the report's page, whose files are one script.
const browser = ["document", "window", "navigator", "matchMedia", "ResizeObserver", "Node", "Event"];
const faults = [
  "no-const-assign", "no-dupe-keys", "no-eval", "no-fallthrough", "no-redeclare",
  "no-self-compare", "no-shadow", "no-undef", "no-unreachable", "no-unsafe-optional-chaining",
  "no-unused-vars", "no-var", "prefer-const", "use-isnan", "valid-typeof",
];

export default [
  {
    languageOptions: {
      sourceType: "script",
      globals: Object.fromEntries(browser.map((name) => [name, "readonly"])),
    },
    rules: {
      ...Object.fromEntries(faults.map((rule) => [rule, "error"])),
      // A missing key and a null one mean the same in the report's data.
      eqeqeq: ["error", "always", { null: "ignore" }],
    },
  },
];
