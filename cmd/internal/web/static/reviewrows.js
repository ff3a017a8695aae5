// How the rows of a review look.

/** @import { Row } from "./types.js" */
import { el, plural } from "./dom.js";
import { oneLine } from "./visible.js";

/**
 * Makes a button of a row. The review handles its clicks, and has a key for it, so it is not in the Tab order.
 * @param {string} label
 * @param {string} action
 */
export function rowButton(label, action) {
  const node = el("button", { type: "button", className: "quiet", tabIndex: -1 }, label);
  node.dataset.action = action;
  return node;
}

/** @param {Row} row */
function drawLine({ kind, old, new: now, text = [], remark, moved, out }) {
  const sign = { added: "+", removed: "−" }[kind] ?? "";
  const words = text.map((piece, i) => (i % 2 ? el("span", "word", piece) : piece));
  const code = el("span", "code", words, remark && el("span", "mark", remark));
  const move = moved?.first && rowButton(oneLine(`moved ${kind === "added" ? "from" : "to"} ${moved.path}:${moved.line}`), "followMove");
  const className = [{ added: "plus", removed: "minus" }[kind], moved && !moved.edited && "moved", out && "out"].filter(Boolean).join(" ");
  const numbers = [el("span", "number old", old ? String(old) : ""), el("span", "number", now ? String(now) : "")];
  return el("div", className, move && el("div", "move", move), numbers, el("span", "sign", sign), code);
}

/** @param {Row} row */
export function drawRow(row) {
  const { kind, comment, folded, text } = row;
  if (comment) {
    const place = comment.line ? (comment.end > comment.line ? `Lines ${comment.line} to ${comment.end}` : `Line ${comment.line}`) : "The whole file";
    const head = el("div", "line dim", el("span", "grow", oneLine([place, comment.remark].filter(Boolean).join(" · "))), rowButton("Edit", "comment"), rowButton("Remove", "removeComment"));
    return el("div", "comment", head, el("div", "about", comment.text));
  }
  if (kind !== "heading" && kind !== "fold") return drawLine(row);
  const title = kind === "heading" && [`Hunk ${row.hunk}`, text?.[0] && el("code", {}, ` ${text[0]}`)];
  return el("div", "line bar", el("span", "grow", title), !!folded && rowButton(`${plural(folded, "line")} folded`, "unfold"));
}
