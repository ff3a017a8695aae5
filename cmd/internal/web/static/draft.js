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
  #storedHere = false;
  /** The server may no longer have what was stored. */
  #doubted = false;

  /**
   * @param {() => {doc: Doc, text: string} | undefined} current returns the unsaved text, if there is any
   * @param {{doc: Doc, text: string}} [stored] a draft that the server has already
   */
  constructor(current, stored) {
    this.#current = current;
    this.#stored = stored;
  }

  /** Stores the text again if this page has stored it before, since another page may have replaced or dropped the draft. */
  renew() {
    this.#doubted = this.#storedHere;
    return this.update();
  }

  /** Brings the draft up to date soon. */
  schedule() {
    this.#timer ||= window.setTimeout(() => this.update().catch(() => {}), draftDelayMs);
  }

  update = coalesced(async () => {
    clearTimeout(this.#timer);
    this.#timer = 0;
    const [now, earlier] = [this.#current(), this.#stored];
    if (!this.#doubted && now?.doc === earlier?.doc && now?.text === earlier?.text) return;
    if (now) await send("PUT", "ide/drafts", editedDocument(now.doc, now.text));
    if (earlier && earlier.doc.path !== now?.doc.path) await send("DELETE", `ide/drafts?${new URLSearchParams({ path: earlier.doc.path })}`);
    this.#stored = now;
    this.#storedHere = !!now;
    this.#doubted = false;
  });
}
