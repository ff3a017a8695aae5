// Blocks of a long page that have content only while they are in or near sight.

/** @import { Child } from "./dom.js" */
import { el, fill } from "./dom.js";

/** Draws the blocks that come near the visible part of a scrolling node, and empties those that leave it. */
export class Viewport {
  /** @type {WeakMap<Element, LazyBlock>} */
  #blocks = new WeakMap();
  #observer;

  /**
   * @param {HTMLElement} root
   * @param {AbortSignal} signal
   */
  constructor(root, signal) {
    const update = (/** @type {IntersectionObserverEntry[]} */ entries) => {
      for (const { target, isIntersecting, boundingClientRect } of entries) {
        const block = this.#blocks.get(target);
        if (isIntersecting && !block?.drawn) block?.draw();
        // A block in a hidden tab has no height, and is left as it is.
        else if (!isIntersecting && boundingClientRect.height > 0) block?.clear(boundingClientRect.height);
      }
    };
    this.#observer = new IntersectionObserver(update, { root, rootMargin: "600px 0px" });
    signal.addEventListener("abort", () => this.#observer.disconnect());
  }

  /** @param {LazyBlock} block */
  add(block) {
    this.#blocks.set(block.node, block);
    this.#observer.observe(block.node);
  }

  /** @param {LazyBlock} block */
  remove(block) {
    this.#blocks.delete(block.node);
    this.#observer.unobserve(block.node);
  }
}

export class LazyBlock {
  drawn = false;
  #content;
  #cleared;

  /**
   * @param {string} className
   * @param {() => Child} content
   * @param {() => void} [cleared] is called when the content has been removed
   */
  constructor(className, content, cleared) {
    this.node = el("div", className);
    this.#content = content;
    this.#cleared = cleared;
  }

  /** @param {number} pixels the room to leave while the block is empty */
  reserve(pixels) {
    this.node.style.height = `${pixels}px`;
  }

  draw() {
    this.drawn = true;
    fill(this.node, this.#content());
    this.node.style.height = "";
  }

  /** @param {number} pixels its height now */
  clear(pixels) {
    if (!this.drawn) return;
    this.drawn = false;
    this.reserve(pixels);
    this.node.replaceChildren();
    this.#cleared?.();
  }
}
