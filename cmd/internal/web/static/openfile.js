// One open file: keeping it in step with the disk, and saving it.

/** @import { Child } from "./dom.js" */
/** @import { Diff, Doc, LineRun, Synced } from "./types.js" */
import { act, coalesced, get, isStale, RequestError, send } from "./api.js";
import { settleConflicts } from "./conflicts.js";
import { confirmDialog } from "./dialogs.js";
import { drawDiffs } from "./diff.js";
import { baseName, button, byId, el, fill, toast } from "./dom.js";
import { Draft, editedDocument } from "./draft.js";
import { Editor } from "./editor.js";
import { drawTabs, heading, openView, show } from "./tabs.js";
import { oneLine } from "./visible.js";

/**
 * What a file tells the list of open files.
 * @typedef {object} Owner
 * @property {(file: OpenFile) => void} focused
 * @property {(file: OpenFile) => void} closed
 * @property {(file: OpenFile, path: string) => boolean} mayMove says whether the file's tab may take another path
 */

/**
 * Returns a file as it is now, or null if it is gone.
 * @param {string} path
 * @returns {Promise<Doc | null>}
 */
async function reread(path) {
  try {
    return await get("ide/read", { path });
  } catch (error) {
    if (error instanceof RequestError && error.result.missing) return null;
    throw error;
  }
}

export class OpenFile {
  dirty = false;
  /** The file was not on disk when it was last looked for. */
  missing = false;
  #owner;
  #closed = false;
  #saving = false;
  /** A save was asked for during the last one. */
  #saveAgain = false;
  /** The last save was refused, which the notice says until the cause is gone. */
  #refused = false;
  #notice = el("div", { className: "notice warning line", role: "alert", hidden: true });
  #pathNode = el("span", "grow");
  #status = el("span");
  #saveButton = button("Save", () => this.save());
  /** @type {Editor | undefined} */
  #editor;

  /**
   * @param {Owner} owner
   * @param {Doc} doc what the text in the editor started from
   * @param {string} [recovered] the text of a draft
   */
  constructor(owner, doc, recovered) {
    this.#owner = owner;
    this.doc = doc;
    const unsaved = () => (this.dirty && !this.#closed ? { doc: this.doc, text: this.editor.text } : undefined);
    this.draft = new Draft(unsaved, recovered === undefined ? undefined : { doc, text: recovered });
    const frame = el("div", "editor");
    this.node = el("section", "file", this.#notice, frame, el("footer", "line", this.#pathNode, this.#status, this.#saveButton));
    show(this);
    this.editor = new Editor(frame, doc, () => this.#draw());
    this.#editor = this.editor;
    if (recovered !== undefined) this.editor.load(recovered, doc.content);
    this.#draw();
  }

  get path() {
    return this.doc.path;
  }

  get label() {
    return baseName(this.path);
  }

  #draw() {
    const { line, column } = this.editor.place;
    const { content, lang, encoding } = this.doc;
    const endings = !content.includes("\r\n") ? "LF" : /(?<!\r)\n/.test(content) ? "mixed endings" : "CRLF";
    fill(this.#pathNode, oneLine(this.path));
    fill(this.#status, `${line}:${column} · ${lang} · ${encoding} · ${endings}`);
    const was = this.dirty;
    this.dirty = this.editor.dirty;
    this.#saveButton.className = this.dirty ? "primary" : "quiet";
    if (was !== this.dirty) drawTabs();
    this.draft.schedule();
  }

  /**
   * Takes the file on disk as what the text is based on.
   * @param {Doc} doc
   * @param {string} content that file with the user's edits
   * @param {LineRun[]} [changes]
   */
  #rebase(doc, content, changes) {
    this.doc = doc;
    this.editor.merge(content, doc.content, changes);
    this.#clearNotice();
    this.#draw();
  }

  #clearNotice() {
    this.#notice.hidden = true;
    this.#refused = false;
    this.missing = false;
  }

  /**
   * @param {string} text
   * @param {...Child} actions
   */
  #warn(text, ...actions) {
    fill(this.#notice, el("span", "grow", this.#refused ? `Not saved. ${text}` : text), actions);
    this.#notice.hidden = false;
  }

  syncWithDisk = coalesced(async () => {
    const before = this.doc;
    let now = await reread(before.path);
    if (!now?.content && before.content) {
      // Many programs empty or remove a file just before they write it.
      await new Promise((resolve) => setTimeout(resolve, 200));
      now = await reread(before.path);
    }
    if (this.#saving || this.doc !== before) return;
    if (now?.version === before.version) this.#clearNotice();
    else if (now && !this.dirty) this.#rebase(now, now.content);
    else await this.#mergeFromDisk();
  });

  /** Follows the file if it was moved, and merges its changes into the text. It returns what the server found. */
  async #mergeFromDisk() {
    for (;;) {
      const [base, text] = [this.doc, this.editor.text];
      /** @type {{synced: Synced, lang: string}} */
      const { synced, lang } = await send("POST", "ide/sync", editedDocument(base, text));
      if (base !== this.doc || text !== this.editor.text) continue;
      const disk = synced.disk && this.#follow(synced.disk.path) ? { ...synced.disk, lang } : undefined;
      this.missing = !disk;
      if (!disk) {
        this.#warn("This file was deleted on disk.", button("Save it again", () => this.save({ ...this.doc, version: "" })));
      } else if (synced.parts) {
        const actions = [button("Settle the conflict", () => this.#settle(), "primary"), button("Compare", () => this.#compare()), button("Discard my edits", () => this.#discard())];
        this.#warn("This file changed on disk, in lines that you have edited too.", actions);
      } else {
        this.#rebase(disk, synced.content, synced.changes);
      }
      return { disk, parts: synced.parts };
    }
  }

  /**
   * Gives the tab the path at which its file now is, and reports whether it could.
   * @param {string} path
   */
  #follow(path) {
    if (path === this.path) return true;
    if (!this.#owner.mayMove(this, path)) return false;
    this.doc = { ...this.doc, path };
    this.#draw();
    drawTabs();
    return true;
  }

  async #settle() {
    const { disk, parts } = await this.#mergeFromDisk();
    if (!disk || !parts) return;
    const settled = await settleConflicts(this.label, parts);
    if (settled === null) return;
    this.#rebase(disk, parts.map((part) => part.edited).join(""));
    this.editor.load(settled, disk.content);
    this.#draw();
    this.editor.focus();
    // The file may have changed again while the dialog was open. A save merges that too.
    await (this.dirty ? this.save() : this.syncWithDisk());
  }

  async #discard() {
    if (!(await confirmDialog(`Discard your edits of ${this.label}?`, "Discard"))) return;
    const now = await reread(this.path);
    if (!now) return this.syncWithDisk();
    this.editor.load(now.content);
    this.#rebase(now, now.content);
    this.editor.focus();
  }

  /** Shows a diff from the file on disk to the editor's text. Only this view lets the user overwrite all of someone else's change. */
  async #compare() {
    const now = await reread(this.path);
    if (!now) return this.syncWithDisk();
    const texts = { path: now.path, old: now.content.replaceAll("\r\n", "\n"), new: this.editor.text };
    /** @type {{diffs: Diff[]}} */
    const { diffs } = await send("POST", "ide/diff", texts);
    const view = openView(`Compare ${this.label}`);
    const replace = async () => {
      await view.close();
      await this.save(now);
    };
    fill(view.head, heading(now.path, "From the file on disk to your text", button("Replace the file with my text", replace, "danger")));
    fill(view.body, drawDiffs(diffs));
  }

  /** @param {Doc} [over] the version on disk that the text is to replace, if that is not the one that it is based on */
  async save(over) {
    if (this.#saving) {
      this.#saveAgain = true;
      return;
    }
    if (!this.dirty && !over) return;
    this.#saveAgain = false;
    this.#saving = true;
    fill(byId("toasts")); // Clear the previous save's message, which could be mistaken for this one's.
    try {
      await this.#write(over ?? this.doc).catch(async (error) => {
        if (!isStale(error)) throw error;
        this.#refused = true;
        const { disk, parts } = await this.#mergeFromDisk();
        if (disk && !parts) await this.#write(this.doc);
      });
    } finally {
      this.#saving = false;
    }
    await (this.#saveAgain ? this.save() : this.syncWithDisk());
  }

  /** @param {Doc} over */
  async #write({ path, version, content, encoding }) {
    const text = this.editor.text;
    // A file that is made again takes its encoding and its line endings from the text that it had.
    const form = version ? {} : { base: content, encoding };
    await act("ide/save", { path, version, content: text, ...form });
    const now = await reread(path);
    // If the file has changed again already, the next merge starts from the text that was saved.
    const same = now?.content.replaceAll("\r\n", "\n") === text.replaceAll("\r\n", "\n");
    this.doc = now && same ? now : { ...this.doc, content: text, version: "outdated" };
    this.editor.rebase(this.doc.content);
    this.#clearNotice();
    this.#draw();
    toast(`Saved ${path}`);
    await this.draft.update().catch(() => {}); // a draft that is left has nothing new, and is dropped when it is opened
  }

  focus() {
    this.#owner.focused(this);
    this.#editor?.focus();
    // Files in ignored folders and outside the workspace are not watched.
    if (this.#editor) this.syncWithDisk();
  }

  async release() {
    if (this.dirty && !(await confirmDialog(`${this.label} has unsaved edits. Close it?`, "Discard and close"))) return false;
    this.#closed = true;
    this.#owner.closed(this);
    this.draft.update();
    return true;
  }
}
