// The chat pane.
/** @import { ChatEvent } from "./types.js" */
import { get, on, stream } from "./api.js";
import { openCard } from "./card.js";
import { button, byId, el, field, fill, keepScrolledToEnd, onSubmit } from "./dom.js";
import { editorContext, openFile } from "./files.js";
import { oneLine } from "./visible.js";

const transcript = byId("transcript");
let conversation = "";
/** @type {AbortController | undefined} */
let turn;
/** @type {{model?: string, agent?: string, label: string}[]} */
let choices = [];
/** @type {{type: string, text: string, node: HTMLElement, body: HTMLElement}[]} The text and thoughts since the last other event. */
let streamedBlocks = [];
/** @type {Map<string | undefined, HTMLElement>} */
const calls = new Map();

/**
 * Renders code blocks, inline code, bold text and headings. Nothing that a model writes becomes
 * a link, an image or HTML.
 * @param {string} text
 */
function renderMarkdown(text) {
  return text.split(/^```.*\n?/m).map((block, i) => {
    if (i % 2) return el("pre", {}, block);
    return block.split(/(`[^`\n]+`|\*\*[^*\n]+\*\*|^#{1,6} .+)/m).map((part, j) => {
      if (j % 2 === 0) return part;
      return part[0] === "`" ? el("code", {}, part.slice(1, -1)) : el("strong", {}, part.replace(/^#+ |^\*\*|\*\*$/g, ""));
    });
  });
}

/** @param {ChatEvent} event */
function appendStreamedText({ type, text = "" }) {
  let last = streamedBlocks.at(-1);
  if (last?.type !== type) {
    const body = el("div", "reply");
    last = { type, text: "", body, node: type === "thought" ? el("details", "dim", el("summary", {}, "Thinking"), body) : body };
    streamedBlocks.push(last);
    transcript.append(last.node);
  }
  last.text += text;
  fill(last.body, renderMarkdown(last.text));
}

/** @param {NonNullable<ChatEvent["usage"]>} usage of the whole conversation */
function formatUsage({ input, output, context, window }) {
  const counted = input + output > 0 ? `${input.toLocaleString()} tokens in, ${output.toLocaleString()} out, ` : "";
  return `${counted}context ${Math.ceil((100 * context) / window)}%`;
}

/** @param {ChatEvent} event */
function draw(event) {
  const { type, text = "", call, card, result } = event;
  if (type === "text" || type === "thought") return appendStreamedText(event);
  if (type === "usage") return;
  if (type === "retry") streamedBlocks.forEach(({ node }) => node.remove());
  streamedBlocks = [];
  const line = calls.get(call?.id);
  switch (type) {
    case "prompt":
      return transcript.append(el("div", "user-message", text));
    case "call": {
      const node = el("div", "call line", el("span", "grow", oneLine(call?.title ?? "")));
      calls.set(call?.id, node);
      return transcript.append(node);
    }
    case "card":
      return (line ?? transcript).append(button(`Card ${card}`, () => card && openCard(card), "pill"));
    case "result":
      line?.classList.add(result?.status ?? "ok");
      if (result?.error) transcript.append(el("div", "notice failed", result.error));
      return;
    case "output":
      return transcript.append(el("pre", {}, text));
    case "retry":
      return transcript.append(el("div", "notice", `${text}. Trying again in ${Math.ceil(event.retry?.seconds ?? 0)} s.`));
    case "notice":
      return transcript.append(el("div", "notice", text));
    case "done":
      conversation = event.conversation ?? conversation;
      if (event.stop !== "finished") transcript.append(el("div", event.stop === "failed" ? "notice failed" : "notice", text || event.stop));
      transcript.querySelector(".usage")?.remove();
      if (event.usage?.window) transcript.append(el("div", "usage", formatUsage(event.usage)));
  }
}

async function listConversations() {
  /** @type {{conversations: {id: string, title: string}[]}} */
  const { conversations } = await get("chat/conversations");
  const options = [{ id: "", title: "New conversation" }, ...conversations].map(({ id, title }) => el("option", { value: id }, oneLine(title)));
  fill(byId("conversations"), options);
  field("conversations").value = conversation;
}

/** @param {string} id "" for a new conversation */
async function resume(id) {
  /** @type {{events: ChatEvent[]}} */
  const { events } = id ? await get(`chat/conversations/${id}`) : { events: [] };
  transcript.replaceChildren();
  calls.clear();
  streamedBlocks = [];
  keepScrolledToEnd(transcript, () => events.forEach(draw));
  conversation = id;
  field("conversations").value = id;
}

/** @param {AbortController} [controller] */
function setTurn(controller) {
  turn = controller;
  if (document.activeElement === byId(controller ? "send" : "stop")) byId("message").focus();
  byId("stop").hidden = !controller;
  byId("send").hidden = !!controller;
  field("conversations").disabled = !!controller;
  field("new-chat").disabled = !!controller;
  transcript.ariaBusy = String(!!controller);
}

async function ask() {
  const message = field("message").value;
  if (turn || !message.trim()) return;
  const { model, agent } = choices[Number(field("models").value)] ?? {};
  const controller = new AbortController();
  let started = false;
  setTurn(controller);
  field("message").value = "";
  transcript.scrollTop = transcript.scrollHeight;
  try {
    const body = { message, model, agent, conversation: conversation || undefined, ...editorContext() };
    await stream("chat/stream", body, controller.signal, (_, /** @type {ChatEvent} */ event) => {
      started = true;
      conversation = event.conversation ?? conversation;
      keepScrolledToEnd(transcript, () => draw(event));
      if (event.type === "open" && event.call?.path) openFile(event.call.path, event.call.line);
    });
  } catch (error) {
    if (!started) field("message").value ||= message;
    const stopped = controller.signal.aborted;
    keepScrolledToEnd(transcript, () => draw({ type: "done", stop: stopped ? "cancelled" : "failed", text: stopped ? "Stopped." : /** @type {Error} */ (error).message }));
  } finally {
    setTurn();
  }
  await listConversations();
}

on("workspace", async () => {
  /** @type {{choices: typeof choices, problem?: string}} */
  const models = await get("chat/models");
  // Another agent answers only if the user picks it.
  if (models.problem) models.choices.unshift({ label: "No model" });
  if (JSON.stringify(choices) !== JSON.stringify(models.choices)) {
    choices = models.choices;
    fill(byId("models"), choices.map(({ label, agent }, i) => el("option", { value: String(i) }, agent ? `${label} (runs with your own rights)` : label)));
  }
  byId("models").hidden = choices.length < 2;
  if (models.problem && !transcript.firstChild) {
    transcript.append(el("details", "notice", el("summary", {}, "No model is set up yet"), el("pre", {}, models.problem)));
  }
  await listConversations();
});
onSubmit(byId("ask"), ask);
byId("message").addEventListener("keydown", (event) => {
  if (event.key === "Escape") turn?.abort();
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  ask();
});
byId("stop").onclick = () => turn?.abort();
byId("conversations").onchange = () => resume(field("conversations").value);
byId("new-chat").onclick = () => resume("").then(() => byId("message").focus());
