// Writing a comment, and sending the comments to an agent.

/** @import { Result, Review } from "./types.js" */
import { get, post } from "./api.js";
import { chooseDialog, confirmDialog } from "./dialogs.js";
import { el, plural, toast } from "./dom.js";
import { keepTyped, store } from "./stored.js";
import { showPane } from "./tabs.js";
import { oneLine } from "./visible.js";

/**
 * Asks for the text of a comment. What is typed is kept until it is saved, even if the dialog or the page is closed.
 * @param {{name: string, title: string, quote?: string, text?: string}} about The name is that under which the typed text is kept.
 * @param {(text: string) => Promise<unknown>} save
 */
export async function writeComment({ name, title, quote, text = "" }, save) {
  const input = el("textarea", { rows: 4, required: true, value: text, ariaLabel: "Comment", placeholder: "What should the agent know? Ctrl+Enter saves." });
  keepTyped(input, name);
  input.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) input.form?.requestSubmit();
  };
  const closed = confirmDialog(oneLine(title), "Save comment", [quote && el("pre", "dim excerpt", quote), input], async () => {
    await save(input.value);
    store(name, "");
  });
  input.focus();
  await closed;
}

/**
 * Offers the ways of sending the comments and the list of what was taken back.
 * @param {Review} review
 * @param {string} query names the review
 * @param {{path: string, version: string}[]} read the files that will count as seen
 */
export function askToSend(review, query, read) {
  const { unsent, requests, card } = review;
  if (!unsent && requests.length === 0) return toast("There is nothing to send. Choose a line, and write a comment on it.");
  const deliver = async (/** @type {object} */ how) => {
    await post(`ide/comments/send?${query}`, { ...how, read });
    toast(unsent ? `Sent ${unsent}` : "Answered");
  };
  const inChat = () => deliver({ to: "chat" }).then(() => showPane("chat"));
  const copy = async () => {
    /** @type {Result} */
    const { output = "" } = await get("ide/comments");
    await navigator.clipboard.writeText(output);
    await deliver({ to: "client" });
    toast(`Copied ${unsent}`);
  };
  /** @type {[string, () => unknown][]} */
  const choices = requests.map((request) => [oneLine(`Answer ${request.source}, which waits for this review`), () => deliver({ to: "request", card: request.id })]);
  if (unsent) choices.push(["Send in the chat", inChat]);
  if (unsent && card?.status === "pending") choices.push([`Reject card ${card.id}, with them as the reason`, () => deliver({ to: "reject", card: card.id, revision: card.revision })]);
  if (unsent && navigator.clipboard) choices.push(["Copy, and count them as sent", copy]);
  const about = read.length > 0 && el("p", "dim", `${plural(read.length, "file")} that you have read will count as seen.`);
  chooseDialog(unsent ? `Send ${unsent}?` : "You have no comments. Say so?", about, choices);
}
