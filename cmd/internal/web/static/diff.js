// Diffs as they are shown on cards, checkpoints and git changes.
/** @import { Child } from "./dom.js" */
/** @import { Diff, Hunk } from "./types.js" */
import { button, el } from "./dom.js";
import { oneLine } from "./visible.js";

/** How many lines are drawn at once. A button shows the next batch. */
const linesPerBatch = 3000;

/** @param {{added?: number, removed?: number}} of */
export const counts = ({ added, removed }) => [!!added && el("span", "added", `+${added}`), !!removed && el("span", "removed", `−${removed}`)];

/**
 * @param {Hunk} hunk
 * @param {number} first how many lines to draw now
 */
function drawLines(hunk, first) {
  const node = el("div", "lines");
  // Line endings are shown only if the hunk mixes them, since they may then be the change.
  const mixed = new Set(hunk.lines.filter((line) => line.endsWith("\n")).map((line) => line.endsWith("\r\n"))).size > 1;
  let oldLine = hunk.old_start;
  let newLine = hunk.new_start;
  let drawn = 0;
  const draw = (/** @type {number} */ count) => {
    const lines = hunk.lines.slice(drawn, drawn + count);
    drawn += count;
    for (const line of lines) {
      const sign = line[0];
      const text = line.slice(1).replace(mixed ? /\n$/ : /\r?\n$/, "");
      const numbers = [sign === "+" ? "" : String(oldLine), sign === "-" ? "" : String(newLine)].map((number) => el("span", "number", number));
      if (sign !== "+") oldLine++;
      if (sign !== "-") newLine++;
      const code = el("span", "code", text, !line.endsWith("\n") && el("span", "mark", "no newline at the end"));
      node.append(el("div", { "+": "plus", "-": "minus" }[sign] ?? "", numbers, el("span", "sign", sign), code));
    }
    if (drawn >= hunk.lines.length) return;
    const more = button(`Show more: ${hunk.lines.length - drawn} lines are left`, () => {
      more.remove();
      draw(linesPerBatch);
    });
    node.append(more);
  };
  draw(first);
  return node;
}

/**
 * @param {Diff[]} diffs
 * @param {{file?: (diff: Diff) => Child, hunk?: (diff: Diff, number: number) => Child}} [controls]
 */
export function drawDiffs(diffs, controls = {}) {
  let linesLeft = linesPerBatch;
  return diffs.map((diff) => {
    const hunks = diff.changes.map((hunk) => {
      const lines = drawLines(hunk, Math.max(linesLeft, 20));
      linesLeft -= hunk.lines.length;
      // The hunks of an edit have no numbers, and cannot be chosen.
      const control = hunk.number ? (controls.hunk?.(diff, hunk.number) ?? el("span", "grow", `Hunk ${hunk.number}`)) : el("span", "grow", `Line ${hunk.new_start}`);
      return el("div", "hunk", el("div", "line bar", control), lines);
    });
    // A change with no lines, such as a move, counts as one hunk.
    const whole = hunks.length === 0 && diff.first_hunk > 0 && controls.hunk?.(diff, diff.first_hunk);
    const labels = diff.labels?.map((label) => el("span", "tag", oneLine(label)));
    return el(
      "article",
      "diff",
      el("header", "line", el("strong", {}, oneLine(diff.path)), labels, counts(diff), el("span", "grow"), controls.file?.(diff)),
      diff.notes?.map((note) => el("div", "notice warning", note)),
      whole && el("div", "hunk", el("div", "line bar", whole)),
      hunks,
    );
  });
}
