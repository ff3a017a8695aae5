// Git's changes, staging and committing.
/** @import { Change, Diff } from "./types.js" */
import { act, coalesced, get, on, RequestError } from "./api.js";
import { watchCommand } from "./console.js";
import { drawDiffs } from "./diff.js";
import { baseName, button, byId, el, enableRowKeys, field, fill, focusRow, folderOf, onSubmit, row, toast } from "./dom.js";
import { openFile } from "./files.js";
import { setTyped } from "./stored.js";
import { heading, openView } from "./tabs.js";
import { gitLetter, markChanges } from "./tree.js";
import { oneLine } from "./visible.js";

/**
 * @param {Change} change
 * @param {boolean} staged
 */
function openChange(change, staged) {
  const { path, from } = change;
  const view = openView(`${baseName(path)} (git)`);
  const stageButton = button(staged ? "Unstage" : "Stage", (event) => event.detail < 2 && stage(), "primary");
  const stage = async () => {
    stageButton.disabled = true;
    try {
      await act("ide/tools/git_stage", { paths: staged && from ? [path, from] : [path], unstage: staged });
    } finally {
      stageButton.disabled = false;
    }
    if (!view.signal.aborted) await openChange(change, !staged);
  };
  const refresh = coalesced(async () => {
    /** @type {{diffs: Diff[]}} */
    const { diffs } = await get("ide/git/diff", { path, staged: String(staged) });
    const state = !diffs.length ? "" : staged ? "Staged" : "Not staged";
    fill(view.head, heading(path, state, button("Open file", () => openFile(path)), diffs.length > 0 && stageButton));
    fill(view.body, diffs.length ? drawDiffs(diffs) : el("p", "empty", staged ? "This file has no staged change now." : "This file has no unstaged change now."));
  });
  on("files", ({ all, git, paths }) => (all || git || paths.includes(path)) && refresh(), view.signal);
  return refresh();
}

/**
 * @param {string} title
 * @param {Change[]} changes
 * @param {"staged" | "unstaged"} side
 */
function group(title, changes, side) {
  const rows = changes
    .filter((change) => change[side])
    .map((change) => {
      const name = el("span", "grow", oneLine(baseName(change.path)), " ", el("span", "dim", oneLine(folderOf(change.path))));
      return row(side + change.path, () => openChange(change, side === "staged"), name, gitLetter(change[side]));
    });
  return rows.length > 0 && [el("h3", {}, title), rows];
}

/** The message that git has prepared, as for a merge. It is offered until the user types another. */
let offered = "";

/**
 * @param {boolean} possible
 * @param {string} prepared
 */
function drawCommitForm(possible, prepared) {
  const message = field("commit-message");
  if (message.value === "" || message.value === offered) message.value = prepared;
  offered = prepared;
  const hadFocus = byId("commit").contains(document.activeElement);
  byId("commit").hidden = !possible;
  if (hadFocus && !possible) focusRow(byId("changes"));
}

let drawn = "";
const refresh = coalesced(async () => {
  /** @type {{repository: boolean, branch?: string, ahead?: number, behind?: number, operation?: string, message?: string, filtered?: boolean, entries: Change[]}} */
  let status;
  try {
    status = await get("ide/git/status");
  } catch (error) {
    drawn = "";
    return fill(byId("changes"), el("div", "notice failed", /** @type {Error} */ (error).message));
  }
  const state = JSON.stringify(status);
  if (state === drawn) return;
  drawn = state;
  const { entries, branch, ahead, behind, operation } = status;
  fill(byId("branch"), [branch, ahead && `↑${ahead}`, behind && `↓${behind}`, operation].filter(Boolean).join(" "));
  fill(byId("git-count"), entries.length > 0 && String(entries.length));
  fill(
    byId("changes"),
    status.filtered && el("div", "notice", "Files with a git filter are compared raw."),
    entries.length === 0 && el("p", "empty", status.repository ? "Nothing has changed." : "This workspace is not in a git repository."),
    group("Staged", entries, "staged"),
    group("Changes", entries, "unstaged"),
  );
  drawCommitForm(status.operation === "merge" || entries.some((change) => change.staged), status.message ?? "");
  markChanges(new Map(entries.map((change) => [change.path, change.unstaged || change.staged])));
});

on("files", ({ ignored }) => ignored || refresh());
enableRowKeys(byId("changes"));

let committing = false;

async function commit() {
  if (committing) return;
  committing = true;
  const message = field("commit-message").value;
  try {
    const { card } = await act("ide/tools/git_commit", { message });
    if (field("commit-message").value === message) setTyped(field("commit-message"), "");
    toast("Committed");
    if (card) await watchCommand(card);
  } catch (error) {
    if (error instanceof RequestError && error.result.card) watchCommand(error.result.card);
    throw error;
  } finally {
    committing = false;
  }
}

onSubmit(byId("commit"), commit);
