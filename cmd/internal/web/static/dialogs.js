// Modal dialogs.

/** @import { Child } from "./dom.js" */
import { button, el, fill, onSubmit } from "./dom.js";

/**
 * Shows a modal dialog, which is removed from the page when it closes.
 * @param {string} label
 * @param {...Child} children
 */
export function dialog(label, ...children) {
  const node = el("dialog", { ariaLabel: label }, children);
  node.addEventListener("close", () => node.remove());
  document.body.append(node);
  node.showModal();
  return node;
}

/**
 * Asks the user to confirm something. If the body has no input, the focus starts on Cancel.
 * @param {string} question
 * @param {string} yes
 * @param {Child} [body]
 * @param {() => unknown} [action] runs before the dialog closes. If it fails, the dialog shows why and stays open, with all that was typed.
 * @returns {Promise<boolean>}
 */
export function confirmDialog(question, yes, body, action) {
  const submit = el("button", "primary", yes);
  const problem = el("div", { className: "notice failed", role: "alert", hidden: true });
  const form = el("form", "stack", el("h2", {}, question), body, problem, el("div", "line end", button("Cancel", () => box.close()), submit));
  const box = dialog(question, form);
  let busy = false;
  onSubmit(form, async () => {
    if (busy) return;
    busy = true;
    try {
      await action?.();
      box.close("yes");
    } catch (error) {
      fill(problem, /** @type {Error} */ (error).message);
      problem.hidden = false;
    }
    busy = false;
  });
  return new Promise((resolve) => box.addEventListener("close", () => resolve(box.returnValue === "yes")));
}

/**
 * Asks for one line, and passes it to an action. The answer is null if the user cancels.
 * @param {string} question
 * @param {string} yes
 * @param {Partial<HTMLInputElement>} props
 * @param {(line: string) => unknown} action
 */
export async function promptDialog(question, yes, props, action) {
  const input = el("input", { ariaLabel: question, spellcheck: false, autocapitalize: "off", ...props });
  return (await confirmDialog(question, yes, input, () => action(input.value))) ? input.value : null;
}

/**
 * Offers several things to do. The focus starts on Cancel.
 * @param {string} question
 * @param {Child} body
 * @param {[label: string, action: () => unknown][]} choices
 */
export function chooseDialog(question, body, choices) {
  const buttons = choices.map(([label, action]) =>
    button(label, () => {
      box.close();
      return action();
    }),
  );
  const cancel = button("Cancel", () => box.close(), "quiet");
  const box = dialog(question, el("div", "stack choices", el("h2", {}, question), body, buttons, cancel));
  cancel.focus();
}
