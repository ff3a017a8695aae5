// The dialog in which the user edits the text that a card proposes.

/** @import { Diff, Doc } from "./types.js" */
import { isStale, RequestError } from "./api.js";
import { confirmDialog } from "./dialogs.js";
import { el, toast } from "./dom.js";
import { Editor } from "./editor.js";
import { store, stored } from "./stored.js";
import { oneLine } from "./visible.js";

/**
 * Asks for another text of one file. The dialog stays open until the text is stored, and a reload does not lose it.
 * @param {string} id of the card
 * @param {Diff} diff
 * @param {Doc} doc what the card would write now
 * @param {(text: string) => Promise<void>} use stores the text with the card
 */
export async function editProposal(id, diff, doc, use) {
  const name = `card ${id} ${doc.version} ${diff.path}`;
  const frame = el("div", "editor");
  const submit = async () => {
    try {
      if (editor.dirty) await use(editor.text);
    } catch (error) {
      if (isStale(error)) throw new Error("The card was changed meanwhile. Using this text replaces what it now has for this file.", { cause: error });
      if (!(error instanceof RequestError && error.result.kept)) throw error;
      toast(`${error.message}. It is kept with the card.`, true);
    }
  };
  const closed = confirmDialog(`Edit the proposed ${oneLine(diff.path)}`, "Use this text", frame, submit);
  const typed = stored(name);
  const editor = new Editor(frame, doc, () => store(name, editor.dirty ? editor.text : ""));
  if (typed) editor.load(typed, doc.content);
  let forcedShut = false;
  frame.closest("dialog")?.addEventListener("cancel", (event) => {
    // A browser lets a page refuse Escape, or a phone's Back, only once. The text is then kept for the next edit.
    forcedShut = !event.cancelable;
    if (editor.dirty) event.preventDefault();
  });
  editor.focus();
  const [first] = diff.changes;
  editor.goTo(first ? first.new_start + first.lines.findIndex((text) => text[0] !== " ") : 1);
  await closed;
  if (!forcedShut) store(name, "");
}
