// Starts the page: its keys, its panes, and the connection that keeps it live.
/** @import { Child } from "./dom.js" */
import { ConnectionError, emit, pageWorkspace, post, readEvents, RequestError } from "./api.js";
import "./chat.js";
import { dialog } from "./dialogs.js";
import { baseName, button, byId, el, field, fill, focusRow, toast } from "./dom.js";
import { restoreTabs, saveCurrent, unsaved } from "./files.js";
import "./git.js";
import { refreshHistory } from "./history.js";
import { focusQueue } from "./queue.js";
import { restoreReview } from "./review.js";
import { findFile, search } from "./search.js";
import { keepTyped } from "./stored.js";
import { currentTab, show, showPane } from "./tabs.js";
import { refreshTurns } from "./turns.js";
import { oneLine } from "./visible.js";
import { openWorkspace } from "./workspace.js";

/** @param {string} name */
async function showPanel(name) {
  showPane("side");
  for (const tab of byId("side-tabs").querySelectorAll("button")) {
    tab.ariaPressed = String(tab.dataset.panel === name);
    byId(tab.dataset.panel ?? "").hidden = tab.dataset.panel !== name;
  }
  if (name === "search") {
    byId("query").focus();
    return search();
  }
  await Promise.all([refreshHistory(), refreshTurns()]);
  focusRow(/** @type {HTMLElement} */ (byId(name).querySelector(".rows")));
}

/**
 * @param {string} pane
 * @param {string} id
 */
function focusIn(pane, id) {
  showPane(pane);
  byId(id).focus();
}

function focusCurrentTab() {
  const tab = currentTab();
  if (tab) show(tab);
}

/** @type {[keys: string, about: string, action?: () => unknown][]} Those without an action belong to one pane. */
const keys = [
  ["F2, Alt+1", "Files", () => showPanel("files")],
  ["F3, Alt+2", "The open file or review", focusCurrentTab],
  ["F4, Alt+3", "Git changes", () => showPanel("git")],
  ["F5, Alt+4", "Approvals", focusQueue],
  ["F6, Alt+5", "Chat", () => focusIn("chat", "message")],
  ["F7, Alt+6", "Run a command", () => focusIn("main", "command")],
  ["F8, Alt+7", "History", () => showPanel("history")],
  ["F9, Alt+8", "Turns and reviews", () => showPanel("turns")],
  ["Ctrl+P", "Go to a file", findFile],
  ["Ctrl+Shift+F", "Search", () => showPanel("search")],
  ["Ctrl+S", "Save", saveCurrent],
  ["Ctrl+F, Ctrl+H", "Find, and replace, in the file"],
  ["Esc", "Leave the editor, or stop the agent"],
  ["j, k, Space", "On a card: move over hunks, and drop one"],
  ["a, e, r, u, v", "On a card: accept, edit, reject, undo, review"],
  ["j, k, l, h, ], [", "In a review: move by line, hunk or file"],
  ["V, m, M, D, S", "Select lines; comment on them or the file; remove; send"],
  ["t, T, s, u", "Take back lines or the hunk; stage; undo a take-back"],
  ["y, F, /, z, Z, %", "Mark as seen; list files; search; unfold some or all; follow a move"],
  ["F1", "These keys", help],
];

function help() {
  const rows = keys.map(([names, about]) => el("tr", {}, el("td", {}, names.split(", ").map((name) => el("kbd", {}, name))), el("td", {}, about)));
  const box = dialog("Keys", el("div", "stack", el("h2", {}, "Keys"), el("table", {}, rows), button("Close", () => box.close())));
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  // A held Enter would press a button, or submit a form, again and again.
  if (event.key === "Enter" && event.repeat && !(event.target instanceof HTMLTextAreaElement)) event.preventDefault();
  const held = [(event.ctrlKey || event.metaKey) && "Ctrl", event.altKey && "Alt", event.shiftKey && "Shift"];
  const name = [...held.filter(Boolean), event.key?.toUpperCase()].join("+");
  const action = keys.find(([names]) => names.split(", ").includes(name))?.[2];
  if (!action) return;
  event.preventDefault();
  if (!document.querySelector("dialog[open]")) action();
}

/** @param {...Child} content */
function banner(...content) {
  fill(byId("banner"), content);
  byId("banner").hidden = content.length === 0;
}

/**
 * Handles the event that names the server's workspace. It arrives at each connection and after each switch.
 * @param {string} root
 */
function onWorkspaceEvent(root) {
  if (!pageWorkspace.root) {
    pageWorkspace.root = root;
    for (const id of ["message", "commit-message"]) keepTyped(field(id), id);
    restoreReview();
    restoreTabs();
  }
  if (root === pageWorkspace.root) {
    banner();
    fill(byId("workspace"), oneLine(baseName(root)));
    // Events may have been missed while disconnected, so reload everything.
    emit("workspace", { root });
    emit("files", { paths: [], all: true, git: true });
  } else if (unsaved()) {
    const back = button("Switch back", () => post("workspace/switch", { path: pageWorkspace.root }));
    banner(`The workspace is now ${root}. Your unsaved edits belong to ${pageWorkspace.root}. `, back);
  } else location.reload();
}

/** Follows the server's events for as long as the page is open. */
async function listenForEvents() {
  const silenceLimitMs = 45000; // three of the server's keep-alives
  let root = "";
  for (;;) {
    const connection = new AbortController();
    let watchdog = 0;
    let message = "The connection to Kazma is lost. Reconnecting…";
    try {
      await readEvents(connection.signal, (name, /** @type {{root: string}} */ data) => {
        clearTimeout(watchdog);
        watchdog = window.setTimeout(() => connection.abort(), silenceLimitMs);
        if (name === "workspace") {
          root = data.root;
          onWorkspaceEvent(root);
        } else if (name && root === pageWorkspace.root) {
          emit(name, data);
        }
      });
    } catch (error) {
      if (error instanceof RequestError) message = error.status === 401 ? "Kazma was restarted. Open the URL that it printed; your edits are still here." : error.message;
    }
    banner(message);
    await new Promise((resolve) => setTimeout(resolve, 1000));
  }
}

// Show the user any error that an action does not handle itself.
addEventListener("unhandledrejection", (event) => {
  toast(event.reason?.message ?? String(event.reason), true);
  if (event.reason instanceof RequestError || event.reason instanceof ConnectionError) event.preventDefault();
});
addEventListener("keydown", onKey);
for (const tab of byId("side-tabs").querySelectorAll("button")) tab.onclick = () => showPanel(tab.dataset.panel ?? "");
for (const tab of byId("dock").querySelectorAll("button")) tab.onclick = () => showPane(tab.dataset.pane ?? "");
byId("workspace").onclick = openWorkspace;
byId("find").onclick = findFile;
byId("reviews").onclick = () => showPanel("turns");
byId("help").onclick = help;
listenForEvents();
