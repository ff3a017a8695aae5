// What the user can do at the cursor of a review.

/** @import { ReviewView } from "./review.js" */
/** @import { Comment, Result, Row } from "./types.js" */
import { get, isStale, post, RequestError, send, toastResult } from "./api.js";
import { writeComment } from "./comments.js";
import { confirmDialog } from "./dialogs.js";
import { counts } from "./diff.js";
import { baseName, el, plural, row, toast } from "./dom.js";
import { openFile } from "./files.js";
import { openFinder } from "./finder.js";
import { isLine } from "./reviewfile.js";
import { oneLine } from "./visible.js";

/**
 * Some of a file's change. Lines maps the number of a hunk to indexes of its lines. No indexes mean
 * the whole hunk, and no map means the whole file.
 * @typedef {{name: string, lines?: Record<number, number[]>, out: boolean}} Part
 */

/** @typedef {{path: string, old?: number, new?: number, text: string}} FoundLine */

/**
 * Cuts a line around a text that it holds in any case. The first piece is short enough to leave the match in sight.
 * @param {string} line
 * @param {string} text
 */
function excerpt(line, text) {
  const at = Math.max(line.toLowerCase().indexOf(text.toLowerCase()), 0);
  const before = line.slice(0, at).trimStart();
  const shown = [...before].slice(-12).join("");
  return [shown === before ? before : `…${shown}`, line.slice(at, at + text.length), line.slice(at + text.length, at + text.length + 200)];
}

export class ReviewActions {
  #view;
  /** @type {string[]} The cards of the take-backs that were made here, oldest first. */
  takeBacks = [];
  #lastSearch = "";

  /** @param {ReviewView} view */
  constructor(view) {
    this.#view = view;
    this.cursor = view.cursor;
  }

  /**
   * Returns the part that an action means: the selected lines, or on a header its file or hunk.
   * @param {boolean} [wholeHunk] on a line, means the hunk that it is in
   * @returns {Part | undefined}
   */
  part(wholeHunk) {
    const { file, row, anchor, changedLines } = this.cursor;
    const allOut = (/** @type {Row[]} */ rows) => rows.filter((each) => isLine(each) && each.kind !== "context").every((each) => each.out);
    if (!file?.listed.version) return undefined;
    if (!row) return { name: "file", out: !!file.listed.left_out };
    if (anchor === undefined && row.hunk && (wholeHunk || !changedLines.length)) {
      return { name: "hunk", lines: { [row.hunk]: [] }, out: allOut(file.items.filter((each) => each.hunk === row.hunk)) };
    }
    if (!changedLines.length) return undefined;
    const byHunk = [...Map.groupBy(changedLines, (each) => each.hunk)].map(([hunk, rows]) => [hunk, rows.map((each) => each.index ?? 0)]);
    return { name: changedLines.length > 1 ? plural(changedLines.length, "line") : "line", lines: Object.fromEntries(byHunk), out: allOut(changedLines) };
  }

  /** The file under the cursor, in the version whose rows are shown. */
  get #shownFile() {
    const { file, row } = this.cursor;
    return { path: file?.listed.path ?? "", version: (row && file?.shownVersion) || file?.listed.version };
  }

  /**
   * Posts to a route of this review, and then refreshes it.
   * @param {string} route
   * @param {object} body
   * @returns {Promise<Result>}
   */
  async #post(route, body) {
    try {
      return await post(`${route}?${this.#view.query}`, body);
    } finally {
      await this.#view.refresh();
    }
  }

  /** @param {Part | undefined} part */
  async takeBack(part) {
    const { review } = this.#view;
    const body = { ...this.#shownFile, lines: part?.lines };
    if (!part) return toast("Move to a change first.");
    if (review?.can_leave_out) return this.#post(`ide/review/${part.out ? "put-back" : "leave-out"}`, body);
    if (!part.lines && !(await confirmDialog(`Take back all of the change of ${oneLine(body.path)}?`, "Take it back"))) return;
    const result = await this.#post("ide/review/take-back", body);
    if (result.checkpoint) this.takeBacks.push(result.checkpoint);
    this.cursor.draw();
    toast(result.output?.split("\n")[0].replace(/^Take/, "Took") ?? "Took it back");
  }

  async undoTakeBack() {
    const card = this.takeBacks.at(-1);
    if (!card) return toast("Nothing was taken back in this review.");
    toastResult(await post(`ide/cards/${card}/undo`));
    this.takeBacks.pop();
    await this.#view.refresh();
  }

  async stage() {
    const part = this.part(true);
    if (!part) return toast("Move to a change first.");
    await this.#post("ide/review/stage", { ...this.#shownFile, lines: part.lines });
    toast(`Staged ${part.name.includes(" ") ? "" : "the "}${part.name}`);
  }

  /** @param {boolean} [wholeFile] */
  comment(wholeFile) {
    const { file, row, selected } = this.cursor;
    const shown = this.#shownFile;
    const existing = wholeFile ? undefined : row?.comment;
    if (!file) return toast("Choose a line first.");
    if (existing) return writeComment({ name: `comment ${existing.id}`, title: `Comment on ${shown.path}`, text: existing.text }, (text) => this.#editComment(existing, shown.version, text));
    const place = wholeFile ? { line: 0, end: 0 } : this.cursor.place;
    const lines = place.line ? `:${place.line}${place.end > place.line ? `-${place.end}` : ""}` : "";
    const quote = place.line ? selected.filter(isLine).map((each) => each.text?.join("")).join("\n") : "";
    const save = (/** @type {string} */ text) =>
      this.#post("ide/comments", { ...shown, ...place, text }).catch((error) => {
        throw isStale(error) ? new Error(`${error.message}. Cancel, and choose the line again. Your text is kept.`) : error;
      });
    return writeComment({ name: `comment on ${shown.path}`, title: `Comment on ${shown.path}${lines}`, quote }, save);
  }

  /**
   * Changes the text of a comment. If that was sent or removed meanwhile, the text becomes a new comment in its place.
   * @param {Comment} comment
   * @param {string | undefined} version of the file as it was shown
   * @param {string} text
   */
  async #editComment({ id, path, line, end, old }, version, text) {
    try {
      await send("PUT", `ide/comments/${id}`, { text });
    } catch (error) {
      if (!(error instanceof RequestError && error.status === 404)) throw error;
      await this.#post("ide/comments", { path, version, line, end, old, text }).catch((refusal) => {
        if (!isStale(refusal)) throw refusal;
        // The file has changed too, so the numbers may now mean other lines.
        return this.#post("ide/comments", { path, text });
      });
    }
  }

  async removeComment() {
    const comment = this.cursor.row?.comment;
    if (comment && (await confirmDialog("Remove this comment?", "Remove", el("p", "dim excerpt", comment.text)))) await send("DELETE", `ide/comments/${comment.id}`);
  }

  /** Marks the file as seen and goes to the next one that is not, or removes its mark. */
  async toggleSeen() {
    const { file } = this.cursor;
    if (!file?.listed.version) return;
    const seen = !file.listed.seen;
    await this.#post("ide/review/seen", { ...this.#shownFile, seen });
    if (!seen) return;
    const { files } = this.cursor;
    const at = files.indexOf(file);
    const next = [...files.slice(at + 1), ...files.slice(0, at + 1)].find((each) => each.listed.version && !each.listed.seen);
    if (!next) toast("You have seen every file.");
    this.cursor.goTo(next, -1);
  }

  unfold() {
    const { file, row, index } = this.cursor;
    if (!row) return file?.collapse(!file.collapsed);
    const above = file?.items.slice(0, index + 1).findLast((each) => each.folded);
    return above && file?.unfold(above);
  }

  /** Opens the line in the editor, or the fold or the comment. */
  open() {
    const { file, row } = this.cursor;
    if (row?.comment) return this.comment();
    if (!row || !isLine(row)) return this.unfold();
    const line = row.new ?? file?.items.slice(this.cursor.index).find((each) => each.new)?.new;
    return file && openFile(file.listed.path, { line: line ?? 1, text: row.new ? row.text?.join("") : "" });
  }

  async followMove() {
    const { row, files } = this.cursor;
    const file = files.find((each) => each.listed.path === row?.moved?.path);
    if (!row || !file) return;
    await file.collapse(false);
    this.cursor.goTo(file, file.items.findIndex((each) => each.moved && (row.new ? each.old : each.new) === row.moved?.line));
  }

  listFiles() {
    const mostRows = 200;
    openFinder("Files of the review", { placeholder: "Part of a path" }, (typed) => {
      const found = this.cursor.files.filter((file) => file.listed.path.toLowerCase().includes(typed.toLowerCase()));
      const rows = found.slice(0, mostRows).map((file) => {
        const { path, seen } = file.listed;
        return row(path, () => this.cursor.goTo(file, -1), el("span", "grow", oneLine(path)), seen && el("span", "dim", "✓"), counts(file.listed));
      });
      return [rows, found.length > mostRows && el("p", "empty", "There are more. Type some of the path.")];
    });
  }

  search() {
    openFinder("Search the review", { placeholder: "Text in the changes", value: this.#lastSearch }, async (q) => {
      this.#lastSearch = q;
      if (!q) return null;
      /** @type {{lines: FoundLine[], more: boolean}} */
      const { lines, more } = await get("ide/review/search", { ...Object.fromEntries(this.#view.query), q });
      const rows = lines.map((line, i) => {
        const [before, found, after] = excerpt(line.text, q);
        const sign = !line.new ? "− " : !line.old ? "+ " : "";
        const place = el("span", { className: "dim", title: line.path }, oneLine(`${baseName(line.path)}:${line.new ?? line.old}`));
        return row(String(i), () => this.#goToLine(line), el("code", "grow", sign, before, el("mark", {}, found), after), place);
      });
      return [rows.length ? rows : el("p", "empty", "No line of the changes has this text."), more && el("p", "empty", "There are more. Narrow the search.")];
    });
  }

  /** @param {FoundLine} line */
  async #goToLine(line) {
    const file = this.cursor.files.find((each) => each.listed.path === line.path);
    if (!file) return;
    await file.collapse(false);
    this.cursor.anchor = undefined;
    this.cursor.goTo(file, file.items.findIndex((each) => isLine(each) && (line.new ? each.new === line.new : each.old === line.old)));
  }
}
