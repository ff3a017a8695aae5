// Whether a click or a key can have been meant for what is on show.

/** How many milliseconds something must have been in sight before it can be decided. */
export const glance = 300;
/** The same, where it has taken the place of a button that was just tapped. A second tap comes sooner than this. */
export const secondTap = 1500;

/** Follows how long a node has been in sight, and gives it the class "armed" once that is long enough. */
export class Sight {
  #node;
  #wait;
  #readyAt = Infinity;
  #inView = false;
  #timer = 0;

  /**
   * @param {HTMLElement} node
   * @param {AbortSignal} signal ends the following
   * @param {number} wait milliseconds for the first time that the node is seen
   */
  constructor(node, signal, wait) {
    this.#node = node;
    this.#wait = wait;
    const observer = new IntersectionObserver((entries) => {
      this.#inView = entries.at(-1)?.isIntersecting ?? false;
      this.restart(this.#wait);
      if (this.#inView) this.#wait = glance;
    });
    observer.observe(node);
    signal.addEventListener("abort", () => observer.disconnect());
    document.addEventListener("visibilitychange", () => this.restart(glance), { signal });
    addEventListener("focus", () => this.restart(glance), { signal });
  }

  /**
   * Says that the node shows something new. A longer wait that is under way goes on.
   * @param {number} wait milliseconds
   */
  restart(wait) {
    const now = performance.now();
    const earlier = this.#readyAt < Infinity ? this.#readyAt : 0;
    this.#readyAt = this.#inView && !document.hidden ? Math.max(now + wait, earlier) : Infinity;
    this.#node.classList.remove("armed");
    clearTimeout(this.#timer);
    if (this.#readyAt < Infinity) this.#timer = window.setTimeout(() => this.#node.classList.add("armed"), this.#readyAt - now + 5);
  }

  /**
   * The event's own time counts, since input can queue up behind a slow drawing.
   * @param {UIEvent} event
   */
  meant(event) {
    return event.timeStamp >= this.#readyAt && event.detail < 2 && !("repeat" in event && event.repeat);
  }
}
