// Running a command, and the output of the latest one.

/** @import { Detail } from "./types.js" */
import { coalesced, get, on, post, startCommand } from "./api.js";
import { badge, openCard } from "./card.js";
import { button, byId, el, field, fill, onSubmit } from "./dom.js";
import { jobPollMs, showOutput } from "./output.js";
import { oneLine } from "./visible.js";

/** The card whose output is shown, until it has ended. */
let watched = "";
/** @type {string[]} The user's commands that ran at the last event. None of them takes the place of a later one's output. */
let wereRunning = [];
let drawn = "";
let pollTimer = 0;

function hideOutput() {
  byId("ran").hidden = true;
  byId("command").focus();
}

/** @param {Detail} card */
function drawHead(card) {
  const state = card.id + card.state;
  if (state === drawn) return;
  drawn = state;
  fill(
    byId("ran-head"),
    el("code", "grow", oneLine(card.summary)),
    card.result?.exit_code === 0 ? el("span", "tag applied", "exit 0") : badge(card),
    button(card.effects.length ? "Review its changes" : "Card", () => openCard(card.id), "quiet"),
    card.status === "running" ? button("Stop", () => post(`ide/cards/${card.id}/cancel`), "quiet") : button("Hide", hideOutput, "quiet"),
  );
}

const refresh = coalesced(async () => {
  const id = watched;
  if (!id) return;
  /** @type {{detail: Detail}} */
  const { detail } = await get(`ide/cards/${id}`);
  if (watched !== id) return;
  if (detail.status !== "running") watched = "";
  byId("ran").hidden = false;
  byId("answer").hidden = !detail.view.asking;
  showOutput(byId("output"), detail.view.output);
  drawHead(detail);
  clearTimeout(pollTimer);
  if (detail.view.job) pollTimer = window.setTimeout(refresh, jobPollMs);
});

/** @param {string} id of a command's card */
export function watchCommand(id) {
  watched = id;
  return refresh();
}

/** Returns about how many characters fit in a line of output. */
const columns = () => Math.floor((byId("console").clientWidth - 24) / 7.6);

on("cards", ({ cards }) => {
  // This also finds a command again after a reload.
  const running = cards.filter((card) => card.status === "running" && ["user", "web"].includes(card.source) && !card.turn).map((card) => card.id);
  watched ||= running.findLast((id) => !wereRunning.includes(id)) ?? "";
  wereRunning = running;
  refresh();
});
onSubmit(byId("run"), async () => {
  field("command").select();
  const started = await startCommand("ide/jobs", { command: field("command").value, columns: columns() });
  if (started?.card) await watchCommand(started.card);
});
onSubmit(byId("answer"), async () => {
  await post(`ide/jobs/${watched}/input`, { line: field("answer-line").value });
  field("answer-line").value = "";
});
