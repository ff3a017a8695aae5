// The server's copy of a file's unsaved text, which outlives the page.

/** @import { Doc } from "./types.js" */
import { coalesced, send } from "./api.js";

/** How many milliseconds after a change its draft is stored. */
const draftDelayMs = 400;

/**
 * Returns a text with the document that it started from, as the server takes it.
 * @param {Doc} doc
 * @param {string} text
 */
export const editedDocument = ({ path, content, encoding, version, read_at }, text) => ({ base: { path, content, encoding, version, read_at }, content: text });

export class Draft {
  #current;
  #timer = 0;
  /** @type {{doc: Doc, text: string} | undefined} What the server has. */
  #stored;

  /**
   * @param {() => {doc: Doc, text: string} | undefined} current returns the unsaved text, if there is any
   * @param {{doc: Doc, text: string}} [stored] a draft that the server has already
   */
  constructor(current, stored) {
    this.#current = current;
    this.#stored = stored;
  }

  /** Whether closing the page now would lose nothing. */
  get safe() {
    const now = this.#current();
    return !now || now.text === this.#stored?.text;
  }

  /** Brings the draft up to date soon. If that fails, the page asks before it is closed. */
  schedule() {
    this.#timer ||= window.setTimeout(() => this.update().catch(() => {}), draftDelayMs);
  }

  update = coalesced(async () => {
    clearTimeout(this.#timer);
    this.#timer = 0;
    const [now, earlier] = [this.#current(), this.#stored];
    if (now?.doc === earlier?.doc && now?.text === earlier?.text) return;
    if (now) await send("PUT", "ide/drafts", editedDocument(now.doc, now.text));
    if (earlier && earlier.doc.path !== now?.doc.path) await send("DELETE", `ide/drafts?${new URLSearchParams({ path: earlier.doc.path })}`);
    this.#stored = now;
  });
}
