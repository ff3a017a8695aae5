// One card in full, and the decision on it.
/** @import { Card, Detail, Diff, Doc, Result, Section } from "./types.js" */
import { coalesced, get, on, post, RequestError, send, startCommand, toastResult } from "./api.js";
import { editProposal } from "./cardedit.js";
import { DecisionDelay, defaultDelayMs, doubleTapDelayMs } from "./delay.js";
import { confirmDialog, promptDialog } from "./dialogs.js";
import { counts, drawDiffs } from "./diff.js";
import { button, el, fill, hasModifier, toast } from "./dom.js";
import { jobPollMs, showOutput } from "./output.js";
import { openReview } from "./review.js";
import { heading, openView } from "./tabs.js";
import { oneLine } from "./visible.js";

/** @type {Card[]} */
let openCards = [];
on("cards", ({ cards }) => {
  openCards = cards;
});

/** @param {Card} card */
export const badge = (card) => el("span", `tag ${card.state}`, card.state);

/**
 * Takes a card back. It asks first if the card is not the one on the screen, or if another program may have made some of its changes.
 * @param {string} [id] the newest card that is not undone, if left out
 */
export async function undo(id) {
  /** @type {Result & {summary: string}} */
  const target = await get(id ? `ide/cards/${id}/undo` : "ide/cards/undo");
  if (!id || target.output) {
    const body = [el("p", {}, oneLine(target.summary)), target.output && el("p", {}, target.output)];
    if (!(await confirmDialog(`Undo card ${target.card}?`, target.output ? "Undo them" : "Undo", body))) return;
  }
  toastResult(await post(`ide/cards/${target.card}/undo`));
}

/**
 * Returns a file's change as accepting would write it.
 * @param {Diff} diff
 * @returns {Diff}
 */
function asChosen(diff) {
  const partial = Object.keys(diff.dropped_lines ?? {}).map((number) => `Some lines of hunk ${number} are left out.`);
  if (!diff.edit) return { ...diff, notes: [...(diff.notes ?? []), ...partial] };
  const dropped = diff.dropped?.map((number) => `Hunk ${number} is left out.`) ?? [];
  return { ...diff.edit, edit: diff.edit, editable: true, notes: [...(diff.notes ?? []), ...dropped] };
}

/** @param {Detail} card */
const fingerprint = (card) => {
  // A running command's output is updated in place, and must not make the whole card be drawn again.
  const sections = card.view.sections.map((section) => (section.kind === "result" ? section.kind : section));
  return JSON.stringify({ ...card, result: null, view: { ...card.view, sections, output: null, asking: null } });
};

/**
 * @param {Detail} card
 * @param {string} action
 */
const can = (card, action) => card.view.actions.includes(action);

/** @param {Detail} card */
const takesNothing = (card) => can(card, "choose") && !card.taken;

/** @param {Detail} card */
const isReviewable = (card) => card.diffs.length + card.effects.length > 0 || card.plan === "review";

/** @param {Detail} card */
const hasUnusedWork = (card) => card.plan === "changes" && (["rejected", "withdrawn"].includes(card.status) || !!card.result?.taken);

class CardView {
  /** @type {Detail | undefined} */
  #card;
  #always = el("input", { type: "checkbox" });
  #unconfined = el("input", { type: "checkbox" });
  #output = el("pre", { className: "output", tabIndex: 0 });
  #forecast = el("div", "forecast");
  /** @type {Map<number, HTMLInputElement>} The tick box of each hunk. */
  #boxes = new Map();
  #drawnFingerprint = "";
  #busy = false;
  #pollTimer = 0;
  /**
   * Requests about this card are sent one at a time, so that each uses the revision that the previous one returned.
   * @type {Promise<unknown>}
   */
  #requestQueue = Promise.resolve();
  /**
   * Counts how often the stored card was found to differ from what the page showed. A decision
   * begun before such a change is dropped.
   */
  #staleCount = 0;
  #initialDelayMs;
  /** @type {DecisionDelay | undefined} */
  #delay;
  /** After a decision, the next card opens by itself only if it was already waiting when this one was opened. */
  #openAtStart = new Set(openCards.map((card) => card.id));

  /**
   * @param {string} id
   * @param {number} delayMs how many milliseconds it must be visible before it can be decided
   */
  constructor(id, delayMs) {
    this.id = id;
    this.#initialDelayMs = delayMs;
    this.view = openView(`Card ${id}`);
    const { node, signal } = this.view;
    node.addEventListener("keydown", (event) => this.#onKey(event));
    const unchanged = (/** @type {Card} */ card) => card.id === id && card.status === "pending" && card.revision === this.#card?.revision;
    on("cards", ({ cards }) => {
      if (!this.#pending || !cards.some(unchanged)) this.refresh();
    }, signal);
    on("files", ({ all, paths }) => {
      const touched = all || this.#card?.diffs.some((diff) => paths.includes(diff.path));
      if (this.#pending && touched) this.refresh();
    }, signal);
  }

  get #pending() {
    return this.#card?.status === "pending";
  }

  /**
   * @template T
   * @param {() => Promise<T>} step
   */
  #enqueue(step) {
    const done = this.#requestQueue.then(step);
    this.#requestQueue = done.catch(() => {});
    return done;
  }

  refresh = coalesced(() =>
    this.#enqueue(async () => {
      /** @type {{detail: Detail}} */
      const { detail } = await get(`ide/cards/${this.id}`);
      if (this.#card && detail.status === "pending" && detail.revision !== this.#card.revision) {
        this.#markStale();
        toast(detail.sandbox ? `Card ${this.id} has changed.` : `Card ${this.id} was changed in another window.`);
      }
      this.#card = detail;
      if (fingerprint(detail) !== this.#drawnFingerprint) this.#draw(detail);
      showOutput(this.#output, detail.view.output);
      clearTimeout(this.#pollTimer);
      if (detail.view.job && !this.view.signal.aborted) this.#pollTimer = window.setTimeout(this.refresh, jobPollMs);
      this.#delay ??= new DecisionDelay(this.view.node, this.view.signal, this.#initialDelayMs);
    }),
  );

  #markStale() {
    this.#staleCount++;
    this.#delay?.restart(defaultDelayMs);
  }

  /** @param {Detail} card */
  #draw(card) {
    const focused = this.view.node.contains(document.activeElement);
    this.#boxes.clear();
    this.#drawHead(card);
    // Warnings and the options of a decision come first, where a long preview cannot push them out of sight.
    const warnings = card.view.sections.filter((section) => section.kind === "warning");
    const others = card.view.sections.filter((section) => section.kind !== "warning");
    fill(
      this.view.body,
      warnings.map((section) => this.#drawSection(card, section)),
      this.#forecast,
      can(card, "always") && el("label", "option", this.#always, `Always allow: ${card.view.rules}`),
      can(card, "unconfine") && el("label", "option", this.#unconfined, "Lift the confinement for this card"),
      others.map((section) => [section.title && el("h3", {}, section.title), this.#drawSection(card, section)]),
    );
    if (focused) this.view.body.focus({ preventScroll: true });
  }

  /**
   * @param {Detail} card
   * @param {Section} section
   */
  #drawSection(card, { kind, text }) {
    switch (kind) {
      case "command":
        return el("pre", "command", el("span", "prompt", "$ "), text);
      case "request":
        return el("pre", "command", text);
      case "about":
        return el("div", "about", text);
      case "warning":
        return el("div", "notice warning", text);
      case "note":
        return el("div", "notice", text);
      case "result":
        return this.#output;
      case "diffs":
        return drawDiffs(card.diffs.map(asChosen), can(card, "choose") ? { file: (diff) => this.#fileControl(diff), hunk: (diff, number) => this.#hunkControl(diff, number) } : {});
      case "unapplied":
        return drawDiffs(card.unapplied ?? []);
      case "effects":
        return drawDiffs(card.effects);
      default:
        return el("pre", {}, text);
    }
  }

  /**
   * Draws the parts that change when a hunk is ticked: the heading, the buttons and the forecast.
   * @param {Detail} card
   */
  #drawHead(card) {
    this.#drawnFingerprint = fingerprint(card);
    /** @type {(label: string, key: string, action: (event: MouseEvent) => unknown, className: string) => HTMLElement} */
    const decision = (label, key, action, className) =>
      button([label, el("kbd", {}, key)], (event) => this.#delay?.allows(event) && action(event), `decision ${className}`);
    const about = [badge(card), el("span", {}, oneLine(`${card.tool} from ${card.source}`)), counts(card), card.reshaped?.map((text) => el("span", "tag pending", oneLine(text)))];
    const accept = decision(card.view.accept_label, "a", (event) => this.#accept(event.detail > 0), "accept");
    accept.toggleAttribute("disabled", takesNothing(card));
    const actions = can(card, "accept")
      ? [decision("Reject", "r", () => this.#reject(), "reject"), accept]
      : [
          can(card, "cancel") && button("Stop", () => post(`ide/cards/${this.id}/cancel`), "danger"),
          can(card, "undo") && decision("Undo", "u", () => undo(this.id), ""),
          // This disabled button takes the place of Accept, so that a second tap there does nothing.
          el("button", { type: "button", className: "outcome", disabled: true }, card.state),
        ];
    const again = hasUnusedWork(card) && button("Propose again", (event) => event.detail < 2 && this.#proposeAgain(), "quiet");
    const review = isReviewable(card) && button(["Review", el("kbd", {}, "v")], () => this.#review(), "quiet");
    fill(this.view.head, heading(card.view.heading, [about, review, again], actions));
    fill(this.#forecast, card.view.findings.map(({ blocks, text }) => el("div", blocks ? "notice failed" : "notice warning", text)));
  }

  /** @param {Diff} diff */
  #fileControl(diff) {
    if (!diff.editable) return null;
    const edit = button(diff.edit ? "Edit again" : "Edit", () => this.#edit(diff), "quiet edit");
    return [diff.edit && button("Drop your edit", () => this.#dropEdit(diff), "quiet"), edit];
  }

  /**
   * @param {Diff} diff
   * @param {number} number
   */
  #hunkControl(diff, number) {
    const box = el("input", { type: "checkbox", checked: !diff.dropped?.includes(number) });
    box.onchange = async () => {
      const ticked = box.checked;
      const hunk = { file: diff.path, hunk: number - diff.first_hunk + 1 };
      await this.#choose(() => (ticked ? { take: [hunk] } : { drop: [hunk] }), (card) => {
        this.#drawHead(card);
        const shown = this.#boxes.get(number);
        // The hunks were drawn again while the request was in progress.
        if (shown && shown !== box) shown.checked = ticked;
      });
    };
    this.#boxes.set(number, box);
    return el("label", "grow", box, `Hunk ${number}`);
  }

  /**
   * Stores a choice with the card. If that fails, the card is drawn as it is stored.
   * @param {(card: Detail) => object} choice
   * @param {(card: Detail) => void} draw
   */
  async #choose(choice, draw) {
    await this.#enqueue(async () => {
      const card = /** @type {Detail} */ (this.#card);
      try {
        /** @type {{detail: Detail}} */
        const { detail } = await send("POST", `ide/cards/${this.id}/choose`, { revision: card.revision, ...choice(card) });
        this.#card = detail;
        draw(detail);
      } catch (error) {
        this.#markStale();
        this.#draw(card);
        this.refresh();
        throw error;
      }
    });
  }

  /** @param {Diff} diff */
  async #dropEdit(diff) {
    if (!(await confirmDialog(`Drop your edit of ${oneLine(diff.path)}?`, "Drop it"))) return;
    await this.#choose(() => ({ revert: [diff.path] }), (card) => this.#draw(card));
  }

  /** @param {Diff} diff */
  async #edit(diff) {
    /** @type {Doc} */
    const doc = await this.#enqueue(() => get(`ide/cards/${this.id}/proposed`, { path: diff.path }));
    let revision = this.#card?.revision;
    await editProposal(this.id, diff, doc, async (text) => {
      try {
        await this.#choose(() => ({ revision, edits: { [diff.path]: text } }), (card) => this.#draw(card));
      } catch (error) {
        await this.refresh().catch(() => {});
        revision = this.#card?.revision;
        throw error;
      }
    });
  }

  async #proposeAgain() {
    const { card } = await post(`ide/cards/${this.id}/repropose`);
    if (card) await openCard(card);
  }

  #review() {
    if (this.#card && isReviewable(this.#card)) openReview(this.#card.plan === "review" ? {} : { card: this.id });
  }

  /** @param {boolean} tapped with a finger or the mouse */
  async #accept(tapped) {
    const options = { always: this.#always.checked, unconfined: this.#unconfined.checked };
    const result = await this.#decide("accept?wait=0", options, this.#staleCount).catch((error) => {
      // The card of a command that has failed shows why.
      if (!(error instanceof RequestError && error.result.exit_code !== undefined)) throw error;
    });
    // A command's card stays, to show its output.
    if (result && !this.#card?.runs) await this.#moveOn(result, tapped ? doubleTapDelayMs : defaultDelayMs);
  }

  async #reject() {
    let staleCount = this.#staleCount;
    /** @type {Result | null | undefined} */
    let result;
    await promptDialog(`Reject card ${this.id}`, "Reject", { placeholder: "A note for the agent, if you like" }, async (reason) => {
      try {
        result = await this.#decide("reject", { reason }, staleCount);
      } finally {
        staleCount = this.#staleCount; // the user has been told of the change, and may reject all the same
      }
    });
    if (result) await this.#moveOn(result, defaultDelayMs);
  }

  /**
   * Sends a decision. It returns null if nothing was decided.
   * @param {string} verb
   * @param {object} body
   * @param {number} staleCount the value of #staleCount when the user decided
   */
  async #decide(verb, body, staleCount) {
    if (this.#busy) return null;
    this.#busy = true;
    try {
      const revision = await this.#enqueue(async () => this.#card?.revision);
      if (staleCount !== this.#staleCount) throw new RequestError({ status: "error", error: `Card ${this.id} has changed since it was shown, so nothing was done. Look at it again.` }, 200);
      return await startCommand(`ide/cards/${this.id}/${verb}`, { ...body, revision });
    } finally {
      this.#busy = false;
      if (!this.view.signal.aborted) await this.refresh();
    }
  }

  /**
   * Reports a decision, and opens the next card that was waiting.
   * @param {Result} result
   * @param {number} delayMs the delay for that card
   */
  async #moveOn(result, delayMs) {
    toastResult(result);
    const next = openCards.find((card) => card.status === "pending" && card.id !== this.id && this.#openAtStart.has(card.id));
    if (next && this.view.node.contains(document.activeElement)) await new CardView(next.id, delayMs).refresh();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (hasModifier(event)) return;
    const boxes = /** @type {HTMLInputElement[]} */ ([...this.view.body.querySelectorAll(".hunk input:enabled")]);
    const at = boxes.findIndex((box) => box === event.target);
    const move = (/** @type {number} */ to) => {
      boxes[to]?.focus({ preventScroll: true });
      boxes[to]?.closest(".hunk")?.scrollIntoView({ block: "nearest" });
    };
    const editable = () => /** @type {HTMLElement | null} */ ((boxes[at]?.closest(".diff") ?? this.view.body).querySelector(".edit"));
    const allowed = this.#delay?.allows(event);
    if (event.key === "j") move(at + 1);
    else if (event.key === "k") move(at - 1);
    else if (event.key === "a" && allowed && this.#pending && this.#card && !takesNothing(this.#card)) this.#accept(false);
    else if (event.key === "v") this.#review();
    else if (event.key === "r" && allowed && this.#pending) this.#reject();
    else if (event.key === "e" && allowed) editable()?.click();
    else if (event.key === "u" && allowed) undo(this.#pending ? undefined : this.id);
    else return;
    event.preventDefault();
  }
}

/** @param {string} id */
export const openCard = (id) => new CardView(id, defaultDelayMs).refresh();
