// The dialog in which the user settles where their edits conflict with a change on disk.

/** @import { SyncedPart } from "./types.js" */
import { confirmDialog } from "./dialogs.js";
import { el } from "./dom.js";

/** @param {SyncedPart} part */
function bothVersions({ edited, disk }) {
  return edited && disk && !edited.endsWith("\n") ? `${edited}\n${disk}` : edited + disk;
}

/**
 * Asks which version to keep of each conflict.
 * @param {string} name of the file
 * @param {SyncedPart[]} parts
 * @returns {Promise<string | null>} the whole text, or null if the user cancels
 */
export async function settleConflicts(name, parts) {
  const chosen = parts.map((part) => part.edited);
  let line = 1;
  const questions = parts.map((part, i) => {
    const first = line;
    line += part.edited.split("\n").length - 1;
    /** @type {(label: string, text: string, shown: boolean) => HTMLElement} */
    const option = (label, text, shown) => {
      const input = el("input", { type: "radio", name: `conflict-${i}`, required: true });
      input.onchange = () => chosen.splice(i, 1, text);
      return el("label", "version", el("span", "line", input, label), shown && el("pre", {}, text.replaceAll("\r\n", "\n") || "(no lines)"));
    };
    return part.conflict && el("fieldset", {}, el("legend", {}, `Line ${first}`), option("Mine", part.edited, true), option("The one on disk", part.disk, true), option("Both, mine first", bothVersions(part), false));
  });
  const about = el("p", "dim", "Both sides changed these lines. All other changes of both are kept.");
  return (await confirmDialog(`Settle ${name}`, "Save", [about, questions])) ? chosen.join("") : null;
}
