// Searching the code, and finding a file by its name.
/** @import { Match } from "./types.js" */
import { coalesced, get, on } from "./api.js";
import { baseName, byId, el, field, fill, folderOf, row } from "./dom.js";
import { openFile } from "./files.js";
import { connect, openFinder } from "./finder.js";
import { oneLine } from "./visible.js";

/** @param {Match[]} matches */
function drawMatches(matches) {
  const groups = Map.groupBy(matches, (match) => (match.kind === "text" ? match.path : ""));
  return [...groups].map(([path, group]) => [
    el("h3", path ? "path" : "", oneLine(path || "Definitions")),
    group.map((match) => {
      const place = path ? String(match.line) : oneLine(`${baseName(match.path)}:${match.line}`);
      const [before, found, after] = match.excerpt;
      const open = () => openFile(match.path, { line: match.line, column: match.column, text: match.text });
      return row(`${match.path}:${match.line}`, open, el("code", "grow", before, el("mark", {}, found), after), el("span", "dim", place));
    }),
  ]);
}

export const search = coalesced(async () => {
  const list = byId("matches");
  const q = field("query").value;
  const glob = field("glob").value;
  if (!q) return fill(list);
  try {
    /** @type {{matches: Match[], more: boolean}} */
    const { matches, more } = await get("ide/search", {
      q,
      glob,
      limit: "200",
      regex: String(field("regex").checked),
      ignore_case: String(!field("match-case").checked),
    });
    fill(list, drawMatches(matches), !matches.length && el("p", "empty", "No matches."), more && el("p", "empty", "There are more. Narrow the search."));
  } catch (error) {
    fill(list, el("div", "notice failed", /** @type {Error} */ (error).message));
  }
});

byId("search").addEventListener("input", search);
on("files", ({ all, paths }) => (all || paths.length > 0) && !byId("search").hidden && search());
connect(byId("query"), byId("matches"), search);

export function findFile() {
  openFinder("Go to file", { placeholder: "File name, or path:line:column" }, async (q) => {
    /** @type {{paths: string[], more: boolean, line: number, column: number}} */
    const { paths, more, line, column } = await get("ide/locate", { q });
    const rows = paths.map((path) => row(path, () => openFile(path, { line, column }), oneLine(baseName(path)), el("span", "dim grow", oneLine(folderOf(path)))));
    return [rows.length ? rows : el("p", "empty", "No file has such a name."), more && el("p", "empty", "There are more. Type more of the name.")];
  });
}
