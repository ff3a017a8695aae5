// The list of turns, and rewinding one.

/** @import { Result, Turn } from "./types.js" */
import { emit, get, on, post, toastResult } from "./api.js";
import { chooseDialog } from "./dialogs.js";
import { byId, el, enableRowKeys, fill, formatTime, row } from "./dom.js";
import { pagedList } from "./paging.js";
import { openReview } from "./review.js";
import { oneLine } from "./visible.js";

/**
 * Says what a rewind to just before a turn would do, and asks how far it should go.
 * @param {string} id
 */
export async function askToRewind(id) {
  const route = `ide/turns/${id}/rewind`;
  /** @type {Result & {blocked: boolean, prompt: string}} */
  const { output, blocked, prompt } = await get(route);
  const rewind = (/** @type {string} */ only) => async () => {
    toastResult(await post(route, only ? { only } : {}));
    if (only !== "files") emit("rewound", { prompt });
  };
  /** @type {[string, () => unknown][]} */
  const choices = [["Rewind the files and the conversation", rewind("")], ["Only the files", rewind("files")], ["Only the conversation", rewind("conversation")]];
  chooseDialog(`Rewind turn ${id}?`, [el("p", "dim excerpt", prompt), el("p", "about", output)], blocked ? choices.slice(2) : choices);
}

/**
 * @param {string} title
 * @param {string} about
 * @param {{turn?: string}} target
 */
function reviewRow(title, about, target) {
  const node = row(target.turn ?? "tree", () => openReview(target), el("span", "summary", oneLine(title)), el("span", "line dim", el("span", "grow", oneLine(about))));
  node.classList.add("card");
  return node;
}

export const refreshTurns = pagedList(byId("turns"), "ide/turns", (/** @type {{turns: Turn[]}} */ { turns }, showMore) => {
  fill(
    byId("turn-list"),
    reviewRow("The working tree", "All that has changed, by anyone", {}),
    turns.map((turn) => reviewRow(turn.prompt.split("\n")[0], `#${turn.id} · ${turn.summary} · ${turn.source} · ${formatTime(turn.started)}`, { turn: turn.id })),
    turns.length === 0 && el("p", "empty", "Each turn of an agent is listed here."),
    showMore,
  );
});

on("cards", refreshTurns);
enableRowKeys(byId("turn-list"));
