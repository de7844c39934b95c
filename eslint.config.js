import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["pkg", "**/target"] },
  js.configs.recommended,
  { files: ["**/*.{js,mjs,cjs,jsx}"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { files: ["**/*.jsx"], languageOptions: { parserOptions: { ecmaFeatures: { jsx: true } } } },
  {
    files: ["js/**/*.ts"],
    extends: [typescript.configs.strict],
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
);
