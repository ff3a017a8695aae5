// Git's changes, staging and committing.
/** @import { Change, Diff } from "./types.js" */
import { coalesced, get, on, proposeAndAccept } from "./api.js";
import { run } from "./console.js";
import { drawDiffs } from "./diff.js";
import { baseName, button, byId, el, enableRowKeys, field, fill, folderOf, onSubmit, row } from "./dom.js";
import { openFile } from "./files.js";
import { heading, openReview } from "./tabs.js";
import { gitLetter, markChanges } from "./tree.js";
import { oneLine } from "./visible.js";

/**
 * @param {Change} change
 * @param {boolean} staged
 */
function openChange(change, staged) {
  const { path, from } = change;
  const view = openReview(`${baseName(path)} (git)`);
  const stage = async () => {
    await proposeAndAccept("ide/tools/git_stage", { paths: staged && from ? [path, from] : [path], unstage: staged });
    await openChange(change, !staged);
  };
  const actions = [button("Open file", () => openFile(path)), button(staged ? "Unstage" : "Stage", (event) => event.detail < 2 && stage(), "primary")];
  fill(view.head, heading(path, staged ? "Staged" : "Not staged", actions));
  const refresh = coalesced(async () => {
    /** @type {{diffs: Diff[]}} */
    const { diffs } = await get("ide/git/diff", { path, staged: String(staged) });
    fill(view.body, diffs.length ? drawDiffs(diffs) : el("p", "empty", "No change."));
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

let drawn = "";
const refresh = coalesced(async () => {
  /** @type {{repository: boolean, branch?: string, ahead?: number, behind?: number, operation?: string, filtered?: boolean, entries: Change[]}} */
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
  byId("commit").hidden = !entries.some((change) => change.staged);
  markChanges(new Map(entries.map((change) => [change.path, change.unstaged || change.staged])));
});

on("files", refresh);
enableRowKeys(byId("changes"));
onSubmit(byId("commit"), async () => {
  if (await run("ide/tools/git_commit", { message: field("commit-message").value })) field("commit-message").value = "";
});
