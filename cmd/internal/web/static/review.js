// The review of a turn, a card or the working tree: its files, its keys and its buttons.

/** @import { Owner } from "./reviewfile.js" */
/** @import { ListedFile, Review } from "./types.js" */
import { coalesced, get, on, RequestError } from "./api.js";
import { openCard } from "./card.js";
import { askToSend } from "./comments.js";
import { DecisionDelay, defaultDelayMs, doubleTapDelayMs } from "./delay.js";
import { counts } from "./diff.js";
import { button, el, fill, hasModifier, plural, toast } from "./dom.js";
import { Viewport } from "./lazy.js";
import { ReviewActions } from "./reviewactions.js";
import { ReviewCursor } from "./reviewcursor.js";
import { ReviewFile } from "./reviewfile.js";
import { store, stored } from "./stored.js";
import { heading, openView } from "./tabs.js";
import { askToRewind } from "./turns.js";

/** @type {Record<string, string>} The action of each key. They are the same as on the screen. */
const keys = {
  j: "down", ArrowDown: "down", k: "up", ArrowUp: "up", l: "nextHunk", ArrowRight: "nextHunk", h: "previousHunk", ArrowLeft: "previousHunk",
  "]": "nextFile", "[": "previousFile",
  "}": "nextComment", "{": "previousComment", F: "listFiles", "/": "search", Enter: "open", z: "unfold", Z: "unfoldFile", "%": "followMove",
  V: "select", m: "comment", M: "commentFile", D: "removeComment", Delete: "removeComment", S: "send", y: "toggleSeen",
  t: "takeBack", T: "takeBackHunk", s: "stage", u: "undo", w: "toggleWhitespace", Y: "toggleWhole", q: "close",
};

/** The actions that change something at the cursor, and so need the user to have seen it. */
const guarded = ["takeBack", "takeBackHunk", "stage", "toggleSeen"];

/** The actions that go on while their key is held. */
const repeating = ["down", "up", "nextHunk", "previousHunk", "nextFile", "previousFile", "nextComment", "previousComment"];
/** The actions that ask for text. Keys that are typed before their dialog opens are meant for it, and must not act on the review. */
const askingForText = ["comment", "commentFile", "listFiles", "search"];

export class ReviewView {
  /** @type {Review | undefined} */
  review;
  #target;
  #whole = false;
  #hideWhitespace = false;
  /** @type {Map<string, ReviewFile>} */
  #files = new Map();
  #top = el("div", "stack flush");
  #list = el("div", "review-files");
  #bar = el("footer", "review-bar");
  #drawnHead = "";
  #drawnBar = "";
  /** The file under the cursor and the version of its rows, when they were last drawn. */
  #underCursor = { path: "", version: "" };
  #delay;
  /** @type {Owner} */
  #owner;
  /** @type {Promise<unknown>} Actions run one after another, so that keys which are typed ahead keep their order. */
  #queue = Promise.resolve();
  #dialogIsDue = false;

  /** @param {{turn?: string, card?: string}} target the working tree, if it is empty */
  constructor(target) {
    this.#target = target;
    this.view = openView(target.turn ? `Turn ${target.turn}` : target.card ? `Review of card ${target.card}` : "Review");
    const { node, body, signal } = this.view;
    node.classList.add("reviewing");
    node.append(this.#bar);
    body.append(this.#top, this.#list);
    this.cursor = new ReviewCursor(body, () => this.#cursorMoved());
    this.actions = new ReviewActions(this);
    this.#delay = new DecisionDelay(node, signal, defaultDelayMs);
    const ends = new IntersectionObserver((entries) => entries.forEach((entry) => this.#reachedEnd(entry, ends)), { root: body });
    signal.addEventListener("abort", () => ends.disconnect());
    this.#owner = {
      viewport: new Viewport(body, signal),
      getRows: (query) => get("ide/review/rows", { ...Object.fromEntries(this.query), ...query }),
      drawn: (file) => file === this.cursor.file && this.cursor.draw(),
      watchEnd: (end) => ends.observe(end),
    };
    node.addEventListener("keydown", (event) => this.#onKey(event));
    this.#list.addEventListener("click", (event) => this.#onClick(event));
    on("cards", this.refresh, signal);
    on("files", () => this.review?.live && this.refresh(), signal);
    // This event comes before a reload too, and before a phone puts the page to sleep.
    document.addEventListener("visibilitychange", () => store("review", node.hidden ? "" : JSON.stringify(target)), { signal });
    signal.addEventListener("abort", () => store("review", ""));
  }

  /** The parameters that name this review in a request. */
  get query() {
    return new URLSearchParams({ ...this.#target, whole: String(this.#whole) });
  }

  refresh = coalesced(async () => {
    try {
      /** @type {{review: Review}} */
      const { review } = await get("ide/review", Object.fromEntries(this.query));
      this.review = review;
      this.#drawFiles(review);
      this.#drawHead(review);
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      this.#drawnHead = "";
      fill(this.#top, el("div", "notice failed", error.message));
    }
  });

  /** @param {Review} review */
  #drawFiles(review) {
    const comments = Map.groupBy(review.comments, (comment) => comment.path);
    const changed = new Set(review.files.map((file) => file.path));
    /** @type {ListedFile[]} */
    const onlyCommented = [...comments.keys()].filter((path) => !changed.has(path)).map((path) => ({ path, version: "", rows: 0 }));
    const earlier = this.#files;
    this.#files = new Map([...review.files, ...onlyCommented].map((listed) => [listed.path, earlier.get(listed.path) ?? new ReviewFile(this.#owner, listed)]));
    for (const listed of [...review.files, ...onlyCommented]) this.#files.get(listed.path)?.update(listed, comments.get(listed.path) ?? [], this.#hideWhitespace);
    for (const [path, file] of earlier) {
      if (this.#files.has(path)) continue;
      this.#owner.viewport.remove(file.block);
      file.block.node.remove();
    }
    // Only new files are inserted, so that the browser keeps the others where they are on the screen.
    let next = this.#list.firstChild;
    for (const { block } of this.#files.values()) {
      if (block.node === next) next = next.nextSibling;
      else this.#list.insertBefore(block.node, next);
    }
    this.cursor.files = [...this.#files.values()];
    if (this.cursor.file && !this.#files.has(this.cursor.file.listed.path)) this.cursor.set(undefined, -1);
    else this.cursor.draw();
  }

  /** @param {Review} review */
  #drawHead(review) {
    const { title, files, notes, about = [], unsent, requests, turn, card } = review;
    const sum = (/** @type {"added" | "removed"} */ name) => files.reduce((total, file) => total + (file[name] ?? 0), 0);
    const totals = { added: sum("added"), removed: sum("removed") };
    const progress = `${files.filter((file) => file.seen).length} of ${plural(files.length, "file")} seen`;
    const hasOnlyNew = this.#whole || files.some((file) => file.only_new);
    const state = JSON.stringify([title, totals, progress, notes, about, unsent, requests, turn, card, hasOnlyNew, this.#whole, this.#hideWhitespace]);
    if (state === this.#drawnHead) return;
    this.#drawnHead = state;
    const summary = [
      this.#button(progress, "listFiles", "quiet"),
      counts(totals),
      turn?.running && el("span", "tag running", "running"),
      turn?.rewound_by && el("span", "tag", "rewound"),
      card && el("span", `tag ${card.state}`, card.state),
      this.#button("Search", "search", "quiet"),
      this.#button(this.#hideWhitespace ? "Show spaces" : "Hide spaces", "toggleWhitespace", "quiet"),
      hasOnlyNew && this.#button(this.#whole ? "Only what is new" : "Whole change", "toggleWhole", "quiet"),
    ];
    const actions = [
      turn && !turn.rewound_by && button("Rewind", () => askToRewind(turn.id)),
      card && button(card.status === "pending" ? "Decide" : "Its card", () => openCard(card.id)),
      this.#button(unsent ? `Send (${review.unsent_count})` : "Send", "send", unsent || requests.length ? "primary" : ""),
    ];
    fill(this.view.head, heading(title, summary, actions));
    fill(this.#top, about.length > 0 && el("div", "about", about.join("\n")), notes.map((note) => el("div", "notice warning", note)), files.length === 0 && el("p", "empty", "Nothing has changed."));
  }

  /**
   * @param {string} label
   * @param {string} action
   */
  #button(label, action, className = "") {
    const node = button(label, (event) => this.#run(action, event), guarded.includes(action) ? `decision ${className}` : className);
    node.title = `Key: ${Object.keys(keys).find((key) => keys[key] === action)}`;
    return node;
  }

  #cursorMoved() {
    const { file } = this.cursor;
    const now = { path: file?.listed.path ?? "", version: file?.shownVersion ?? "" };
    const before = this.#underCursor;
    if (now.path === before.path && before.version && now.version !== before.version) this.#delay.restart(defaultDelayMs);
    this.#underCursor = now;
    this.#drawBar();
  }

  /** Draws the buttons for the cursor's place. They are at the bottom, where a thumb reaches them. */
  #drawBar() {
    const { file, row, anchor } = this.cursor;
    const part = this.actions.part();
    const verb = this.review?.can_leave_out ? (part?.out ? "Put back" : "Leave out") : this.review?.can_take_back && !part?.out && "Take back";
    const buttons = [
      file && [row?.comment ? "Edit" : "Comment", "comment"],
      row && !row.comment && [anchor === undefined ? "Select" : "Unselect", "select"],
      part && verb && [`${verb} ${part.name}`, "takeBack"],
      part && this.review?.can_stage && [`Stage ${this.actions.part(true)?.name}`, "stage"],
      this.actions.takeBacks.length > 0 && ["Undo", "undo"],
    ].filter((each) => Array.isArray(each));
    const state = JSON.stringify(buttons);
    if (state === this.#drawnBar) return;
    this.#drawnBar = state;
    const hint = !file && el("span", "dim grow", "Choose a line to comment on it or take it back.");
    fill(this.#bar, hint, buttons.map(([label, action]) => this.#button(label, action)));
  }

  /**
   * @param {IntersectionObserverEntry} entry of the node after a file's last row
   * @param {IntersectionObserver} observer
   */
  #reachedEnd({ target, isIntersecting }, observer) {
    const file = this.#fileOf(target);
    if (file && isIntersecting) file.readVersion = file.shownVersion;
    if (isIntersecting || !target.isConnected) observer.unobserve(target);
  }

  /** @param {Element} node */
  #fileOf(node) {
    return this.#files.get(/** @type {HTMLElement | null} */ (node.closest(".review-file"))?.dataset.path ?? "");
  }

  #send() {
    const wasRead = (/** @type {ReviewFile} */ file) => file.listed.version === (file.commented ? file.shownVersion : file.readVersion);
    const read = this.cursor.files.filter((file) => file.listed.version && !file.listed.seen && wasRead(file));
    if (this.review) askToSend(this.review, String(this.query), read.map(({ listed: { path, version } }) => ({ path, version })));
  }

  /** @type {Record<string, () => unknown>} */
  #handlers = {
    down: () => this.cursor.move(1, () => true),
    up: () => this.cursor.move(-1, () => true),
    nextHunk: () => this.cursor.move(1, (row) => row?.kind === "heading"),
    previousHunk: () => this.cursor.move(-1, (row) => row?.kind === "heading"),
    nextComment: () => this.cursor.move(1, (row) => !!row?.comment, (file) => file.commented),
    previousComment: () => this.cursor.move(-1, (row) => !!row?.comment, (file) => file.commented),
    nextFile: () => this.cursor.moveByFile(1),
    previousFile: () => this.cursor.moveByFile(-1),
    listFiles: () => this.actions.listFiles(),
    search: () => this.actions.search(),
    open: () => this.actions.open(),
    unfold: () => this.actions.unfold(),
    unfoldFile: () => this.cursor.file?.toggleWholeFile(),
    followMove: () => this.actions.followMove(),
    select: () => this.cursor.toggleSelecting(),
    comment: () => this.actions.comment(),
    commentFile: () => this.actions.comment(true),
    removeComment: () => this.actions.removeComment(),
    send: () => this.#send(),
    toggleSeen: () => this.actions.toggleSeen(),
    takeBack: () => this.actions.takeBack(this.actions.part()),
    takeBackHunk: () => this.actions.takeBack(this.actions.part(true)),
    stage: () => this.actions.stage(),
    undo: () => this.actions.undoTakeBack(),
    toggleWhitespace: () => {
      this.#hideWhitespace = !this.#hideWhitespace;
      return this.refresh();
    },
    toggleWhole: () => {
      this.#whole = !this.#whole;
      return this.refresh();
    },
    close: () => this.view.close(),
  };

  /**
   * @param {string} action
   * @param {UIEvent} event
   */
  #run(action, event) {
    if (event instanceof MouseEvent && event.detail > 0) this.view.body.focus({ preventScroll: true });
    if (this.#dialogIsDue || (action === "undo" && event.detail > 1)) return;
    this.#dialogIsDue = askingForText.includes(action);
    const done = this.#queue.then(async () => {
      if (askingForText.includes(action)) this.#dialogIsDue = false;
      if (guarded.includes(action) && !this.#mayAct(event)) return;
      await this.#handlers[action]();
      // Another line may now be under the finger.
      if (action === "takeBack" && event.detail > 0 && !this.review?.can_leave_out) this.#delay.restart(doubleTapDelayMs);
    });
    this.#queue = done.catch(() => {});
    return done.then(); // the page shows the error of a promise that nothing catches
  }

  /**
   * Reports whether the user can have seen what the cursor is on. If it is out of sight, it scrolls there.
   * @param {UIEvent} event
   */
  #mayAct(event) {
    const { file, index, inSight } = this.cursor;
    if (!file) toast("Choose a line or a file first.");
    else if (!inSight) this.cursor.goTo(file, index);
    return inSight && this.#delay.allows(event);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const action = keys[event.key];
    const pressesButton = event.key === "Enter" && event.target instanceof HTMLButtonElement;
    if (!action || hasModifier(event) || pressesButton) return;
    event.preventDefault();
    if (!event.repeat || repeating.includes(action)) this.#run(action, event);
  }

  /** @param {MouseEvent} event */
  #onClick(event) {
    const target = /** @type {HTMLElement} */ (event.target);
    const [file, item] = [this.#fileOf(target), /** @type {HTMLElement | null} */ (target.closest("[data-index]"))];
    if (!file || !item) return;
    if (event.shiftKey && file === this.cursor.file && this.cursor.index >= 0) this.cursor.anchor ??= this.cursor.index;
    this.cursor.set(file, Number(item.dataset.index));
    const action = target.closest("button")?.dataset.action;
    if (action) this.#run(action, event);
  }
}

/** @param {{turn?: string, card?: string}} target the working tree, if it is empty */
export const openReview = (target) => new ReviewView(target).refresh();

/** Opens the review that was in front when the page was last left. */
export const restoreReview = () => stored("review") && openReview(JSON.parse(stored("review")));
