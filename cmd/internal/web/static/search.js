// Searching the code, and finding a file by its name.
/** @import { Match } from "./types.js" */
import { coalesced, get, on } from "./api.js";
import { dialog } from "./dialogs.js";
import { baseName, byId, el, enableRowKeys, field, fill, focusRow, folderOf, row } from "./dom.js";
import { openFile } from "./files.js";
import { oneLine } from "./visible.js";

/**
 * Connects an input to its list of results. Down moves the focus to the list, and Enter opens the first result.
 * @param {HTMLElement} input
 * @param {HTMLElement} list
 * @param {() => Promise<void>} refresh
 */
function connect(input, list, refresh) {
  enableRowKeys(list);
  input.addEventListener("keydown", async (event) => {
    if (event.key !== "ArrowDown" && event.key !== "Enter") return;
    event.preventDefault();
    if (event.key === "ArrowDown") return focusRow(list);
    await refresh();
    list.querySelector("button")?.click();
  });
}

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
  const input = el("input", { placeholder: "File name, or path:line:column", ariaLabel: "File name", spellcheck: false });
  const list = el("div", "rows");
  const box = dialog("Go to file", input, list);
  box.className = "finder";
  const refresh = coalesced(async () => {
    /** @type {{paths: string[], more: boolean, line: number, column: number}} */
    let found;
    try {
      found = await get("ide/locate", { q: input.value });
    } catch (error) {
      return fill(list, el("div", "notice failed", /** @type {Error} */ (error).message));
    }
    const { paths, more, line, column } = found;
    const rows = paths.map((path) => {
      const choose = () => {
        box.close();
        return openFile(path, { line, column });
      };
      return row(path, choose, oneLine(baseName(path)), el("span", "dim grow", oneLine(folderOf(path))));
    });
    fill(list, rows.length ? rows : el("p", "empty", "No file has such a name."), more && el("p", "empty", "There are more. Type more of the name."));
  });
  input.oninput = refresh;
  box.onclick = (event) => event.target === box && box.close();
  connect(input, list, refresh);
  return refresh();
}
