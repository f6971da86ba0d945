import js from "@eslint/js";
import typescript from "typescript-eslint";

// Users' text must stay text, so nothing may write markup.
const markup = "/^(dangerouslySetInnerHTML|innerHTML|outerHTML|insertAdjacentHTML)$/";

export default typescript.config(
  { ignores: ["dist", "test-results"] },
  js.configs.recommended,
  typescript.configs.strict,
  {
    files: ["src/**"],
    rules: {
      "@typescript-eslint/explicit-module-boundary-types": "error",
      "no-restricted-syntax": ["error", `Identifier[name=${markup}]`, `JSXIdentifier[name=${markup}]`],
    },
  },
);
