import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/target/"] },
  js.configs.recommended,
  { files: ["crates/**/*.js"], languageOptions: { sourceType: "module", globals: globals.browser } },
  { files: ["crates/**/*.mjs"], languageOptions: { globals: globals.node } },
  {
    files: ["bots/**/*.js", "bench/*.js"],
    languageOptions: { sourceType: "commonjs", globals: globals.node },
  },
  {
    files: ["tests/**/*.js"],
    languageOptions: { sourceType: "commonjs", globals: { ...globals.node, ...globals.browser } },
  },
];
