// The middle of the page: a tab for each open file, and one for whatever is being reviewed.
/** @import { Child } from "./dom.js" */
import { button, byId, el, fill } from "./dom.js";
import { oneLine } from "./visible.js";

/**
 * @typedef {object} Tab
 * @property {string} label
 * @property {string} [path] of a file
 * @property {HTMLElement} node
 * @property {boolean} [dirty]
 * @property {() => void} focus
 * @property {() => Promise<boolean> | boolean} release says whether the tab may close
 */

/** @type {Tab[]} */
const tabs = [];
/** @type {Tab | undefined} */
let current;
/** @type {Tab | undefined} */
let viewTab;

export const currentTab = () => current;

/**
 * Brings a pane forward on a narrow screen, which shows one at a time.
 * @param {string} pane
 */
export function showPane(pane) {
  document.body.dataset.pane = pane;
  for (const each of byId("dock").querySelectorAll("button")) each.ariaPressed = String(each.dataset.pane === pane);
}

/**
 * Returns as many of the folders above a file as set it apart from the other open files of its name.
 * @param {Tab} tab
 */
function folderHint(tab) {
  /** @type {(each: Tab, count: number) => string} */
  const folders = (each, count) => each.path?.split("/").slice(0, -1).slice(-count).join("/") || ".";
  const namesakes = tabs.filter((each) => each !== tab && each.path && each.path !== tab.path && each.label === tab.label);
  if (!tab.path || namesakes.length === 0) return "";
  let count = 1;
  while (namesakes.some((each) => folders(each, count) === folders(tab, count))) count++;
  return folders(tab, count);
}

export function drawTabs() {
  const strip = tabs.map((tab, i) => {
    const name = button([oneLine(tab.label), el("span", "dim hint", oneLine(folderHint(tab)))], () => show(tab), "name");
    const cross = button(tab.dirty ? "●" : "×", () => close(tab), "cross");
    name.dataset.key = String(i);
    name.ariaCurrent = String(tab === current);
    cross.ariaLabel = `Close ${tab.label}${tab.dirty ? ", unsaved" : ""}`;
    return el("div", `tab${tab === current ? " current" : ""}${tab === viewTab ? " review" : ""}`, name, cross);
  });
  fill(byId("tabs"), strip);
  byId("welcome").hidden = tabs.length > 0;
}

/** @param {Tab} tab */
export function show(tab) {
  if (!tabs.includes(tab)) {
    tabs.push(tab);
    byId("views").append(tab.node);
  }
  current = tab;
  for (const each of tabs) each.node.hidden = each !== tab;
  showPane("main");
  drawTabs();
  byId("tabs").querySelector(".current")?.scrollIntoView({ block: "nearest" });
  tab.focus();
}

/** @param {Tab} tab */
function remove(tab) {
  tabs.splice(tabs.indexOf(tab), 1);
  tab.node.remove();
  if (tab === viewTab) viewTab = undefined;
}

/** @param {Tab} tab */
export async function close(tab) {
  if (!(await tab.release()) || !tabs.includes(tab)) return;
  const at = tabs.indexOf(tab);
  remove(tab);
  if (tab === current) {
    current = tabs[Math.max(at - 1, 0)];
    if (current) show(current);
  }
  drawTabs();
  if (!current) byId("welcome").focus();
}

/**
 * Opens an empty tab for a card, a diff or a review, which replaces the previous such tab. The returned signal is aborted when the tab closes.
 * @param {string} label
 */
export function openView(label) {
  const lifetime = new AbortController();
  const head = el("header");
  const body = el("div", { className: "body", tabIndex: 0, ariaLabel: label });
  const node = el("section", { className: "view", tabIndex: -1 }, head, body);
  if (viewTab) {
    viewTab.release();
    remove(viewTab);
  }
  const release = () => {
    lifetime.abort();
    return true;
  };
  const tab = { label, node, focus: () => body.focus(), release };
  viewTab = tab;
  show(tab);
  return { node, head, body, signal: lifetime.signal, close: () => close(tab) };
}

/**
 * Makes the top of a review.
 * @param {string} title
 * @param {Child} about
 * @param {...Child} actions
 */
export const heading = (title, about, ...actions) => [
  el("div", "title", el("h2", {}, oneLine(title)), el("div", "line dim", about)),
  el("div", "line actions", actions),
];
