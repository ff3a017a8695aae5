// What the API answers with, as far as the page reads it.

/**
 * @typedef {object} Result
 * @property {boolean} [ok]
 * @property {"ok" | "pending" | "rejected" | "error"} status
 * @property {string} [output]
 * @property {string} [error]
 * @property {string} [card]
 * @property {string} [checkpoint]
 * @property {number} [exit_code]
 * @property {number} [taken]
 * @property {boolean} [kept]
 * @property {boolean} [stale]
 * @property {boolean} [needs_without_undo]
 * @property {string} [cause]
 * @property {boolean} [missing]
 *
 * @typedef {{path: string, content: string, lang: string, encoding: string, version: string, read_at?: string}} Doc
 * @typedef {{old_from: number, old_to: number, new_from: number, new_to: number}} LineRun
 * @typedef {{conflict?: boolean, disk: string, edited: string}} SyncedPart
 * @typedef {{disk?: Omit<Doc, "lang">, content: string, changes?: LineRun[], parts?: SyncedPart[]}} Synced
 * @typedef {{text: string, style?: {fg?: number, bg?: number}}} Piece
 * @typedef {{name: string, path: string, folder?: boolean, link?: string}} Entry
 * @typedef {{path: string, line: number, column: number, text: string, kind: string, excerpt: string[]}} Match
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
 * @property {string} state
 * @property {string} plan
 * @property {string} [turn]
 * @property {number} [taken]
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
 * @property {Piece[]} [output]
 * @property {boolean} [job]
 * @property {boolean} [asking]
 *
 * @typedef {object} Contents
 * @property {Diff[]} diffs
 * @property {Diff[]} effects
 * @property {Diff[]} [unapplied]
 * @property {string[]} [reshaped]
 * @property {boolean} runs
 * @property {object} [sandbox]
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
 * @property {string} [turn]
 * @property {string} [mode]
 * @property {{files: number, added: number, removed: number}} [change]
 *
 * @typedef {{conversation: string, transcript: string, events: ChatEvent[], running: boolean, waiting: string[], mode: string}} ChatState
 * @typedef {{id: string, source: string, prompt: string, summary?: string, started: string, running?: boolean, rewound_by?: string}} Turn
 * @typedef {{id: string, path: string, line: number, end: number, old?: boolean, text: string, remark?: string}} Comment
 *
 * @typedef {object} ListedFile
 * @property {string} path
 * @property {string} version is empty for a file that only has comments
 * @property {number} rows
 * @property {string[]} [labels]
 * @property {string[]} [notes]
 * @property {number} [added]
 * @property {number} [removed]
 * @property {boolean} [seen]
 * @property {boolean} [only_new]
 * @property {boolean} [left_out]
 *
 * @typedef {object} Row
 * @property {string} kind
 * @property {number} [old]
 * @property {number} [new]
 * @property {number} [hunk]
 * @property {number} [index]
 * @property {number} [folded]
 * @property {string[]} [text]
 * @property {string} [remark]
 * @property {{path: string, line: number, first?: boolean, edited?: boolean}} [moved]
 * @property {boolean} [out]
 * @property {Comment} [comment] is set in the rows that the page adds for comments
 *
 * @typedef {object} Review
 * @property {string} title
 * @property {boolean} live
 * @property {string[]} notes
 * @property {string[]} [about]
 * @property {ListedFile[]} files
 * @property {Comment[]} comments
 * @property {Card[]} requests
 * @property {boolean} can_take_back
 * @property {boolean} can_stage
 * @property {boolean} can_leave_out
 * @property {string} [unsent]
 * @property {number} [unsent_count]
 * @property {Turn} [turn]
 * @property {Card} [card]
 *
 * @typedef {object} Events
 * @property {{root: string}} workspace
 * @property {{cards: Card[]}} cards
 * @property {{paths: string[], all: boolean, git: boolean, ignored: boolean}} files
 * @property {{workers: Worker[]}} workers
 * @property {object} chat
 * @property {{prompt: string}} rewound is raised by the page itself
 */
export {};
