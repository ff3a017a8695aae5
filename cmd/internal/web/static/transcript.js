// The events of a conversation, drawn one after another.

/** @import { Child } from "./dom.js" */
/** @import { ChatEvent } from "./types.js" */
import { openCard } from "./card.js";
import { counts } from "./diff.js";
import { button, byId, el, fill, keepScrolledToEnd, plural } from "./dom.js";
import { openReview } from "./review.js";
import { askToRewind } from "./turns.js";
import { oneLine } from "./visible.js";

const transcript = byId("transcript");
/** @type {{type: string, text: string, node: HTMLElement, body: HTMLElement}[]} The text and thoughts since the last other event. */
let streamedBlocks = [];
/** @type {Set<typeof streamedBlocks[number]>} The blocks that have grown since they were drawn. */
const grown = new Set();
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
  grown.add(last);
}

/** @param {NonNullable<ChatEvent["usage"]>} usage of the whole conversation */
function formatUsage({ input, output, context, window }) {
  const counted = input + output > 0 ? `${input.toLocaleString()} tokens in, ${output.toLocaleString()} out, ` : "";
  return `${counted}context ${Math.ceil((100 * context) / window)}%`;
}

/** @param {ChatEvent} event */
function drawEnd({ stop, text, turn, card, change, usage }) {
  if (stop !== "finished") transcript.append(el("div", stop === "failed" ? "notice failed" : "notice", stop === "cancelled" ? "Stopped." : text || stop));
  if (turn && (change?.files || card)) {
    const about = el("span", "grow", `Turn ${turn}: ${plural(change?.files ?? 0, "file")} `, counts(change ?? {}));
    const review = button("Review", () => openReview(card ? { card } : { turn }), "primary");
    transcript.append(el("div", "turn line", about, button("Rewind", () => askToRewind(turn), "quiet"), review));
  }
  transcript.querySelector(".usage")?.remove();
  if (usage?.window) transcript.append(el("div", "usage", formatUsage(usage)));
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
    case "steer":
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
      return drawEnd(event);
  }
}

/** @param {ChatEvent[]} events */
export function drawEvents(events) {
  keepScrolledToEnd(transcript, () => {
    events.forEach(draw);
    for (const block of grown) fill(block.body, renderMarkdown(block.text));
    grown.clear();
  });
}

/** @param {Child} note is shown in place of the events */
export function clearTranscript(note) {
  fill(transcript, note);
  calls.clear();
  streamedBlocks = [];
}
