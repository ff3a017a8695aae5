// Open files: keeping them in step with the disk, and saving them.
/** @import { Diff, Doc } from "./types.js" */
import { coalesced, get, on, proposeAndAccept, RequestError, send } from "./api.js";
import { drawDiffs } from "./diff.js";
import { baseName, button, byId, confirmDialog, el, fill, toast } from "./dom.js";
import { Editor } from "./editor.js";
import { close, currentTab, drawTabs, heading, openReview, show } from "./tabs.js";
import { oneLine } from "./visible.js";

/** @type {Map<string, OpenFile>} */
const files = new Map();
/** @type {OpenFile | undefined} */
let latest;

/**
 * Returns a file as it is now. One that is gone is empty, and has no version.
 * @param {Doc} doc
 * @returns {Promise<Doc>}
 */
async function reread(doc) {
  try {
    return await get("ide/read", { path: doc.path });
  } catch (error) {
    if (error instanceof RequestError && error.result.missing) return { ...doc, content: "", version: "" };
    throw error;
  }
}

class OpenFile {
  dirty = false;
  #saving = false;
  /** A save was asked for during the last one. */
  #saveAgain = false;
  /** The notice explains a failed save, so a later warning must not replace it. */
  #noticeIsSaveError = false;
  #notice = el("div", { className: "notice warning line", role: "alert", hidden: true });
  #status = el("span");
  #saveButton = button("Save", () => this.save());
  /** @type {Editor | undefined} */
  #editor;

  /** @param {Doc} doc what the text in the editor started from */
  constructor(doc) {
    this.doc = doc;
    this.label = baseName(doc.path);
    const frame = el("div", "editor");
    const status = el("footer", "line", el("span", "grow", oneLine(doc.path)), this.#status, this.#saveButton);
    this.node = el("section", "file", this.#notice, frame, status);
    show(this);
    this.editor = new Editor(frame, doc, () => this.#draw());
    this.#editor = this.editor;
    this.#draw();
  }

  #draw() {
    const { line, column } = this.editor.place;
    const { content, lang, encoding } = this.doc;
    const endings = !content.includes("\r\n") ? "LF" : /(?<!\r)\n/.test(content) ? "mixed endings" : "CRLF";
    fill(this.#status, `${line}:${column} · ${lang} · ${encoding} · ${endings}`);
    const was = this.dirty;
    this.dirty = this.editor.dirty;
    this.#saveButton.className = this.dirty ? "primary" : "quiet";
    if (was !== this.dirty) drawTabs();
  }

  /** @param {Doc} doc */
  #load(doc) {
    this.doc = doc;
    this.editor.load(doc.content);
    this.#notice.hidden = true;
    this.#draw();
  }

  /** @param {string} text */
  #warn(text, isSaveError = false) {
    if (this.#noticeIsSaveError && !isSaveError && !this.#notice.hidden) return;
    this.#noticeIsSaveError = isSaveError;
    const discard = async () => {
      const agreed = await confirmDialog(`Discard your edits of ${this.label}?`, "Discard");
      if (agreed) this.#load(await reread(this.doc));
    };
    fill(this.#notice, el("span", "grow", text), button("Compare", () => this.#compare()), button("Discard my edits", discard));
    this.#notice.hidden = false;
  }

  syncWithDisk = coalesced(async () => {
    const before = this.doc;
    let now = await reread(before);
    if (!now.content && before.content) {
      // Many programs empty or remove a file just before they write it.
      await new Promise((resolve) => setTimeout(resolve, 200));
      now = await reread(before);
    }
    if (this.#saving || this.doc !== before) return;
    if (now.version === before.version) this.#notice.hidden = true;
    else if (!now.version) this.#warn("This file was deleted on disk.");
    else if (this.dirty) this.#warn("This file changed on disk. Saving merges your edits into it.");
    else this.#load(now);
  });

  /**
   * Shows a diff from the file on disk to the editor's text. Only this view lets the user
   * overwrite someone else's change.
   */
  async #compare() {
    const now = await reread(this.doc);
    const texts = { path: now.path, old: now.content.replaceAll("\r\n", "\n"), new: this.editor.text };
    /** @type {{diffs: Diff[]}} */
    const { diffs } = await send("POST", "ide/diff", texts);
    const view = openReview(`Compare ${this.label}`);
    const replace = async () => {
      await view.close();
      await this.save(now);
    };
    fill(view.head, heading(now.path, "From the file on disk to your text", button("Replace the file with my text", replace, "danger")));
    fill(view.body, drawDiffs(diffs));
  }

  async save(from = this.doc) {
    if (this.#saving) {
      this.#saveAgain = true;
      return;
    }
    if (!this.dirty && from === this.doc) return;
    this.#saveAgain = false;
    const edit = { path: from.path, version: from.version, content: this.editor.text };
    const stale = (/** @type {unknown} */ error) => error instanceof RequestError && error.result.stale;
    let merged = false;
    this.#saving = true;
    fill(byId("toasts")); // Clear the previous save's message, which could be mistaken for this one's.
    try {
      await proposeAndAccept("ide/save", edit).catch((error) => {
        if (!stale(error)) throw error;
        merged = true;
        return proposeAndAccept("ide/save", { ...edit, base: from.content });
      });
      const now = await reread(from);
      if (this.editor.text === edit.content) this.#load(now);
      else {
        // The user kept typing during the save. If this save merged a change from the disk, the
        // next one must merge it again.
        const same = now.content.replaceAll("\r\n", "\n") === edit.content;
        this.doc = same ? now : { ...now, content: edit.content, version: "outdated" };
        this.editor.rebase(edit.content);
        this.#draw();
      }
      toast(`Saved ${from.path}${merged ? ", merged with the change on disk" : ""}`);
    } catch (error) {
      if (!stale(error)) throw error;
      return this.#warn(`Not saved: ${/** @type {Error} */ (error).message}`, true);
    } finally {
      this.#saving = false;
    }
    if (this.#saveAgain) await this.save();
  }

  focus() {
    latest = this;
    fill(byId("context"), oneLine(`With ${this.label}`));
    this.#editor?.focus();
    // Files in ignored folders and outside the workspace are not watched.
    if (this.#editor) this.syncWithDisk();
  }

  async release() {
    if (this.dirty && !(await confirmDialog(`${this.label} has unsaved edits. Close it?`, "Discard and close"))) return false;
    files.delete(this.doc.path);
    if (latest === this) {
      latest = undefined;
      fill(byId("context"));
    }
    return true;
  }
}

/** @param {string} path */
export async function openFile(path, line = 0) {
  let file = files.get(path);
  if (!file) {
    /** @type {Doc} */
    const doc = await get("ide/read", { path });
    file = files.get(doc.path) ?? new OpenFile(doc);
    files.set(doc.path, file);
  }
  show(file);
  if (line) file.editor.goTo(line);
}

/**
 * @param {string} path
 * @param {string} top a file or folder
 */
const within = (path, top) => `${path}/`.startsWith(`${top}/`);

/**
 * Closes the files at or below a path, unless they have unsaved edits.
 * @param {string} top
 */
export async function closeBelow(top) {
  for (const [path, file] of files) if (within(path, top) && !file.dirty) await close(file);
}

export const unsaved = () => [...files.values()].some((file) => file.dirty);

export const saveCurrent = () => (latest === currentTab() ? latest?.save() : undefined);

/** What the user is looking at, for the agent. */
export const editorContext = () => latest && { path: latest.doc.path, unsaved: latest.dirty, ...latest.editor.place };

on("files", ({ paths, all }) => {
  for (const [path, file] of files) if (all || paths.some((changed) => within(path, changed))) file.syncWithDisk();
});
addEventListener("beforeunload", (event) => unsaved() && event.preventDefault());
