// The file tree.
/** @import { Child } from "./dom.js" */
/** @import { Entry } from "./types.js" */
import { act, coalesced, get, on, post, RequestError } from "./api.js";
import { confirmDialog, promptDialog } from "./dialogs.js";
import { byId, el, enableRowKeys, fill, folderOf, row, toast } from "./dom.js";
import { closeBelow, openFile } from "./files.js";
import { oneLine } from "./visible.js";

const tree = byId("tree");
/** @type {Map<string, Entry[]>} What each open folder holds. */
const folders = new Map([["", []]]);
/** @type {Map<string, string>} */
let letters = new Map();
/** @type {Entry | undefined} */
let chosen;

/**
 * @param {string} folder
 * @param {number} depth
 * @returns {Child[]}
 */
function rows(folder, depth) {
  return (folders.get(folder) ?? []).map((entry) => {
    const letter = letters.get(entry.path);
    const name = el("span", "grow", oneLine(entry.name), entry.link && el("span", "dim", oneLine(` → ${entry.link}`)));
    const node = row(entry.path, () => (entry.folder ? toggle(entry.path) : openFile(entry.path)), name, letter && gitLetter(letter));
    Object.assign(node, { role: "treeitem", ariaLevel: String(depth + 1), ariaSelected: String(entry.path === chosen?.path) });
    node.ariaExpanded = entry.folder ? String(folders.has(entry.path)) : null;
    node.style.setProperty("--depth", String(depth));
    const select = () => {
      chosen = entry;
      for (const each of tree.children) each.ariaSelected = String(each === node);
    };
    node.onfocus = select;
    node.onpointerdown = select;
    return [node, rows(entry.path, depth + 1)];
  });
}

/** @param {string} letter */
export const gitLetter = (letter) => el("span", `letter ${"?A".includes(letter) ? "added" : "DU".includes(letter) ? "removed" : ""}`, letter);

const draw = () => fill(tree, folders.get("")?.length ? rows("", 0) : el("p", "empty", "This folder is empty."));

/** @param {string} path */
async function load(path) {
  /** @type {{entries: Entry[]}} */
  const { entries } = await get("ide/list", { path });
  return entries.filter((entry) => entry.name !== ".git");
}

/** @param {string} path */
async function toggle(path) {
  if (folders.has(path)) folders.delete(path);
  else folders.set(path, await load(path));
  draw();
}

/** @param {string} path */
const entryAt = (path) => folders.get(folderOf(path).slice(0, -1))?.find((entry) => entry.path === path);

const refresh = coalesced(async () => {
  const loading = [...folders.keys()].map(async (path) => {
    const entries = await load(path).catch((error) => {
      if (!path || !(error instanceof RequestError)) throw error;
    });
    return { path, entries };
  });
  // Apply all folders together. A redraw in between would show a moved file twice, and then shift the rows.
  const loaded = await Promise.all(loading);
  const before = JSON.stringify([...folders]);
  for (const { path, entries } of loaded) {
    if (!entries) folders.delete(path);
    else if (folders.has(path)) folders.set(path, entries);
  }
  chosen = entryAt(chosen?.path ?? "");
  if (!tree.firstChild || before !== JSON.stringify([...folders])) draw();
});

/** @param {Map<string, string>} changed git's letter for each path */
export function markChanges(changed) {
  letters = changed;
  if (tree.firstChild) draw();
}

/**
 * Opens the folders above a path, and selects it.
 * @param {string} path
 */
async function reveal(path) {
  for (const slash of path.matchAll(/\//g)) {
    const folder = path.slice(0, slash.index);
    if (!folders.has(folder)) folders.set(folder, []);
  }
  await refresh();
  chosen = entryAt(path);
  draw();
  [...tree.querySelectorAll("button")].find((node) => node.dataset.key === path)?.focus();
}

async function create() {
  const value = !chosen ? "" : chosen.folder ? `${chosen.path}/` : folderOf(chosen.path);
  const props = { value, required: true, placeholder: "folder/name.go" };
  const path = await promptDialog("New file, or a folder if its name ends in /", "Create", props, (typed) => post("ide/create", { path: typed }));
  if (!path) return;
  await reveal(path.replace(/\/$/, ""));
  if (!path.endsWith("/")) await openFile(path);
}

async function rename() {
  if (!chosen) throw new Error("Choose a file or folder in the tree first.");
  const { path: from, name, folder } = chosen;
  const move = (/** @type {string} */ to) => to !== from && act("ide/tools/file_move", { from, to });
  const typed = await promptDialog(`Rename ${oneLine(from)}`, "Rename", { value: from, required: true }, move);
  if (!typed || typed === from) return;
  // A file whose new path ends in a slash goes into that folder.
  const to = typed.replace(/\/$/, () => (folder ? "" : `/${name}`));
  toast(`Renamed ${from} to ${to}`);
  await reveal(to);
}

async function remove() {
  if (!chosen) throw new Error("Choose a file or folder in the tree first.");
  const { path } = chosen;
  if (!(await confirmDialog(`Delete ${oneLine(path)}?`, "Delete", el("p", "dim", "You can undo this.")))) return;
  await act("ide/delete", { path });
  toast(`Deleted ${path}`);
  await closeBelow(path);
}

tree.addEventListener("keydown", ({ key }) => {
  if (!chosen) return;
  const open = folders.has(chosen.path);
  const parent = folderOf(chosen.path).slice(0, -1);
  if (chosen.folder && key === (open ? "ArrowLeft" : "ArrowRight")) toggle(chosen.path);
  else if (key === "ArrowLeft") [...tree.querySelectorAll("button")].find((node) => node.dataset.key === parent)?.focus();
  else if (key === "Delete") remove();
});
enableRowKeys(tree);
on("files", refresh);
byId("new-file").onclick = create;
byId("rename").onclick = rename;
byId("delete").onclick = remove;
