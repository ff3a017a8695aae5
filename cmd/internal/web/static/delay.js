// Whether a click or a key can have been meant for what is on show.

/** How many milliseconds something must have been in sight before it can be decided. */
export const defaultDelayMs = 300;
/** The same, where it has taken the place of a button that was just tapped. A second tap comes sooner than this. */
export const doubleTapDelayMs = 1500;

/** Follows how long a node has been in sight, and gives it the class "decidable" once that is long enough. */
export class DecisionDelay {
  #node;
  #delayMs;
  #readyAt = Infinity;
  #inView = false;
  #timer = 0;

  /**
   * @param {HTMLElement} node
   * @param {AbortSignal} signal ends the following
   * @param {number} delayMs milliseconds for the first time that the node is seen
   */
  constructor(node, signal, delayMs) {
    this.#node = node;
    this.#delayMs = delayMs;
    const observer = new IntersectionObserver((entries) => {
      this.#inView = entries.at(-1)?.isIntersecting ?? false;
      this.restart(this.#delayMs);
      if (this.#inView) this.#delayMs = defaultDelayMs;
    });
    observer.observe(node);
    signal.addEventListener("abort", () => observer.disconnect());
    document.addEventListener("visibilitychange", () => this.restart(defaultDelayMs), { signal });
    addEventListener("focus", () => this.restart(defaultDelayMs), { signal });
  }

  /**
   * Says that the node shows something new. A longer wait that is under way goes on.
   * @param {number} delayMs milliseconds
   */
  restart(delayMs) {
    const now = performance.now();
    const earlier = this.#readyAt < Infinity ? this.#readyAt : 0;
    this.#readyAt = this.#inView && !document.hidden ? Math.max(now + delayMs, earlier) : Infinity;
    this.#node.classList.remove("decidable");
    clearTimeout(this.#timer);
    if (this.#readyAt < Infinity) this.#timer = window.setTimeout(() => this.#node.classList.add("decidable"), this.#readyAt - now + 5);
  }

  /**
   * The event's own time counts, since input can queue up behind a slow drawing.
   * @param {UIEvent} event
   */
  allows(event) {
    return event.timeStamp >= this.#readyAt && event.detail < 2 && !("repeat" in event && event.repeat);
  }
}
