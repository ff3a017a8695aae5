// The file tree.
/** @import { Child } from "./dom.js" */
/** @import { Entry } from "./types.js" */
import { coalesced, get, on, proposeAndAccept, RequestError } from "./api.js";
import { byId, confirmDialog, el, enableRowKeys, fill, folderOf, promptDialog, row, toast } from "./dom.js";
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
  if (!tree.firstChild || before !== JSON.stringify([...folders])) draw();
});

/** @param {Map<string, string>} changed git's letter for each path */
export function markChanges(changed) {
  letters = changed;
  if (tree.firstChild) draw();
}

async function create() {
  const value = !chosen ? "" : chosen.folder ? `${chosen.path}/` : folderOf(chosen.path);
  const path = await promptDialog("New file", "Create", { value, required: true, placeholder: "folder/name.go" });
  if (!path) return;
  await proposeAndAccept("ide/save", { path, content: "" }).catch((error) => {
    throw error instanceof RequestError && error.result.stale ? new Error(`${path} already exists; choose another name`) : error;
  });
  await openFile(path);
}

async function rename() {
  if (!chosen) throw new Error("Choose a file or folder in the tree first.");
  const from = chosen.path;
  const to = await promptDialog(`Rename ${oneLine(from)}`, "Rename", { value: from, required: true });
  if (!to || to === from) return;
  await proposeAndAccept("ide/tools/file_move", { from, to });
  toast(`Renamed ${from} to ${to}`);
  await closeBelow(from);
}

async function remove() {
  if (!chosen) throw new Error("Choose a file or folder in the tree first.");
  const { path } = chosen;
  if (!(await confirmDialog(`Delete ${oneLine(path)}?`, "Delete", el("p", "dim", "You can undo this.")))) return;
  await proposeAndAccept("ide/delete", { path });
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
