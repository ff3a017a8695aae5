// What the browser keeps for a workspace across reloads: the open tabs, and short texts that are not sent yet.

import { pageWorkspace } from "./api.js";

/** @param {string} name */
const keyOf = (name) => JSON.stringify(["kazma", pageWorkspace.root, name]);

/** @param {string} name */
export const stored = (name) => localStorage.getItem(keyOf(name)) ?? "";

/**
 * @param {string} name
 * @param {string} text is forgotten if it is empty
 */
export function store(name, text) {
  if (text) localStorage.setItem(keyOf(name), text);
  else localStorage.removeItem(keyOf(name));
}

/**
 * Fills an input with what was last typed under a name, and stores what is typed from now on.
 * @param {HTMLInputElement | HTMLTextAreaElement} input
 * @param {string} name
 */
export function keepTyped(input, name) {
  input.value = stored(name) || input.value;
  input.oninput = () => store(name, input.value);
}

/**
 * Sets the text of an input that keepTyped watches.
 * @param {HTMLInputElement | HTMLTextAreaElement} input
 * @param {string} text
 */
export function setTyped(input, text) {
  input.value = text;
  input.dispatchEvent(new Event("input"));
}
