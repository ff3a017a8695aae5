// A textarea, which CodeMirror takes over if its script has loaded.
/** @import { Doc, LineRun } from "./types.js" */
import { byId, el } from "./dom.js";
import { hasHidden, hiddenUnits, mark } from "./visible.js";

/** @type {Record<string, string>} For each language its mode, then the scripts that it needs. */
const modes = {
  c: "text/x-csrc clike",
  cpp: "text/x-c++src clike",
  csharp: "text/x-csharp clike",
  css: "text/css css",
  diff: "diff diff",
  dockerfile: "dockerfile simple dockerfile",
  go: "go go",
  html: "htmlmixed xml javascript css htmlmixed",
  java: "text/x-java clike",
  javascript: "javascript javascript",
  json: "application/json javascript",
  jsx: "jsx xml javascript jsx",
  kotlin: "text/x-kotlin clike",
  markdown: "markdown xml markdown",
  php: "application/x-httpd-php xml javascript css htmlmixed clike php",
  python: "python python",
  ruby: "ruby ruby",
  rust: "rust simple rust",
  scss: "text/x-scss css",
  shell: "shell shell",
  sql: "text/x-sql sql",
  toml: "toml toml",
  tsx: "text/typescript-jsx xml javascript jsx",
  typescript: "text/typescript javascript",
  xml: "xml xml",
  yaml: "yaml yaml",
};

/**
 * @param {CodeMirror.Editor} cm
 * @param {string} lang
 */
async function loadAddons(cm, lang) {
  const [mode, ...scripts] = modes[lang]?.split(" ") ?? [];
  for (const name of [...scripts, "dialog", "searchcursor", "search", "matchbrackets"]) await import(`./codemirror/${name}.js`);
  // The editor was created before the add-ons were loaded, so it lacks their default options.
  const set = /** @type {(name: string, value: unknown) => void} */ (cm.setOption.bind(cm));
  for (const [name, value] of Object.entries({ mode, matchBrackets: true, search: { bottom: false } })) set(name, value);
  cm.addKeyMap({ [/Mac/.test(navigator.platform) ? "Cmd-F" : "Ctrl-F"]: "findPersistent", "Ctrl-H": "replace" });
}

/** Marks hidden characters, which CodeMirror hands over a UTF-16 unit at a time. */
function hiddenCharPlaceholder() {
  let high = "";
  return (/** @type {string} */ unit) => {
    const char = high + unit;
    high = char.isWellFormed() || high ? "" : unit;
    return high ? el("span") : mark(char);
  };
}

/** @param {string} text */
const lineStarts = (text) => [0, ...Array.from(text.matchAll(/\n/g), (match) => match.index + 1)];

export class Editor {
  /** @type {CodeMirror.EditorFromTextArea | undefined} */
  #cm;
  #area;
  /**
   * A placeholder for a carriage return that has no line feed after it. A textarea would turn
   * such a character into a line break.
   */
  #loneCR = "";
  #savedValue = "";

  /**
   * @param {HTMLElement} parent which is on the page already
   * @param {Doc} doc
   * @param {() => void} changed called when the text changes or the cursor moves
   */
  constructor(parent, doc, changed) {
    const value = this.#setContent(doc.content);
    this.#area = el("textarea", { className: "plain", value, ariaLabel: doc.path, spellcheck: false, wrap: "off", autocapitalize: "off" });
    parent.append(this.#area);
    if (!window.CodeMirror) {
      this.#area.setSelectionRange(0, 0);
      for (const name of ["input", "keyup", "click"]) this.#area.addEventListener(name, changed);
      if (hasHidden(value)) parent.before(el("div", "notice warning", "This file has hidden characters, which this plain editor cannot mark."));
      return;
    }
    const spaces = /^ {2,8}(?=[^\s*])/m.exec(value)?.[0].length;
    const indentWithTabs = /^\t/m.test(value) || doc.lang === "go";
    this.#cm = window.CodeMirror.fromTextArea(this.#area, {
      theme: "nord",
      mode: "text/plain",
      lineNumbers: true,
      lineWrapping: doc.lang === "markdown",
      indentWithTabs,
      indentUnit: indentWithTabs ? 4 : (spaces ?? 4),
      screenReaderLabel: doc.path,
      specialChars: hiddenUnits,
      specialCharPlaceholder: hiddenCharPlaceholder(),
      extraKeys: {
        Tab: (cm) => cm.execCommand(cm.somethingSelected() ? "indentMore" : indentWithTabs ? "insertTab" : "insertSoftTab"),
        "Shift-Tab": "indentLess",
        "Shift-Ctrl-F": false, // the page's search
        // Tab indents, so the keyboard needs another way out.
        Esc: () => /** @type {HTMLElement} */ (parent.closest("dialog")?.querySelector(".primary") ?? byId("tabs").querySelector(".current .name")).focus(),
      },
    });
    this.#cm.on("changes", changed);
    this.#cm.on("cursorActivity", changed);
    // If the add-ons fail to load, the editor still works without highlighting.
    loadAddons(this.#cm, doc.lang).catch(() => {});
  }

  /**
   * Takes content as the saved text, and returns it with the line endings that the editor uses.
   * @param {string} content
   */
  #setContent(content) {
    let code = 0x240d;
    while (content.includes(String.fromCharCode(code))) code = Math.max(code + 1, 0xe000);
    this.#loneCR = /\r(?!\n)/.test(content) ? String.fromCharCode(code) : "";
    this.rebase(content);
    return this.#savedValue;
  }

  get #value() {
    return this.#cm?.getValue() ?? this.#area.value;
  }

  /** The text to save. The server restores the original line endings. */
  get text() {
    return this.#loneCR ? this.#value.replaceAll(`${this.#loneCR}\n`, "\r\r\n").replaceAll(this.#loneCR, "\r") : this.#value;
  }

  get dirty() {
    return this.#value !== this.#savedValue;
  }

  /**
   * Sets the saved content that the text is compared with, without changing the text.
   * @param {string} content
   */
  rebase(content) {
    this.#savedValue = content.replaceAll("\r\n", "\n").replaceAll("\r", this.#loneCR);
  }

  /**
   * Replaces the text as one step that undo takes back, and leaves the cursor and the view where they are.
   * @param {string} content
   * @param {string} saved what the text is compared with from now on
   */
  load(content, saved = content) {
    const old = this.#value;
    const value = this.#setContent(content);
    this.rebase(saved);
    this.#replace(this.#cm?.getDoc(), 0, old, value);
  }

  /**
   * Brings in changes that someone else has made. Undo skips them, and goes on to the user's own edits.
   * @param {string} content the text with those changes
   * @param {string} saved what the text is compared with from now on
   * @param {LineRun[]} runs the lines that differ, if they are known
   */
  merge(content, saved, runs = []) {
    const old = this.#value;
    const value = this.#setContent(content);
    this.rebase(saved);
    // CodeMirror keeps a change to a linked document out of the history of this one, and moves that history around it.
    const own = this.#cm?.getDoc();
    const linked = own?.linkedDoc({ sharedHist: false });
    const [oldStarts, newStarts] = [old, value].map(lineStarts);
    for (const run of runs.toReversed()) {
      const at = oldStarts[run.old_from] ?? old.length;
      this.#replace(linked, at, old.slice(at, oldStarts[run.old_to]), value.slice(newStarts[run.new_from] ?? value.length, newStarts[run.new_to]));
    }
    this.#replace(linked, 0, this.#value, value);
    if (linked) own?.unlinkDoc(linked);
  }

  /**
   * Replaces some text by changing as little of it as one edit can.
   * @param {CodeMirror.Doc | undefined} doc
   * @param {number} at where the old text starts
   * @param {string} old
   * @param {string} value
   */
  #replace(doc, at, old, value) {
    if (old === value) return;
    let head = 0;
    let tail = 0;
    const most = Math.min(old.length, value.length);
    while (head < most && old[head] === value[head]) head++;
    while (tail < most - head && old.at(-1 - tail) === value.at(-1 - tail)) tail++;
    const [from, to, middle] = [at + head, at + old.length - tail, value.slice(head, value.length - tail)];
    if (!this.#cm || !doc) return this.#area.setRangeText(middle, from, to, "preserve");
    const cursor = this.#cm.getCursor();
    const offset = this.#cm.indexFromPos(cursor);
    doc.replaceRange(middle, doc.posFromIndex(from), doc.posFromIndex(to));
    if (offset >= from && offset <= to) this.#cm.setCursor(cursor, undefined, { scroll: false });
  }

  /**
   * Returns the number of the line that has a text and is nearest to a given line. If there is none, it returns that line.
   * @param {number} line
   * @param {string} text
   */
  nearestLine(line, text) {
    const numbers = this.#value.split("\n").flatMap((each, i) => (each.includes(text) ? [i + 1] : []));
    return numbers.sort((a, b) => Math.abs(a - line) - Math.abs(b - line))[0] ?? line;
  }

  /** Where the cursor is and what is selected, as the agent is told. */
  get place() {
    if (this.#cm) {
      const { line, ch } = this.#cm.getCursor("from");
      return { line: line + 1, column: ch + 1, selection: this.#cm.getSelection(), selection_line: line + 1 };
    }
    const { value, selectionStart, selectionEnd } = this.#area;
    const lines = value.slice(0, selectionStart).split("\n");
    const column = (lines.at(-1)?.length ?? 0) + 1;
    return { line: lines.length, column, selection: value.slice(selectionStart, selectionEnd), selection_line: lines.length };
  }

  /** @param {number} line counted from 1, as the column is */
  goTo(line, column = 1) {
    if (this.#cm) {
      this.#cm.setCursor(line - 1, column - 1);
      this.#cm.scrollIntoView(null, this.#cm.getScrollInfo().clientHeight / 3);
      return;
    }
    const at = this.#area.value.split("\n", line - 1).reduce((sum, each) => sum + each.length + 1, column - 1);
    this.#area.setSelectionRange(at, at);
    this.#area.scrollTop = (line - 5) * parseFloat(getComputedStyle(this.#area).lineHeight);
  }

  focus() {
    this.#cm?.refresh();
    (this.#cm ?? this.#area).focus();
  }
}
