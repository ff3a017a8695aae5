// Searching the code, and finding a file by its name.
/** @import { Match } from "./types.js" */
import { coalesced, get } from "./api.js";
import { baseName, byId, dialog, el, enableRowKeys, field, fill, focusRow, folderOf, row } from "./dom.js";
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
      const text = el("code", "grow", match.text.trim().slice(0, 200));
      return row(`${match.path}:${match.line}`, () => openFile(match.path, match.line), text, el("span", "dim", place));
    }),
  ]);
}

const search = coalesced(async () => {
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
connect(byId("query"), byId("matches"), search);

export function findFile() {
  const input = el("input", { placeholder: "File name, or name:line", ariaLabel: "File name", spellcheck: false });
  const list = el("div", "rows");
  const box = dialog("Go to file", input, list);
  box.className = "finder";
  const refresh = coalesced(async () => {
    const [, q, line] = /^(.*?)(?::(\d*))?$/s.exec(input.value) ?? [];
    /** @type {{paths: string[], more: boolean}} */
    const { paths, more } = await get("ide/files", { q, limit: "50" });
    const rows = paths.map((path) => {
      const choose = () => {
        box.close();
        return openFile(path, Number(line ?? 0));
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
