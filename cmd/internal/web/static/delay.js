// Ignores a click or key that comes too soon after its target appeared for the user to have read it.

/** How many milliseconds something must be visible before it can be decided. */
export const defaultDelayMs = 300;
/** The delay for a button that replaces one that was just tapped. It is longer than any double tap. */
export const doubleTapDelayMs = 1500;

/** Tracks how long a node has been visible, and adds the class "decidable" once the delay has passed. */
export class DecisionDelay {
  #node;
  #delayMs;
  #readyAt = Infinity;
  #inView = false;
  #timer = 0;

  /**
   * @param {HTMLElement} node
   * @param {AbortSignal} signal stops the tracking when it is aborted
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
   * Starts the delay again, because the node's content has changed. If a longer delay is
   * already running, it continues.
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
   * Reports whether an event may decide something. It uses the event's timestamp, since input
   * can be queued during a slow redraw.
   * @param {UIEvent} event
   */
  allows(event) {
    return event.timeStamp >= this.#readyAt && event.detail < 2 && !("repeat" in event && event.repeat);
  }
}
