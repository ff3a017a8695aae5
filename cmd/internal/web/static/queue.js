// The list of open cards, and of the swarm's workers. A new card is added to the list, but is not opened.
/** @import { Card, Worker } from "./types.js" */
import { get, on, pageWorkspace, post } from "./api.js";
import { badge, openCard, undo } from "./card.js";
import { counts } from "./diff.js";
import { baseName, button, byId, el, enableRowKeys, fill, focusRow, hasModifier, row } from "./dom.js";
import { showPane } from "./tabs.js";
import { oneLine } from "./visible.js";

const list = byId("cards");

/**
 * @param {Card} card
 * @param {() => unknown} onclick
 * @param {string} note
 */
export function cardRow(card, onclick, note) {
  const usual = ["pending", "applied"].includes(card.state);
  const part = card.taken && card.hunks && card.taken < card.hunks ? ` · ${card.taken} of ${card.hunks} hunks` : "";
  const about = el("span", "line dim", el("span", "grow", oneLine(`#${card.id} · ${card.source} · ${note}${part}`)), counts(card), !usual && badge(card));
  const node = row(card.id, onclick, el("span", "summary", oneLine(card.summary)), about);
  node.classList.add("card", card.status);
  return node;
}

export function focusQueue() {
  showPane("queue");
  focusRow(list);
}

/** @param {{workers: Worker[]}} swarm */
function drawWorkers({ workers }) {
  const lines = workers.map((worker) => {
    const busy = ["queued", "working", "waiting"].includes(worker.state);
    const stop = busy && button("Stop", () => post(`ide/swarm/${worker.name}/cancel`), "quiet");
    const summary = el("summary", "line", el("span", "grow", oneLine(`${worker.name}: ${worker.task}`)), el("span", `tag ${worker.state}`, worker.state), stop);
    return el("details", {}, summary, el("div", "about", worker.answer ?? worker.doing ?? "Nothing yet."));
  });
  fill(byId("workers"), lines);
}

let drawn = "";
/** @param {Card[]} listed */
function drawCards(listed) {
  const waiting = listed.filter((card) => card.status === "pending").length;
  const state = JSON.stringify(listed);
  if (state === drawn) return;
  drawn = state;
  fill(list, listed.length ? listed.map((card) => cardRow(card, () => openCard(card.id), card.tool)) : el("p", "empty", "No cards are waiting."));
  fill(byId("waiting"), `${waiting} ${waiting === 1 ? "card" : "cards"} waiting`);
  fill(byId("dock-count"), waiting > 0 && String(waiting));
  byId("waiting").hidden = !waiting;
  document.title = `${waiting ? `(${waiting}) ` : ""}${baseName(pageWorkspace.root)} · Kazma`;
}

let redrawTimer = 0;
on("cards", ({ cards }) => {
  // The page's saves are accepted at once, so a save's card is listed only if it is still open after a moment.
  drawCards(cards.filter((card) => card.tool !== "file_save"));
  clearTimeout(redrawTimer);
  redrawTimer = window.setTimeout(() => drawCards(cards), 1500);
});
on("workers", drawWorkers);
on("workspace", async () => drawWorkers(await get("ide/swarm")));

enableRowKeys(list);
list.addEventListener("keydown", (event) => event.key === "u" && !event.repeat && !hasModifier(event) && undo());
byId("undo").onclick = (event) => event.detail < 2 && undo();
byId("waiting").onclick = focusQueue;
