import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["third_party/"] },
  js.configs.recommended,
  { files: ["*.js"], languageOptions: { globals: globals.node } },
  { files: ["static/*.js"], languageOptions: { globals: globals.browser } },
  {
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      "no-restricted-syntax": [
        "error",
        { selector: ":not(ExpressionStatement, ForStatement) > AssignmentExpression", message: "Make the assignment a statement of its own." },
      ],
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, message: "Text stays text: build nodes with el." })),
      ],
    },
  },
];
