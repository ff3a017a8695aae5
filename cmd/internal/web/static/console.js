// Running a command, and the output of the latest one.
/** @import { Detail } from "./types.js" */
import { coalesced, get, on, post, proposeAndAccept, RequestError } from "./api.js";
import { badge, openCard, outputOf } from "./card.js";
import { button, byId, el, field, fill, keepScrolledToEnd, onSubmit } from "./dom.js";
import { oneLine } from "./visible.js";

/** The card whose output is shown, until it has ended. */
let watched = "";
let drawn = "";

function hideOutput() {
  byId("ran").hidden = true;
}

const refresh = coalesced(async () => {
  const id = watched;
  if (!id) return;
  /** @type {{detail: Detail}} */
  const { detail } = await get(`ide/cards/${id}`);
  const running = detail.status === "running";
  if (!running && watched === id) watched = "";
  byId("ran").hidden = false;
  keepScrolledToEnd(byId("output"), () => fill(byId("output"), outputOf(detail)));
  const state = id + detail.status;
  if (state === drawn) return;
  drawn = state;
  fill(
    byId("ran-head"),
    el("code", "grow", oneLine(detail.summary)),
    detail.result?.exit_code === 0 ? el("span", "tag applied", "exit 0") : badge(detail),
    button(detail.effects.length ? "Review its changes" : "Card", () => openCard(id), "quiet"),
    running ? button("Stop", () => post(`ide/cards/${id}/cancel`), "quiet") : button("Hide", hideOutput, "quiet"),
  );
});

/**
 * Runs a command for the user, and shows its output.
 * @param {string} route
 * @param {object} body
 * @returns {Promise<boolean>} false if it has failed already
 */
export async function run(route, body) {
  const result = await proposeAndAccept(route, body).catch((error) => {
    if (error instanceof RequestError && error.result.exit_code !== undefined) return error.result;
    throw error;
  });
  watched = result.card ?? "";
  await refresh();
  return result.status !== "error";
}

on("cards", refresh);
onSubmit(byId("run"), () => {
  field("command").select();
  return run("ide/run", { command: field("command").value });
});
