// What the API answers with, as far as the page reads it.

/**
 * @typedef {object} Result
 * @property {boolean} [ok]
 * @property {"ok" | "pending" | "rejected" | "error"} status
 * @property {string} [output]
 * @property {string} [error]
 * @property {string} [card]
 * @property {number} [exit_code]
 * @property {boolean} [stale]
 * @property {boolean} [needs_without_undo]
 * @property {string} [cause]
 * @property {boolean} [missing]
 *
 * @typedef {{path: string, content: string, lang: string, encoding: string, version: string}} Doc
 * @typedef {{name: string, path: string, folder?: boolean, link?: string}} Entry
 * @typedef {{path: string, line: number, text: string, kind: string}} Match
 * @typedef {{path: string, from?: string, staged: string, unstaged: string}} Change
 * @typedef {{id: string, path: string, mode: string, label: string, expires?: string}} Grant
 * @typedef {{name: string, task: string, state: string, doing?: string, answer?: string}} Worker
 * @typedef {{number: number, old_start: number, new_start: number, lines: string[]}} Hunk
 *
 * @typedef {object} Diff
 * @property {string} path
 * @property {string} op
 * @property {string[]} [labels]
 * @property {string[]} [notes]
 * @property {number} first_hunk
 * @property {number} added
 * @property {number} removed
 * @property {boolean} editable
 * @property {Hunk[]} changes
 * @property {number} hunks
 * @property {number[]} [dropped]
 * @property {Record<string, number[]>} [dropped_lines]
 * @property {Diff} [edit]
 * @property {string} [revision]
 * @property {string} [file_revision]
 * @property {string[]} [hunk_revisions]
 *
 * @typedef {object} Card
 * @property {string} id
 * @property {string} tool
 * @property {string} source
 * @property {string} status
 * @property {string} summary
 * @property {string} created
 * @property {string} revision
 * @property {number} [hunks]
 * @property {number} [added]
 * @property {number} [removed]
 * @property {number} [changed]
 * @property {string} [decided_by]
 * @property {string} [undone_by]
 * @property {boolean} [pruned]
 *
 * @typedef {{kind: string, title?: string, text?: string}} Section
 *
 * @typedef {object} View
 * @property {string} heading
 * @property {Section[]} sections
 * @property {{blocks?: boolean, text: string}[]} findings
 * @property {string[]} actions
 * @property {string} accept_label
 * @property {string} [rules]
 *
 * @typedef {object} Contents
 * @property {Diff[]} diffs
 * @property {Diff[]} effects
 * @property {Diff[]} [unapplied]
 * @property {string[]} [reshaped]
 * @property {boolean} runs
 * @property {Result} [result]
 * @property {View} view
 *
 * @typedef {Card & Contents} Detail
 *
 * @typedef {object} ChatEvent
 * @property {string} type
 * @property {string} [text]
 * @property {{id: string, title: string, path?: string, line?: number}} [call]
 * @property {string} [card]
 * @property {Result} [result]
 * @property {{seconds: number}} [retry]
 * @property {{input: number, output: number, context: number, window: number}} [usage]
 * @property {string} [stop]
 * @property {string} [conversation]
 *
 * @typedef {object} Events
 * @property {{root: string}} workspace
 * @property {{cards: Card[]}} cards
 * @property {{paths: string[], all: boolean, git: boolean}} files
 * @property {{workers: Worker[]}} workers
 */
export {};
