// Building and updating the page. Every string passes through here, and stays text.
import { visible } from "./visible.js";

/** @typedef {Node | string | false | null | undefined | Children} Child */
/** @typedef {Child[]} Children */

/**
 * @param {Element} parent
 * @param {Child} child
 */
function add(parent, child) {
  if (Array.isArray(child)) child.forEach((each) => add(parent, each));
  else if (typeof child === "string") visible(child).forEach((part) => parent.append(part));
  else if (child) parent.append(child);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Partial<HTMLElementTagNameMap[Tag]>} [props] properties, or only the classes
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(tag, props = {}, ...children) {
  const node = Object.assign(document.createElement(tag), typeof props === "string" ? { className: props } : props);
  add(node, children);
  return node;
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id of an input, a textarea or a select */
export const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * @param {Child} label
 * @param {(event: MouseEvent) => unknown} onclick
 */
export const button = (label, onclick, className = "") => el("button", { type: "button", className, onclick }, label);

/**
 * Makes one line of a list, which keeps the focus when the list is filled again.
 * @param {string} key
 * @param {() => unknown} onclick
 * @param {...Child} children
 */
export function row(key, onclick, ...children) {
  const node = button(children, onclick, "row");
  node.dataset.key = key;
  return node;
}

/**
 * The button that the pointer is pressing. Replacing it now would lose the click, so updates of
 * its parent are postponed.
 * @type {Element | null}
 */
let heldButton = null;
/** @type {Map<HTMLElement, Children>} */
const postponed = new Map();
addEventListener("pointerdown", (event) => {
  heldButton = event.button === 0 ? /** @type {Element} */ (event.target).closest("button") : null;
});
for (const name of ["pointerup", "pointercancel"]) {
  addEventListener(name, () => {
    heldButton = null;
    setTimeout(() => [...postponed].forEach(([parent, children]) => fill(parent, children)));
  });
}

/**
 * Replaces the children of a node, and keeps the focus on the same row. Only one of the rows is in the Tab order.
 * @param {HTMLElement} parent
 * @param {...Child} children
 */
export function fill(parent, ...children) {
  if (parent.contains(heldButton)) {
    postponed.set(parent, children);
    return;
  }
  postponed.delete(parent);
  const focused = parent !== document.activeElement && parent.contains(document.activeElement);
  const key = /** @type {HTMLElement | null} */ (focused ? document.activeElement : parent.querySelector('.row[tabindex="0"]'))?.dataset.key;
  parent.replaceChildren();
  add(parent, children);
  const same = [...parent.querySelectorAll("button")].find((node) => key && node.dataset.key === key);
  const rows = rowsOf(parent);
  for (const each of rows) each.tabIndex = each === (same ?? rows[0]) ? 0 : -1;
  if (focused) (same ?? rows[0] ?? /** @type {HTMLElement | null} */ (parent.closest("[tabindex]")))?.focus({ preventScroll: true });
}

/** @param {Element} parent */
const rowsOf = (parent) => /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(".row")]);

/**
 * Lets the arrow keys, j and k move among a list's rows.
 * @param {HTMLElement} list
 */
export function enableRowKeys(list) {
  list.addEventListener("focusin", ({ target }) => {
    const rows = rowsOf(list);
    if (!rows.some((each) => each === target)) return;
    for (const each of rows) each.tabIndex = each === target ? 0 : -1;
  });
  list.addEventListener("keydown", (event) => {
    const rows = rowsOf(list);
    const at = rows.findIndex((each) => each === event.target);
    const to = { ArrowDown: at + 1, j: at + 1, ArrowUp: at - 1, k: at - 1, Home: 0, End: rows.length - 1 }[event.key];
    if (to === undefined || hasModifier(event)) return;
    event.preventDefault();
    rows[to]?.focus();
  });
}

/** @param {HTMLElement} list */
export const focusRow = (list) => (rowsOf(list).find((each) => each.tabIndex === 0) ?? list).focus();

/** @param {KeyboardEvent} event */
export const hasModifier = (event) => event.ctrlKey || event.metaKey || event.altKey;

/**
 * Changes a scrollable node. If it was scrolled to its end before, it is scrolled to its new end.
 * @param {HTMLElement} node
 * @param {() => void} change
 */
export function keepScrolledToEnd(node, change) {
  const atEnd = node.scrollHeight - node.scrollTop - node.clientHeight < 40;
  change();
  if (atEnd) node.scrollTop = node.scrollHeight;
}

/**
 * @param {HTMLElement} form
 * @param {() => unknown} action
 */
export function onSubmit(form, action) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

/** @param {string} text */
export function toast(text, failed = false) {
  const node = el("div", { className: failed ? "toast failed" : "toast", onclick: () => node.remove() }, text.trim());
  byId("toasts").replaceChildren(node);
  setTimeout(() => node.remove(), failed ? 15000 : 4000);
}

/** @param {string} path */
export const baseName = (path) => path.slice(path.lastIndexOf("/") + 1);

/** @param {string} path */
export const folderOf = (path) => path.slice(0, path.lastIndexOf("/") + 1);

/** @param {string} time */
export const formatTime = (time) => new Date(time).toLocaleString([], { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit" });

/**
 * @param {number} count
 * @param {string} noun
 */
export const plural = (count, noun) => `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;
