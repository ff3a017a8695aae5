// A list that follows what is typed into an input, and the dialog that holds the two.

/** @import { Child } from "./dom.js" */
import { coalesced } from "./api.js";
import { dialog } from "./dialogs.js";
import { el, enableRowKeys, fill, focusRow } from "./dom.js";

/**
 * Connects an input to its list of results. Down moves the focus to the list, and Enter opens the first result.
 * @param {HTMLElement} input
 * @param {HTMLElement} list
 * @param {() => Promise<void>} refresh
 */
export function connect(input, list, refresh) {
  enableRowKeys(list);
  input.addEventListener("keydown", async (event) => {
    if (event.key !== "ArrowDown" && event.key !== "Enter") return;
    event.preventDefault();
    if (event.key === "ArrowDown") return focusRow(list);
    await refresh();
    list.querySelector("button")?.click();
  });
}

/**
 * Shows a dialog that lists rows for what is typed. It closes when one of them is chosen.
 * @param {string} label
 * @param {Partial<HTMLInputElement>} props of the input
 * @param {(typed: string) => Child | Promise<Child>} rowsFor
 */
export function openFinder(label, props, rowsFor) {
  const input = el("input", { ariaLabel: props.placeholder, spellcheck: false, autocapitalize: "off", ...props });
  const list = el("div", "rows");
  const box = dialog(label, input, list);
  const refresh = coalesced(async () => {
    try {
      fill(list, await rowsFor(input.value));
    } catch (error) {
      fill(list, el("div", "notice failed", /** @type {Error} */ (error).message));
    }
  });
  box.className = "finder";
  // Closing gives the focus back, so it must happen before the row's own action moves the focus.
  box.addEventListener("click", ({ target }) => (target === box || /** @type {Element} */ (target).closest(".row")) && box.close(), true);
  input.oninput = refresh;
  input.select();
  connect(input, list, refresh);
  refresh();
}
