// Whatever could hide or reorder text is drawn as a mark, the same ones as in the terminal.

// U+F780 to U+F7FF are what the API sends for bytes that are not UTF-8.
const hidden = /[[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\uf780-\uf7ff]--[\n\t]]/v;
const hiddenOrEmoji = new RegExp(`(\\p{RGI_Emoji})|${hidden.source}`, "gv");

/** The same characters by UTF-16 unit, which is how CodeMirror looks for them. */
export const hiddenUnits = new RegExp(
  [
    /[^\n\t -~\u00a0-\uffff]/,
    /[\u00ad\u0600-\u0605\u061c\u06dd\u070f\u0890\u0891\u08e2\u115f\u1160\u200b\u200c\u200e\u200f\u2028-\u202e\u2060-\u206f]/,
    /[\u3164\uf780-\uf7ff\ufeff\uffa0\ufff0-\ufffb]|\u034f|[\u17b4-\u17b5]|[\u180b-\u180f]|[\ufe00-\ufe0d]/,
    // Selectors and joiners, but for those in an emoji.
    /(?<![\udc00-\udfff\u203c-\u3299])[\ufe0e-\ufe0f]/,
    /\u200d(?![\ud83c-\ud83e\u2600-\u2bff])|(?<![\u2600-\u2bff\udc00-\udfff]|\ufe0f)\u200d/,
    ...[
      ["\\ud804", "[\\udcbd\\udccd]"],
      ["\\ud80d", "[\\udc30-\\udc3f]"],
      ["\\ud82f", "[\\udca0-\\udca3]"],
      ["\\ud834", "[\\udd73-\\udd7a]"],
      ["[\\udb40-\\udb43]", "[\\udc00-\\udfff]"],
    ].map(([high, low]) => new RegExp(`${high}(?=${low})|(?<=${high})${low}`)),
  ]
    .map((part) => part.source)
    .join("|"),
  "g",
);

/** @param {string} text */
export const hasHidden = (text) => hidden.test(text) && [...text.matchAll(hiddenOrEmoji)].some((match) => !match[1]);

/** @param {string} char */
export function mark(char) {
  const code = char.codePointAt(0) ?? 0;
  const hex = code.toString(16).toUpperCase();
  const span = document.createElement("span");
  span.className = "mark";
  if (code < 0x20) span.textContent = String.fromCharCode(0x2400 + code);
  else if (code === 0x7f) span.textContent = "␡";
  else if (code >= 0xf780 && code <= 0xf7ff) span.textContent = `<${hex.slice(2)}>`;
  else span.textContent = `<U+${hex.padStart(4, "0")}>`;
  return span;
}

/**
 * Returns text with a mark in the place of each hidden character.
 * @param {string} text
 * @returns {(string | Node)[]}
 */
export function visible(text) {
  if (!hidden.test(text)) return [text];
  const parts = [];
  let from = 0;
  for (const match of text.matchAll(hiddenOrEmoji)) {
    if (match[1]) continue;
    parts.push(text.slice(from, match.index), mark(match[0]));
    from = match.index + match[0].length;
  }
  return [...parts, text.slice(from)];
}

/**
 * Shows the line breaks and tabs of a name too.
 * @param {string} text
 */
export const oneLine = (text) => text.replaceAll("\n", "␊").replaceAll("\t", "␉");
