import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    files: ["**/*.cjs"],
    languageOptions: {
      globals: { __filename: "readonly", console: "readonly", process: "readonly", setImmediate: "readonly" },
    },
  },
  {
    rules: {
      eqeqeq: "error",
      "max-len": ["error", 120],
      "max-lines": ["error", 400],
      "no-shadow": "error",
      "prefer-const": "error",
      semi: "error",
    },
  },
];
