// One card in full, and the decision on it.
/** @import { Card, Detail, Diff, Doc } from "./types.js" */
import { coalesced, get, on, post, Refusal, report } from "./api.js";
import { counts, drawDiffs } from "./diff.js";
import { asked, button, confirmed, el, fill, following, modified } from "./dom.js";
import { Editor } from "./editor.js";
import { heading, review } from "./stage.js";
import { oneLine } from "./visible.js";

/** How many milliseconds a card must have been in sight before it can be decided. */
const sight = 300;

/** @type {Card[]} */
let open = [];
on("cards", ({ cards }) => (open = cards));

/** @param {Card} card */
export const badge = (card) => el("span", `tag ${card.undone_by ? "undone" : card.status}`, card.undone_by ? "undone" : card.status);

/** @param {Detail} card */
export const outputOf = (card) => [card.result?.output, card.result?.error].filter(Boolean).join("\n").replaceAll("\r\n", "\n");

/** @param {string} [id] the newest card that still stands, if left out */
export const undo = async (id) => report(await post(id ? `ide/cards/${id}/undo` : "ide/cards/undo"));

/**
 * Returns a test of whether an event can have been meant for what node shows.
 * @param {HTMLElement} node
 * @param {AbortSignal} signal
 */
function guard(node, signal) {
  let [since, inView, timer] = [Infinity, false, 0];
  const restart = () => {
    since = inView && !document.hidden ? performance.now() : Infinity;
    node.classList.remove("armed");
    clearTimeout(timer);
    if (since < Infinity) timer = window.setTimeout(() => node.classList.add("armed"), sight + 5);
  };
  const observer = new IntersectionObserver((entries) => {
    inView = entries.at(-1)?.isIntersecting ?? false;
    restart();
  });
  observer.observe(node);
  signal.addEventListener("abort", () => observer.disconnect());
  document.addEventListener("visibilitychange", restart, { signal });
  addEventListener("focus", restart, { signal });
  // The event's own time counts, since input can queue up behind a slow drawing.
  return (/** @type {UIEvent} */ event) => event.timeStamp - since >= sight && event.detail < 2 && !("repeat" in event && event.repeat);
}

class CardView {
  /** @type {Detail | undefined} */
  #card;
  /** @type {Set<number>} */
  #dropped = new Set();
  /** @type {Map<string, string>} */
  #edits = new Map();
  #always = el("input", { type: "checkbox" });
  #unconfined = el("input", { type: "checkbox" });
  #output = el("pre", { className: "output", tabIndex: 0 });
  #drawn = "";
  #busy = false;
  /** @type {((event: UIEvent) => boolean) | undefined} */
  #meant;
  /** Only a card that was waiting already may follow this one unasked. */
  #known = new Set(open.map((card) => card.id));

  /** @param {string} id */
  constructor(id) {
    this.id = id;
    this.view = review(`Card ${id}`);
    const { node, signal } = this.view;
    node.addEventListener("keydown", (event) => this.#key(event));
    on("cards", ({ cards }) => (this.#pending && cards.some((card) => card.id === id && card.status === "pending")) || this.refresh(), signal);
    on("files", ({ all, paths }) => this.#pending && (all || this.#card?.diffs.some((diff) => paths.includes(diff.path))) && this.refresh(), signal);
  }

  get #pending() {
    return this.#card?.status === "pending";
  }

  refresh = coalesced(async () => {
    /** @type {{detail: Detail}} */
    const { detail } = await get(`ide/cards/${this.id}`);
    const drawn = JSON.stringify({ ...detail, result: !!detail.result });
    this.#card = detail;
    if (drawn !== this.#drawn) this.#draw(detail);
    this.#drawn = drawn;
    following(this.#output, () => fill(this.#output, outputOf(detail)));
    this.#meant ??= guard(this.view.node, this.view.signal);
  });

  /** @param {Detail} card */
  #draw(card) {
    const task = card.command ?? card.errand;
    const { merged = [], conflicts = [], problems = [] } = card.forecast;
    const choosing = this.#pending && !card.runs;
    const focused = this.view.node.contains(document.activeElement);
    const option = (/** @type {HTMLInputElement} */ box, /** @type {string} */ text) => this.#pending && el("label", "option", box, text);
    this.#drawHead(card);
    fill(
      this.view.body,
      task?.text && el("pre", "command", card.command && el("span", "prompt", "$ "), task.text),
      card.warnings?.filter(Boolean).map((text) => el("div", "notice warning", text)),
      conflicts.map((text) => el("div", "notice failed", text)),
      problems.map((text) => el("div", "notice warning", text)),
      merged.map((path) => el("div", "notice", `${path} changed while this card waited. Accepting merges the two.`)),
      card.pruned && el("div", "notice", "The card's files were pruned to save room."),
      card.about && el("div", "about", card.about.join("\n")),
      task?.preview && el("pre", {}, task.preview),
      card.rules && option(this.#always, `Always allow: ${card.rules.map((words) => words.join(" ")).join(", ")}`),
      card.command && option(this.#unconfined, "Lift the confinement for this card"),
      card.result && this.#output,
      drawDiffs(card.diffs, choosing ? { file: (diff) => this.#fileControl(diff), hunk: (diff, number) => this.#hunkControl(diff, number) } : {}),
      card.effects.length > 0 && [card.runs && el("h3", {}, "Changed while this ran"), drawDiffs(card.effects)],
    );
    if (focused) this.view.body.focus({ preventScroll: true });
  }

  /** @param {Detail} card */
  #drawHead(card) {
    /** @type {(label: string, key: string, action: () => unknown, className: string) => HTMLElement} */
    const decision = (label, key, action, className) =>
      button([label, el("kbd", {}, key)], (event) => this.#meant?.(event) && action(), `decision ${className}`);
    const all = card.hunks ?? 0;
    const accept = card.runs ? "Run" : this.#dropped.size ? `Accept ${all - this.#dropped.size} of ${all}` : "Accept";
    const about = [badge(card), el("span", {}, oneLine(`${card.tool} from ${card.source}`)), counts(card)];
    const actions = [
      this.#pending && [decision("Reject", "r", () => this.#reject(), "reject"), decision(accept, "a", () => this.#accept(), "accept")],
      card.status === "running" && button("Stop", () => post(`ide/cards/${this.id}/cancel`), "danger"),
      !!card.changed && !card.undone_by && !this.#pending && decision("Undo", "u", () => undo(this.id), ""),
    ];
    fill(this.view.head, heading(card.tool === "shell_exec" ? "Run a command" : card.summary, about, actions));
  }

  /** @param {Diff} diff */
  #fileControl(diff) {
    if (!diff.editable) return null;
    const edit = button(this.#edits.has(diff.path) ? "Edit again" : "Edit", () => this.#edit(diff), "quiet edit");
    return [this.#edits.has(diff.path) && el("span", "tag pending", "your edit replaces these hunks"), edit];
  }

  /**
   * @param {Diff} diff
   * @param {number} number
   */
  #hunkControl(diff, number) {
    const box = el("input", { type: "checkbox", checked: !this.#dropped.has(number), disabled: this.#edits.has(diff.path) });
    box.onchange = () => {
      this.#dropped[box.checked ? "delete" : "add"](number);
      if (this.#card) this.#drawHead(this.#card);
    };
    return el("label", "grow", box, `Hunk ${number}`);
  }

  /** @param {Diff} diff */
  async #edit(diff) {
    /** @type {Doc} */
    const doc = await get(`ide/cards/${this.id}/proposed`, { path: diff.path });
    const frame = el("div", "editor");
    const answer = confirmed(`Edit the proposed ${oneLine(diff.path)}`, "Use this text", frame);
    const editor = new Editor(frame, { ...doc, content: this.#edits.get(diff.path) ?? doc.content }, () => {});
    frame.closest("dialog")?.addEventListener("cancel", (event) => editor.dirty && event.preventDefault());
    editor.focus();
    const [first] = diff.changes;
    if (first) editor.goTo(first.new_start + first.lines.findIndex((line) => line[0] !== " "));
    if (!(await answer) || !editor.dirty || !this.#card) return;
    this.#edits.set(diff.path, editor.text);
    for (const hunk of diff.changes) this.#dropped.delete(hunk.number);
    this.#draw(this.#card);
  }

  #accept() {
    const all = Array.from({ length: this.#card?.hunks ?? 0 }, (_, i) => i + 1);
    return this.#decide("accept?wait=0", {
      hunks: this.#dropped.size ? all.filter((number) => !this.#dropped.has(number)) : undefined,
      edits: Object.fromEntries(this.#edits),
      always: this.#always.checked,
      unconfined: this.#unconfined.checked,
    });
  }

  async #reject() {
    const reason = await asked(`Reject card ${this.id}`, "Reject", { placeholder: "A note for the agent, if you like" });
    if (reason !== null) await this.#decide("reject", { reason });
  }

  /**
   * @param {string} verb
   * @param {object} body
   */
  async #decide(verb, body) {
    if (this.#busy) return;
    this.#busy = true;
    try {
      const result = await post(`ide/cards/${this.id}/${verb}`, body);
      // A command's card stays, to show its output.
      if (this.#card?.runs && verb !== "reject") return;
      report(result);
      const next = open.find((card) => card.status === "pending" && card.id !== this.id && this.#known.has(card.id));
      if (next && this.view.node.contains(document.activeElement)) await openCard(next.id);
    } catch (error) {
      if (!(error instanceof Refusal && error.result.exit_code !== undefined)) throw error;
    } finally {
      this.#busy = false;
      if (!this.view.signal.aborted) await this.refresh();
    }
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (modified(event)) return;
    const boxes = /** @type {HTMLInputElement[]} */ ([...this.view.body.querySelectorAll(".hunk input:enabled")]);
    const at = boxes.findIndex((box) => box === event.target);
    const move = (/** @type {number} */ to) => {
      boxes[to]?.focus({ preventScroll: true });
      boxes[to]?.closest(".hunk")?.scrollIntoView({ block: "nearest" });
    };
    const editable = () => /** @type {HTMLElement | null} */ ((boxes[at]?.closest(".diff") ?? this.view.body).querySelector(".edit"));
    const meant = this.#meant?.(event);
    if (event.key === "j") move(at + 1);
    else if (event.key === "k") move(at - 1);
    else if (event.key === "a" && meant && this.#pending) this.#accept();
    else if (event.key === "r" && meant && this.#pending) this.#reject();
    else if (event.key === "e" && meant) editable()?.click();
    else if (event.key === "u" && meant) undo(this.#pending ? undefined : this.id);
    else return;
    event.preventDefault();
  }
}

/** @param {string} id */
export const openCard = (id) => new CardView(id).refresh();
