// A command's output, in its colours.

/** @import { Piece } from "./types.js" */
import { el, fill, keepScrolledToEnd } from "./dom.js";

const sixteenColours = ["3b4252", "e48a92", "a3be8c", "ebcb8b", "81a1c1", "c49fbd", "88c0d0", "e5e9f0", "7b88a1", "f09aa2", "b5d19c", "f5d79a", "95b5d5", "d6b0cf", "9fd4d3", "eceff4"];

/**
 * Returns the CSS for a colour, which has bit 25 set if it is RGB, and is otherwise an index of xterm's palette.
 * @param {number} [colour]
 */
function cssColour(colour) {
  if (!colour) return "";
  const value = colour & 0xffffff;
  if (colour & (2 << 24)) return `#${value.toString(16).padStart(6, "0")}`;
  if (value < 16) return `#${sixteenColours[value]}`;
  const cube = [36, 6, 1].map((step) => Math.floor((value - 16) / step) % 6).map((level) => level && 55 + 40 * level);
  const grey = Array(3).fill(8 + 10 * (value - 232));
  return `rgb(${(value < 232 ? cube : grey).join(" ")})`;
}

/** @param {Piece} piece */
function drawPiece({ text, style }) {
  if (!style) return text;
  const node = el("span", Object.keys(style).map((name) => `ansi-${name}`).join(" "), text);
  node.style.color = cssColour(style.fg);
  node.style.backgroundColor = cssColour(style.bg);
  return node;
}

/** @type {WeakMap<HTMLElement, string>} */
const drawn = new WeakMap();

/**
 * Shows output in a node. Output that has not changed is left alone, so that a selection in it stays.
 * @param {HTMLElement} node
 * @param {Piece[]} [pieces]
 */
export function showOutput(node, pieces = []) {
  const state = JSON.stringify(pieces);
  if (drawn.get(node) === state) return;
  drawn.set(node, state);
  keepScrolledToEnd(node, () => fill(node, pieces.map(drawPiece)));
}

/** How often the output of a job is fetched, since it raises no event. */
export const jobPollMs = 250;
