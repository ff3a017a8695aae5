// Copies the parts of CodeMirror that the page uses into third_party/codemirror,
// which the server offers at /static/codemirror/. With --check, it copies nothing,
// and fails if they differ from those of the pinned package. To update:
//
//   npm install --save-dev --save-exact codemirror@5 && npm run codemirror
import { cpSync, readFileSync, rmSync } from "node:fs";
import { basename } from "node:path";

const modes = "clike css diff dockerfile go htmlmixed javascript jsx markdown php python ruby rust shell sql toml xml yaml";
const files = [
  "LICENSE",
  "lib/codemirror.js",
  "lib/codemirror.css",
  "theme/nord.css",
  "addon/dialog/dialog.js",
  "addon/edit/matchbrackets.js",
  "addon/mode/simple.js",
  "addon/search/search.js",
  "addon/search/searchcursor.js",
  ...modes.split(" ").map((mode) => `mode/${mode}/${mode}.js`),
];

const check = process.argv.includes("--check");
if (!check) rmSync("third_party/codemirror", { recursive: true, force: true });
for (const file of files) {
  const from = `node_modules/codemirror/${file}`;
  const to = `third_party/codemirror/${basename(file)}`;
  if (!check) cpSync(from, to);
  else if (!readFileSync(from).equals(readFileSync(to))) throw new Error(`${to} is not the pinned one; run "npm run codemirror"`);
}
