// Checkpoints: the list, and the review from which they are restored.
/** @import { Card, Diff } from "./types.js" */
import { coalesced, get, on, post, toastResult } from "./api.js";
import { openCard } from "./card.js";
import { DecisionDelay, defaultDelayMs, doubleTapDelayMs } from "./delay.js";
import { drawDiffs } from "./diff.js";
import { button, byId, el, enableRowKeys, fill, formatTime } from "./dom.js";
import { pagedList } from "./paging.js";
import { cardRow } from "./queue.js";
import { heading, openView } from "./tabs.js";

/** @param {Card} card */
function openCheckpoint(card) {
  const view = openView(`Checkpoint ${card.id}`);
  const route = `ide/checkpoints/${card.id}`;
  const delay = new DecisionDelay(view.node, view.signal, 0);
  let drawn = "";
  const refresh = coalesced(async () => {
    /** @type {{diffs: Diff[]}} */
    const { diffs } = await get(`${route}/review`);
    const revision = diffs[0]?.revision ?? "nothing";
    if (revision === drawn) return;
    if (drawn) delay.restart(defaultDelayMs);
    drawn = revision;
    const actions = [button("Show its card", () => openCard(card.id)), diffs.length > 0 && restore("Restore all", { revision }, "primary")];
    fill(view.head, heading(`Before: ${card.summary}`, `What has changed in its files since ${formatTime(card.created)}`, actions));
    const controls = {
      file: (/** @type {Diff} */ diff) => restore("Restore file", { file: diff.path, revision: diff.file_revision }),
      hunk: (/** @type {Diff} */ diff, /** @type {number} */ hunk) => [
        el("span", "grow", `Hunk ${hunk}`),
        restore("Restore hunk", { file: diff.path, hunk, revision: diff.hunk_revisions?.[hunk - 1] }),
      ],
    };
    fill(view.body, diffs.length ? drawDiffs(diffs, controls) : el("p", "empty", "The files are as they were at this checkpoint."));
  });
  /**
   * @param {string} label
   * @param {object} what
   */
  function restore(label, what, className = "quiet") {
    const action = async (/** @type {MouseEvent} */ event) => {
      if (!delay.allows(event)) return;
      try {
        toastResult(await post(`${route}/restore`, what));
      } finally {
        delay.restart(doubleTapDelayMs); // the next hunk's button is about to take this one's place
        await refresh();
      }
    };
    return button(label, action, `decision ${className}`);
  }
  on("files", refresh, view.signal);
  return refresh();
}

export const refreshHistory = pagedList(byId("history"), "ide/checkpoints", (/** @type {{checkpoints: Card[]}} */ { checkpoints }, showMore) => {
  const rows = checkpoints.map((card) => cardRow(card, () => openCheckpoint(card), formatTime(card.created)));
  fill(byId("checkpoints"), rows.length ? rows : el("p", "empty", "Each change leaves a checkpoint here."), showMore);
});

on("cards", refreshHistory);
enableRowKeys(byId("checkpoints"));
