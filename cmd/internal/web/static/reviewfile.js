// One file of a review. Its rows are fetched and drawn only when it comes into sight.

/** @import { Viewport } from "./lazy.js" */
/** @import { Comment, ListedFile, Row } from "./types.js" */
import { coalesced, isStale } from "./api.js";
import { counts } from "./diff.js";
import { el } from "./dom.js";
import { LazyBlock } from "./lazy.js";
import { drawRow, rowButton } from "./reviewrows.js";
import { oneLine } from "./visible.js";

const rowsPerChunk = 100;
/** How many lines one step unfolds. */
const unfoldStep = 20;
/** About how high a row and a file's header are, in pixels. */
const rowHeight = 20;
const headerHeight = 40;

/**
 * What a file needs of its review.
 * @typedef {object} Owner
 * @property {Viewport} viewport
 * @property {(query: Record<string, string>) => Promise<{rows: Row[]}>} getRows
 * @property {(file: ReviewFile) => void} drawn is called when rows have been drawn
 * @property {(node: HTMLElement) => void} watchEnd
 */

/** @param {Row} row */
export const isLine = (row) => ["context", "added", "removed"].includes(row.kind);

export class ReviewFile {
  /** @type {Row[]} What is shown below the header: the rows of the diff, with the comments among them. */
  items = [];
  /** The version whose end the user has scrolled to. */
  readVersion = "";
  #owner;
  /** @type {Comment[]} */
  #comments = [];
  /** @type {Row[] | undefined} */
  #rows;
  /** The request that gave the rows, and the version that they show. */
  #loadedQuery = "";
  shownVersion = "";
  /** @type {string[]} Ranges of lines that the user has unfolded. */
  #unfolded = [];
  /** @type {boolean | undefined} Set once the user has collapsed or opened the file. */
  #collapsed;
  /** @type {LazyBlock[]} */
  #chunks = [];
  #state = "";
  #hideWhitespace = false;

  /**
   * @param {Owner} owner
   * @param {ListedFile} listed
   */
  constructor(owner, listed) {
    this.#owner = owner;
    this.listed = listed;
    this.block = new LazyBlock("diff review-file", () => this.#content(), () => this.#dropChunks());
    this.block.node.dataset.path = listed.path;
    owner.viewport.add(this.block);
  }

  get collapsed() {
    return this.#collapsed ?? !!this.listed.seen;
  }

  get commented() {
    return this.#comments.length > 0;
  }

  /**
   * @param {ListedFile} listed
   * @param {Comment[]} comments
   * @param {boolean} hideWhitespace
   */
  update(listed, comments, hideWhitespace) {
    const state = JSON.stringify([listed, comments, hideWhitespace]);
    if (state === this.#state) {
      if (this.block.drawn) this.load(); // the last attempt may have had no connection
      return;
    }
    if (!listed.version) {
      this.#rows = undefined;
      this.#loadedQuery = "";
      this.shownVersion = "";
    }
    if (listed.seen !== this.listed.seen) this.#collapsed = undefined;
    this.#state = state;
    this.listed = listed;
    this.#comments = comments;
    this.#hideWhitespace = hideWhitespace;
    this.#redraw();
  }

  #redraw() {
    this.items = this.#withComments(this.collapsed ? [] : (this.#rows ?? []));
    if (this.block.drawn) this.block.draw();
    else this.block.reserve(headerHeight + rowHeight * (this.collapsed ? 0 : this.listed.rows));
    this.#owner.drawn(this);
  }

  /**
   * Puts each comment after its last line. Those whose line is not shown come first.
   * @param {Row[]} rows
   * @returns {Row[]}
   */
  #withComments(rows) {
    const lineOf = (/** @type {Comment} */ comment) => rows.findIndex((row) => isLine(row) && comment.end > 0 && (comment.old ? row.old : row.new) === comment.end);
    const groups = Map.groupBy(this.#comments, lineOf);
    const after = (/** @type {number} */ index) => groups.get(index)?.map((comment) => ({ kind: "comment", comment })) ?? [];
    return [...after(-1), ...rows.flatMap((row, i) => [row, ...after(i)])];
  }

  #query() {
    const commented = this.#comments.filter((comment) => comment.line && !comment.old).map(({ line, end }) => `${line}-${end}`);
    return { path: this.listed.path, version: this.listed.version, hide_whitespace: String(this.#hideWhitespace), unfold: [...this.#unfolded, ...commented].join(",") };
  }

  /** Fetches the rows, unless those that it has are up to date or none are shown. */
  load = coalesced(async () => {
    const query = this.#query();
    if (this.collapsed || !query.version || JSON.stringify(query) === this.#loadedQuery) return;
    try {
      this.#rows = (await this.#owner.getRows(query)).rows;
    } catch (error) {
      // A file that has changed is loaded again when the review is refreshed.
      if (isStale(error)) return;
      throw error;
    }
    this.#loadedQuery = JSON.stringify(query);
    this.shownVersion = query.version;
    this.#redraw();
  });

  #header() {
    const { path, labels = [], seen, only_new, left_out, version } = this.listed;
    const tags = [...labels, only_new && "new since you saw it", left_out && "left out", !version && "not changed"];
    const seenButton = rowButton(seen ? "✓ Seen" : "Seen", "toggleSeen");
    seenButton.ariaPressed = String(!!seen);
    const title = el("span", "name", el("strong", {}, oneLine(path)), counts(this.listed), tags.map((tag) => tag && el("span", "tag", oneLine(tag))));
    const header = el("header", "line", rowButton(this.collapsed ? "▸" : "▾", "unfold"), title, version && seenButton);
    header.dataset.index = "-1";
    return header;
  }

  #content() {
    this.load();
    const earlier = this.#chunks.map((chunk) => ({ drawn: chunk.drawn, height: chunk.node.offsetHeight }));
    this.#dropChunks();
    for (let start = 0; start < this.items.length; start += rowsPerChunk) {
      const items = this.items.slice(start, start + rowsPerChunk);
      const chunk = new LazyBlock("lines", () => this.#drawItems(items, start));
      const before = earlier[this.#chunks.length];
      if (before?.drawn ?? start === 0) chunk.draw();
      else chunk.reserve(before?.height ?? items.length * rowHeight);
      this.#owner.viewport.add(chunk);
      this.#chunks.push(chunk);
    }
    const end = el("div", "file-end");
    if (!this.collapsed && !this.#rows) end.style.height = `${this.listed.rows * rowHeight}px`;
    else if (!this.collapsed) this.#owner.watchEnd(end);
    queueMicrotask(() => this.#owner.drawn(this));
    return [this.#header(), this.listed.notes?.map((note) => el("div", "notice warning", note)), this.#chunks.map((chunk) => chunk.node), end];
  }

  /**
   * @param {Row[]} items
   * @param {number} start the index of the first
   */
  #drawItems(items, start) {
    queueMicrotask(() => this.#owner.drawn(this));
    return items.map((item, i) => {
      const node = drawRow(item);
      node.dataset.index = String(start + i);
      return node;
    });
  }

  #dropChunks() {
    for (const chunk of this.#chunks) this.#owner.viewport.remove(chunk);
    this.#chunks = [];
  }

  /**
   * Returns the node of an item, or with -1 the header, if it is drawn.
   * @param {number} index
   */
  nodeAt(index) {
    return this.block.node.querySelector(`[data-index="${index}"]`);
  }

  /**
   * Draws an item, or with -1 the header, and scrolls to it.
   * @param {number} index
   */
  reveal(index) {
    if (!this.block.drawn) this.block.draw();
    const chunk = this.#chunks[Math.floor(index / rowsPerChunk)];
    if (chunk && !chunk.drawn) chunk.draw();
    if (index < 0) this.block.node.scrollIntoView({ block: "start" });
    else this.nodeAt(index)?.scrollIntoView({ block: "nearest" });
  }

  /** @param {boolean} collapsed */
  collapse(collapsed) {
    this.#collapsed = collapsed;
    this.#redraw();
    return this.load();
  }

  /**
   * Shows some of the lines that a heading or a fold stands for, starting next to the change.
   * @param {Row} row
   */
  unfold({ kind, new: first = 1, folded = 0 }) {
    const count = folded <= 2 * unfoldStep ? folded : unfoldStep;
    const from = kind === "heading" ? first + folded - count : first;
    this.#unfolded.push(`${from}-${from + count - 1}`);
    return this.load();
  }

  toggleWholeFile() {
    const all = `1-${2 ** 31 - 1}`;
    this.#unfolded = this.#unfolded.includes(all) ? [] : [all];
    return this.collapse(false);
  }
}
