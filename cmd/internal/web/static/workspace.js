// The workspace page: switching, cloning, and what tools may reach and run.
/** @import { Child } from "./dom.js" */
/** @import { Grant } from "./types.js" */
import { coalesced, get, on, pageWorkspace, post, send } from "./api.js";
import { baseName, button, el, fill, formatTime, onSubmit } from "./dom.js";
import { unsaved } from "./files.js";
import { heading, openView } from "./tabs.js";
import { oneLine } from "./visible.js";

/**
 * @param {"switch" | "clone"} verb
 * @param {object} body
 */
async function changeWorkspace(verb, body) {
  if (unsaved()) throw new Error("Save or close your edited files first.");
  await post(`workspace/${verb}`, body);
  location.reload();
}

/**
 * @param {string} name
 * @param {string} placeholder
 */
const input = (name, placeholder, required = true) =>
  el("input", { name, placeholder, required, ariaLabel: placeholder, spellcheck: false, autocapitalize: "off", autocomplete: "off" });

/**
 * @param {string} label
 * @param {Child} inputs
 * @param {(values: Record<string, FormDataEntryValue>) => Promise<unknown>} action
 */
function form(label, inputs, action) {
  const submit = el("button", {}, label);
  const problem = el("div", { className: "notice failed", role: "alert", hidden: true });
  const node = el("form", "line", inputs, submit);
  onSubmit(node, async () => {
    submit.disabled = true;
    problem.hidden = true;
    try {
      await action(Object.fromEntries(new FormData(node)));
      node.reset();
    } catch (error) {
      fill(problem, /** @type {Error} */ (error).message);
      problem.hidden = false;
    }
    submit.disabled = false;
  });
  return [node, problem];
}

/**
 * @param {string} name
 * @param {string} about
 * @param {...Child} rest
 */
const item = (name, about, ...rest) => el("div", "item line", el("span", "grow", el("strong", {}, oneLine(name)), " ", el("span", "dim", oneLine(about))), rest);

/** @returns {Promise<{extra_roots: Grant[], grants: Grant[]}>} */
const getExtraRoots = () => get("workspace/extra-roots");

export function openWorkspace() {
  const view = openView("Workspace");
  const workspaceList = el("div");
  const roots = el("div", { id: "extra-roots" });
  const allowed = el("div");
  /** @type {(route: string) => HTMLElement} */
  const remove = (route) => button("Remove", () => send("DELETE", route).then(refresh), "quiet");

  const refresh = coalesced(async () => {
    /** @type {{root?: string, reason?: string, problem?: string, workspaces: {id: string, root: string}[]}} */
    const { root, reason, problem, workspaces } = await get("workspace/list");
    const others = workspaces
      .filter((each) => each.root !== root)
      .map(({ id, root: path }) => item(baseName(path), path, button("Switch", () => changeWorkspace("switch", { path })), remove(`workspace/list/${id}`)));
    fill(view.head, heading(root ?? "No workspace", problem ?? `This workspace is ${reason}.`));
    fill(workspaceList, root && item(baseName(root), root, el("span", "tag applied", "current")), others);
    if (root !== pageWorkspace.root) return;

    const { extra_roots, grants } = await getExtraRoots();
    const line = (/** @type {Grant} */ grant) =>
      item(grant.expires ? `Until ${formatTime(grant.expires)}` : grant.label, grant.path, el("span", "tag", grant.mode), remove(`workspace/grants/${grant.id}`));
    fill(roots, [...extra_roots, ...grants].map(line));
    /** @type {{rules: {id: string, words: string[]}[]}} */
    const { rules } = await get("workspace/rules");
    fill(allowed, rules.map((rule) => item(rule.words.join(" "), "", remove(`workspace/rules/${rule.id}`))));
  });

  const modes = el("select", { name: "mode", ariaLabel: "Access" }, el("option", { value: "read" }, "Read"), el("option", { value: "write" }, "Read and write"));
  const addRoot = async (/** @type {object} */ root) => {
    await send("PUT", "workspace/extra-roots", { extra_roots: [...(await getExtraRoots()).extra_roots, root] });
    await refresh();
  };
  /** @type {(title: string, about: string, ...rest: Child[]) => HTMLElement} */
  const section = (title, about, ...rest) => el("section", "settings stack", el("h2", {}, title), el("p", "dim", about), rest);
  const sections = [
    section(
      "Workspaces",
      "A switch holds for every page and API client. Removing a workspace from the list leaves its files alone.",
      workspaceList,
      form("Open", input("path", "Folder on the server"), (values) => changeWorkspace("switch", values)),
      form("Clone", [input("url", "Repository URL"), input("path", "Into folder (optional)", false)], (values) => changeWorkspace("clone", values)),
    ),
    section(
      "Folders outside the workspace",
      "Tools can reach nothing outside the workspace but these. A change there still needs a card.",
      roots,
      form("Add folder", [input("path", "Absolute path"), input("label", "Label (optional)", false), modes], addRoot),
    ),
    section("Always allowed", "Commands that run without asking. Add one from its card.", allowed),
  ];
  on("cards", refresh, view.signal);
  // The page is shown only after the lists have loaded. Otherwise the forms would move under the pointer.
  return refresh().finally(() => fill(view.body, sections));
}
