// The open files: opening them, and bringing them back after a reload.

/** @import { Owner } from "./openfile.js" */
/** @import { Doc } from "./types.js" */
import { get, on, send } from "./api.js";
import { byId, fill, toast } from "./dom.js";
import { OpenFile } from "./openfile.js";
import { store, stored } from "./stored.js";
import { close, currentTab, show, showPane } from "./tabs.js";
import { oneLine } from "./visible.js";

/** @type {Set<OpenFile>} */
const files = new Set();
/** @type {OpenFile | undefined} */
let latest;

/** @param {string} path */
const fileAt = (path) => [...files].find((file) => file.path === path);

/** @type {Owner} */
const owner = {
  focused(file) {
    files.add(file);
    latest = file;
    fill(byId("context"), oneLine(`With ${file.label}`));
    rememberTabs();
  },
  closed(file) {
    files.delete(file);
    if (latest === file) {
      latest = undefined;
      fill(byId("context"));
    }
    rememberTabs();
  },
  mayMove(_, path) {
    const other = fileAt(path);
    if (other?.dirty) return false;
    if (other) close(other);
    queueMicrotask(rememberTabs);
    return true;
  },
};

function rememberTabs() {
  store("tabs", JSON.stringify({ paths: [...files].map((file) => file.path), current: latest?.path }));
}

/** Opens the tabs that the page had, and the unsaved text of every page and screen that has ended. */
export async function restoreTabs() {
  /** @type {{paths?: string[], current?: string}} */
  const { paths = [], current = "" } = JSON.parse(stored("tabs") || "{}");
  /** @type {{drafts: {base: Doc, content: string, lang: string}[], problem?: string}} */
  const { drafts, problem } = await send("POST", "ide/drafts/adopt");
  const all = [...new Set([...paths, ...drafts.map((draft) => draft.base.path)])];
  const docs = await Promise.all(all.map((path) => /** @type {Promise<Doc>} */ (get("ide/read", { path })).catch(() => undefined)));
  const [pane, shown, focus] = [document.body.dataset.pane, currentTab(), document.activeElement];
  for (const [i, path] of all.entries()) {
    const draft = drafts.find((each) => each.base.path === path);
    const [open, doc] = [fileAt(path), docs[i]];
    if (draft && open && !open.dirty) await close(open);
    if (fileAt(path)) continue;
    if (draft) new OpenFile(owner, { ...draft.base, lang: draft.lang }, draft.content).syncWithDisk();
    else if (doc) new OpenFile(owner, doc);
  }
  const front = shown?.node.isConnected ? shown : (fileAt(current) ?? latest);
  if (front) show(front);
  // Leave the user where they were, if they have begun something meanwhile.
  if (focus instanceof HTMLElement && focus !== document.body) focus.focus();
  showPane(pane ?? "main");
  if (problem) toast(`Some unsaved text could not be recovered: ${problem}`, true);
  else if (drafts.length) toast(`Recovered unsaved edits of ${drafts.map((draft) => oneLine(draft.base.path)).join(", ")}`);
}

/**
 * @param {string} path
 * @param {{line?: number, column?: number, text?: string}} [place] With a text, a line that has moved is found again.
 */
export async function openFile(path, { line, column, text } = {}) {
  let file = fileAt(path);
  if (!file) {
    /** @type {Doc} */
    const doc = await get("ide/read", { path });
    file = fileAt(doc.path) ?? new OpenFile(owner, doc);
  }
  show(file);
  if (line) file.editor.goTo(text ? file.editor.nearestLine(line, text) : line, column || 1);
}

/**
 * @param {string} path
 * @param {string} top a file or folder
 */
const within = (path, top) => `${path}/`.startsWith(`${top}/`);

/**
 * Closes the files at or below a path, unless they have unsaved edits.
 * @param {string} top
 */
export async function closeBelow(top) {
  for (const file of files) if (within(file.path, top) && !file.dirty) await close(file);
}

export const unsaved = () => [...files].some((file) => file.dirty);

export const saveCurrent = () => (latest === currentTab() ? latest?.save() : undefined);

/** What the user is looking at, for the agent. */
export const editorContext = () => latest && { path: latest.path, unsaved: latest.dirty, ...latest.editor.place };

on("files", ({ paths, all }) => {
  for (const file of files) if (all || paths.some((changed) => within(file.path, changed))) file.syncWithDisk();
});
// A card that has just ended may have moved a file that seemed to be deleted.
on("cards", () => files.forEach((file) => file.missing && file.syncWithDisk()));
on("workspace", () => files.forEach((file) => file.draft.schedule()));
document.addEventListener("visibilitychange", () => files.forEach((file) => file.draft.renew().catch(() => {})));
// The page asks even if a draft was stored, since another page may have replaced that.
addEventListener("beforeunload", (event) => unsaved() && event.preventDefault());
