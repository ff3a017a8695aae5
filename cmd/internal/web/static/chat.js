// The chat pane. The conversation and its turns belong to the server, and every page shows the same one.

/** @import { Card, ChatEvent, ChatState } from "./types.js" */
import { coalesced, get, on, post, send } from "./api.js";
import { button, byId, el, field, fill, onSubmit } from "./dom.js";
import { editorContext, openFile } from "./files.js";
import { setTyped } from "./stored.js";
import { clearTranscript, drawEvents } from "./transcript.js";
import { oneLine } from "./visible.js";

/** @type {ChatState | undefined} */
let shown;
/** @type {ChatEvent[]} */
let events = [];
/** @type {Card[]} */
let openCards = [];
/** @type {{model?: string, agent?: string, label: string}[]} */
let choices = [];
/** Why no model can answer, if none can. */
let modelProblem = "";
let carryOutPlan = "";
/** This page sent the latest message, so it opens the files that the message asks for. */
let sentHere = false;
let sending = false;

async function listConversations() {
  /** @type {{conversations: {id: string, title: string}[]}} */
  const { conversations } = await get("chat/conversations");
  const options = [{ id: "0", title: "New conversation" }, ...conversations].map(({ id, title }) => el("option", { value: id }, oneLine(title)));
  fill(byId("conversations"), options);
  field("conversations").value = shown?.conversation ?? "0";
}

/** Draws what follows the transcript: the messages that the agent has not got yet, or the offer to carry out a plan. */
function drawFollowUp() {
  if (!shown) return;
  const last = events.at(-1);
  const blocking = openCards.find((card) => card.status === "pending" && events.findLast((event) => event.type === "card")?.card === card.id);
  const withdraw = blocking && button(`Withdraw card ${blocking.id}`, () => post(`ide/cards/${blocking.id}/withdraw`), "quiet");
  const about = blocking ? "The agent reads this once its card is decided." : "The agent reads this next.";
  const isPlan = last?.type === "done" && last.turn && last.mode === "plan" && last.stop === "finished";
  const carryOut = (/** @type {string} */ mode) => button(`in mode ${mode}`, (event) => event.detail < 2 && setMode(mode).then(() => sendMessage(carryOutPlan)));
  fill(
    byId("follow-up"),
    shown.waiting.map((text) => el("div", "user-message", text)),
    shown.waiting.length > 0 && el("div", "line wrap dim", about, withdraw),
    isPlan && el("div", "line wrap dim", "Carry out the plan", ["ask", "edits", "sandbox"].map(carryOut)),
  );
}

/** @param {boolean} running */
function drawControls(running) {
  if (!running && document.activeElement === byId("stop")) byId("message").focus();
  byId("stop").hidden = !running;
  field("conversations").disabled = running;
  field("new-chat").disabled = running;
  byId("transcript").ariaBusy = String(running);
}

const refresh = coalesced(async () => {
  /** @type {ChatState} */
  const state = await get("chat", { transcript: shown?.transcript ?? "", from: String(events.length) });
  const replaced = state.transcript !== shown?.transcript;
  if (replaced) {
    events = [];
    const isEmpty = state.events.length === 0;
    clearTranscript(isEmpty && modelProblem && el("details", "notice", el("summary", {}, "No model is set up yet"), el("pre", {}, modelProblem)));
  }
  shown = state;
  events = events.concat(state.events);
  drawFollowUp();
  drawEvents(state.events);
  drawControls(state.running);
  field("mode").value = state.mode;
  const opened = state.events.findLast((event) => event.type === "open")?.call;
  if (sentHere && opened?.path) openFile(opened.path, { line: opened.line });
  if (!state.running && state.events.length > 0) sentHere = false;
  if (replaced || state.events.some((event) => event.type === "done")) await listConversations();
});

/** @param {string} mode */
const setMode = (mode) => send("PUT", "chat/mode", { mode });

/** @param {string} message */
async function sendMessage(message) {
  const { model, agent } = choices[Number(field("models").value)] ?? {};
  sentHere = true;
  await post("chat/send", { message, model, agent, ...editorContext() });
  byId("transcript").scrollTop = byId("transcript").scrollHeight;
}

/**
 * Puts messages into the input, before whatever it holds.
 * @param {string[]} messages
 */
function giveBack(messages) {
  setTyped(field("message"), [...messages, field("message").value].filter(Boolean).join("\n\n"));
}

async function ask() {
  const input = field("message");
  const message = input.value;
  if (sending || !message.trim()) return;
  sending = true;
  try {
    await sendMessage(message);
    if (input.value.startsWith(message)) setTyped(input, input.value.slice(message.length));
  } finally {
    sending = false;
  }
}

async function stop() {
  /** @type {{unsent: string[]}} */
  const { unsent } = await send("POST", "chat/stop");
  giveBack(unsent);
}

/** @param {string} id "0" for a new conversation */
const openConversation = (id) => post("chat/open", id === "0" ? {} : { conversation: id });

async function loadChoices() {
  /** @type {[{choices: typeof choices, problem?: string}, {modes: {name: string, about: string}[], carry_out_plan: string}]} */
  const [models, modes] = await Promise.all([get("chat/models"), get("chat/mode")]);
  modelProblem = models.problem ?? "";
  carryOutPlan = modes.carry_out_plan;
  // Another agent answers only if the user picks it.
  if (models.problem) models.choices.unshift({ label: "No model" });
  if (JSON.stringify(choices) !== JSON.stringify(models.choices)) {
    choices = models.choices;
    fill(byId("models"), choices.map(({ label, agent }, i) => el("option", { value: String(i) }, agent ? `${label} (runs with your own rights)` : label)));
  }
  byId("models").hidden = choices.length < 2;
  fill(byId("mode"), modes.modes.map(({ name, about }) => el("option", { value: name, title: about }, `Mode: ${name}`)));
}

let loaded = Promise.resolve();
on("workspace", () => {
  loaded = loadChoices();
  return loaded.then(refresh);
});
on("chat", () => loaded.then(refresh));
on("cards", ({ cards }) => {
  openCards = cards;
  // A rewind, or its undo, may have replaced the conversation.
  return loaded.then(refresh);
});

on("rewound", ({ prompt }) => !field("message").value && giveBack([prompt]));

onSubmit(byId("ask"), ask);
byId("message").addEventListener("keydown", (event) => {
  if (event.key === "Escape" && shown?.running) stop();
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  ask();
});
byId("stop").onclick = stop;
byId("mode").onchange = () => setMode(field("mode").value).finally(refresh);
byId("conversations").onchange = () => openConversation(field("conversations").value);
byId("new-chat").onclick = () => openConversation("0").then(() => byId("message").focus());
