// The cursor and the selection in a review.

/** @import { ReviewFile } from "./reviewfile.js" */
/** @import { Row } from "./types.js" */
import { isLine } from "./reviewfile.js";

/** @param {Row | undefined} row */
const identity = (row) => (row?.kind === "heading" ? row.hunk : [row?.kind, row?.old, row?.new, row?.comment?.id].join());

/** @param {Row} row */
const isChanged = (row) => row.kind === "added" || row.kind === "removed";

export class ReviewCursor {
  /** @type {ReviewFile[]} */
  files = [];
  /** @type {ReviewFile | undefined} */
  file;
  /** The index of the item, or -1 on the file's header. */
  index = -1;
  /** @type {number | undefined} Where the selection started, if there is one. */
  anchor;
  /** @type {Row[]} The items that the indexes refer to. */
  #items = [];
  #body;
  #moved;

  /**
   * @param {HTMLElement} body the node that scrolls
   * @param {() => void} moved
   */
  constructor(body, moved) {
    this.#body = body;
    this.#moved = moved;
  }

  /** @returns {Row | undefined} */
  get row() {
    return this.#items[this.index];
  }

  /** The selected items, or else the one under the cursor. */
  get selected() {
    const other = this.anchor ?? this.index;
    return this.#items.slice(Math.max(Math.min(other, this.index), 0), Math.max(other, this.index) + 1);
  }

  get changedLines() {
    return this.selected.filter(isChanged);
  }

  /** The lines that a comment would be on. They are those of the new file, unless only removed lines are selected. */
  get place() {
    const lines = this.selected.filter(isLine);
    const old = lines.length > 0 && lines.every((row) => !row.new);
    const numbers = lines.map((row) => (old ? row.old : row.new)).filter((number) => number !== undefined);
    return { line: numbers[0] ?? 0, end: numbers.at(-1) ?? 0, old };
  }

  /** Whether the user can see the cursor. */
  get inSight() {
    const [own, frame] = [this.file?.nodeAt(this.index)?.getBoundingClientRect(), this.#body.getBoundingClientRect()];
    return !!own && own.bottom > frame.top && own.top < frame.bottom;
  }

  /**
   * @param {ReviewFile | undefined} file
   * @param {number} index
   */
  set(file, index) {
    if (file !== this.file) this.anchor = undefined;
    this.file = file;
    this.index = index;
    this.#items = file?.items ?? [];
    this.draw();
  }

  /**
   * @param {ReviewFile | undefined} file nothing happens without one
   * @param {number} index
   */
  goTo(file, index) {
    file?.reveal(index);
    if (file) this.set(file, index);
  }

  /** Marks the rows. If the file's items have been replaced, it first finds its row among the new ones. */
  draw() {
    const items = this.file?.items ?? [];
    if (items !== this.#items) {
      const same = items.findIndex((item) => identity(item) === identity(this.row));
      this.index = same >= 0 ? same : Math.min(this.index, items.length - 1);
      this.anchor = undefined;
      this.#items = items;
    }
    for (const node of this.#body.querySelectorAll(".cursor, .selected")) node.classList.remove("cursor", "selected");
    this.file?.nodeAt(this.index)?.classList.add("cursor");
    const ends = [this.anchor ?? NaN, this.index];
    for (const node of /** @type {NodeListOf<HTMLElement>} */ (this.file?.block.node.querySelectorAll(".lines > div") ?? [])) {
      const index = Number(node.dataset.index);
      if (index >= Math.min(...ends) && index <= Math.max(...ends)) node.classList.add("selected");
    }
    this.#moved();
  }

  toggleSelecting() {
    this.anchor = this.anchor === undefined && this.index >= 0 ? this.index : undefined;
    this.draw();
  }

  /** Puts the cursor on the first row in sight, as after the user has scrolled away from it. */
  #comeIntoSight() {
    const top = this.#body.getBoundingClientRect().top;
    const file = this.files.find((each) => each.block.node.getBoundingClientRect().bottom > top + 40);
    const rows = /** @type {HTMLElement[]} */ ([...(file?.block.node.querySelectorAll(".lines > div") ?? [])]);
    const startsInSight = (file?.block.node.getBoundingClientRect().top ?? 0) >= top;
    const first = startsInSight ? undefined : rows.find((node) => node.getBoundingClientRect().top >= top + 40);
    this.set(file, Number(first?.dataset.index ?? -1));
  }

  /**
   * Moves to the next or the previous item that is wanted. Undefined stands for a file's header.
   * @param {1 | -1} step
   * @param {(row: Row | undefined, file: ReviewFile) => boolean} wanted
   * @param {(file: ReviewFile) => boolean} [mayHave] spares loading the files that cannot have such an item
   */
  async move(step, wanted, mayHave = () => true) {
    if (!this.inSight && this.anchor === undefined) {
      this.#comeIntoSight();
      if (this.file && wanted(this.row, this.file)) return;
    }
    if (!this.file) return;
    for (let at = this.files.indexOf(this.file); this.files[at]; at += step) {
      const file = this.files[at];
      if (file !== this.file && this.anchor !== undefined) return;
      if (!mayHave(file)) continue;
      await file.load();
      const start = file === this.file ? this.index + step : step > 0 ? -1 : file.items.length - 1;
      for (let index = start; index >= -1 && index < file.items.length; index += step) {
        if (wanted(file.items[index], file)) return this.goTo(file, index);
      }
    }
  }

  /** @param {1 | -1} step */
  moveByFile(step) {
    if (!this.inSight) this.#comeIntoSight();
    if (this.file) this.goTo(step < 0 && this.index >= 0 ? this.file : this.files[this.files.indexOf(this.file) + step], -1);
  }
}
