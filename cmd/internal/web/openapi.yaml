openapi: 3.0.3
info:
  title: Kazma
  version: "1"
  description: |
    The API of `kazma serve`. A tool call or a decision answers 200 with a result, even one whose status is error.
    A request may name the workspace that it means in the header Kazma-Workspace, percent-encoded.
security: [{token: []}]

paths:
  /api/ide/read:
    get:
      operationId: read
      summary: Reads a whole text file. The output is cut as for a model; the content is not.
      parameters:
        - {name: path, in: query, required: true, schema: {type: string}}
      responses:
        "200":
          description: A result, and more.
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Result"}]
                properties:
                  path: {type: string}
                  content: {type: string, description: "Without a BOM. In a file that is not UTF-8, U+F780 to U+F7FF stand for the bytes 80 to FF."}
                  lang: {type: string}
                  lines: {type: integer}
                  encoding: {type: string}
                  version: {type: string, description: "Stands for the exact bytes."}
                  missing: {type: boolean}
                  read_at: {type: string}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/list:
    get:
      operationId: list
      summary: Lists a folder, or the root.
      parameters:
        - {name: path, in: query, schema: {type: string}}
      responses:
        "200":
          description: A result, and more.
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Result"}]
                properties:
                  entries: {type: array, items: {$ref: "#/components/schemas/Entry"}}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/grep:
    get:
      operationId: grep
      summary: The file_search tool.
      parameters:
        - {name: pattern, in: query, required: true, schema: {type: string}, description: "RE2"}
        - {name: glob, in: query, schema: {type: string}}
        - {name: path, in: query, schema: {type: string}}
        - {$ref: "#/components/parameters/limit"}
      responses:
        "200": {$ref: "#/components/responses/Result"}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/codebase:
    get:
      operationId: codebase
      summary: The codebase_search tool.
      parameters:
        - {name: q, in: query, required: true, schema: {type: string}}
        - {name: path, in: query, schema: {type: string}}
        - {$ref: "#/components/parameters/limit"}
      responses:
        "200": {$ref: "#/components/responses/Result"}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/search:
    get:
      operationId: search
      summary: Finds definitions and then text, as data.
      parameters:
        - {name: q, in: query, required: true, schema: {type: string}}
        - {name: regex, in: query, schema: {type: integer, enum: [0, 1]}}
        - {name: ignore_case, in: query, schema: {type: integer, enum: [0, 1]}}
        - {name: word, in: query, schema: {type: integer, enum: [0, 1]}}
        - {name: glob, in: query, schema: {type: string}}
        - {name: path, in: query, schema: {type: string}}
        - {$ref: "#/components/parameters/limit"}
      responses:
        "200":
          description: A result, and more.
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Result"}]
                properties:
                  matches: {type: array, items: {$ref: "#/components/schemas/Match"}}
                  more: {type: boolean}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/files:
    get:
      operationId: findFiles
      summary: Ranks files by how well their paths match.
      parameters:
        - {name: q, in: query, schema: {type: string}}
        - {$ref: "#/components/parameters/limit"}
      responses:
        "200":
          description: A result, and more.
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Result"}]
                properties:
                  paths: {type: array, items: {type: string}}
                  more: {type: boolean}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/write:
    post:
      operationId: write
      summary: The file_write tool.
      parameters:
        - {$ref: "#/components/parameters/wait"}
        - {$ref: "#/components/parameters/accept"}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [path, content]
              properties:
                path: {type: string}
                content: {type: string}
      responses:
        "200": {$ref: "#/components/responses/Result"}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/save:
    post:
      operationId: save
      summary: Makes the card of an edit, which never overwrites a change made since the file was read.
      parameters:
        - {$ref: "#/components/parameters/wait"}
        - {$ref: "#/components/parameters/accept"}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [path, content]
              properties:
                path: {type: string}
                content: {type: string}
                version: {type: string, description: "From read. Left out, the file must be new."}
                base: {type: string, description: "The content from read. With it, a file that has moved on is merged."}
                encoding: {type: string, description: "From read. With it and base, a deleted file is made again in its old form."}
      responses:
        "200":
          description: A result, and more.
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Result"}]
                properties:
                  stale: {type: boolean, description: "The file has moved on."}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/delete:
    post:
      operationId: delete
      summary: The file_delete tool.
      parameters:
        - {$ref: "#/components/parameters/wait"}
        - {$ref: "#/components/parameters/accept"}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [path]
              properties:
                path: {type: string}
      responses:
        "200": {$ref: "#/components/responses/Result"}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/patch:
    post:
      operationId: patch
      summary: The file_apply_patch_set tool.
      parameters:
        - {$ref: "#/components/parameters/wait"}
        - {$ref: "#/components/parameters/accept"}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [patches]
              properties:
                patches: {type: array, items: {$ref: "#/components/schemas/Patch"}}
      responses:
        "200": {$ref: "#/components/responses/Result"}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/run:
    post:
      operationId: run
      summary: The shell_exec tool.
      parameters:
        - {$ref: "#/components/parameters/wait"}
        - {$ref: "#/components/parameters/accept"}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [command]
              properties:
                command: {type: string}
                timeout: {type: integer, description: "Seconds"}
      responses:
        "200": {$ref: "#/components/responses/Result"}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/runfile:
    post:
      operationId: runFile
      summary: The run_file tool.
      parameters:
        - {$ref: "#/components/parameters/wait"}
        - {$ref: "#/components/parameters/accept"}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [path]
              properties:
                path: {type: string}
                timeout: {type: integer, description: "Seconds"}
      responses:
        "200": {$ref: "#/components/responses/Result"}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/lsp:
    post:
      operationId: lsp
      summary: The lsp tool.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [op, path]
              properties:
                op: {type: string, enum: [hover, definition, references, completion, diagnostics]}
                path: {type: string}
                line: {type: integer}
                column: {type: integer}
      responses:
        "200": {$ref: "#/components/responses/Result"}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/tools/{name}:
    post:
      operationId: callTool
      summary: Calls any tool of the registry. The body is its arguments.
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}}
        - {$ref: "#/components/parameters/wait"}
        - {$ref: "#/components/parameters/accept"}
      requestBody:
        content:
          application/json:
            schema: {type: object}
      responses:
        "200": {$ref: "#/components/responses/Result"}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/diff:
    post:
      operationId: diff
      summary: Compares two texts, and changes nothing.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [new]
              properties:
                path: {type: string}
                old: {type: string, description: "The file at path, if left out."}
                new: {type: string}
      responses:
        "200":
          description: A result, and more.
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Result"}]
                properties:
                  diffs: {type: array, items: {$ref: "#/components/schemas/Diff"}}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/git:
    post:
      operationId: git
      summary: Answers a git read, or makes the card of a supported change.
      parameters:
        - {$ref: "#/components/parameters/wait"}
        - {$ref: "#/components/parameters/accept"}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [subcommand]
              properties:
                subcommand: {type: string, example: log --oneline -5}
      responses:
        "200": {$ref: "#/components/responses/Result"}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/git/status:
    get:
      operationId: gitStatus
      summary: Gives the branch and the changed files.
      responses:
        "200":
          description: A result, and more.
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Result"}]
                properties:
                  repository: {type: boolean}
                  branch: {type: string}
                  ahead: {type: integer}
                  behind: {type: integer}
                  operation: {type: string}
                  message: {type: string, description: "What git has prepared for the next commit, as in a merge."}
                  filtered: {type: boolean}
                  entries: {type: array, items: {$ref: "#/components/schemas/Change"}}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/git/diff:
    get:
      operationId: gitDiff
      summary: Gives the change of one file.
      parameters:
        - {name: path, in: query, required: true, schema: {type: string}}
        - {name: staged, in: query, schema: {type: integer, enum: [0, 1]}}
      responses:
        "200":
          description: A result, and more.
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Result"}]
                properties:
                  diffs: {type: array, items: {$ref: "#/components/schemas/Diff"}}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/cards:
    get:
      operationId: listCards
      summary: Lists the cards that wait or run, oldest first.
      parameters:
        - {name: all, in: query, schema: {type: integer, enum: [0, 1]}, description: "Decided ones too"}
      responses:
        "200":
          description: A result, and more.
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Result"}]
                properties:
                  cards: {type: array, items: {$ref: "#/components/schemas/Card"}}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/cards/{id}:
    get:
      operationId: showCard
      summary: Gives one card in full.
      parameters:
        - {$ref: "#/components/parameters/id"}
      responses:
        "200":
          description: A result, and more.
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Result"}]
                properties:
                  detail: {$ref: "#/components/schemas/Detail"}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/cards/{id}/proposed:
    get:
      operationId: proposedText
      summary: Gives the text that a pending card would write to a file, after the stored choices.
      parameters:
        - {$ref: "#/components/parameters/id"}
        - {name: path, in: query, required: true, schema: {type: string}}
      responses:
        "200":
          description: A result, and more.
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Result"}]
                properties:
                  path: {type: string}
                  content: {type: string, description: "Without a BOM. In a file that is not UTF-8, U+F780 to U+F7FF stand for the bytes 80 to FF."}
                  lang: {type: string}
                  lines: {type: integer}
                  encoding: {type: string}
                  version: {type: string, description: "Stands for the exact bytes."}
                  read_at: {type: string}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/cards/{id}/choose:
    post:
      operationId: chooseOnCard
      summary: Stores hunks and edits with a pending card, which gives it a new revision. Nothing is applied.
      parameters:
        - {$ref: "#/components/parameters/id"}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                revision: {type: string, description: "The card's, as it was shown. If it has another, nothing is done and the result is stale."}
                revert: {type: array, items: {type: string}, description: "The paths whose edit is given up."}
                hunks: {type: array, items: {type: integer}, description: "Those to take. Unchanged, if left out."}
                drop: {type: array, items: {$ref: "#/components/schemas/HunkRef"}, description: "Hunks or files to leave out."}
                take: {type: array, items: {$ref: "#/components/schemas/HunkRef"}, description: "Hunks or files to take again."}
                edits: {type: object, additionalProperties: {type: string}, description: "New texts by path, in place of the proposed ones."}
      responses:
        "200":
          description: A result, and more.
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Result"}]
                properties:
                  detail: {$ref: "#/components/schemas/Detail"}
                  kept: {type: boolean, description: "The card was decided meanwhile, and has the edits as not applied."}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/cards/{id}/accept:
    post:
      operationId: acceptCard
      summary: Carries out a card. Of all who decide it, one wins.
      parameters:
        - {$ref: "#/components/parameters/id"}
        - {name: wait, in: query, schema: {type: integer, enum: [0, 1]}, description: "With 0, a command that runs on answers as pending."}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                revision: {type: string, description: "The card's, as it was shown. If it has another, nothing is done and the result is stale."}
                hunks: {type: array, items: {type: integer}, description: "If left out, all that are not dropped."}
                edits: {type: object, additionalProperties: {type: string}, description: "New texts by path, in place of the proposed ones."}
                unconfined: {type: boolean}
                always: {type: boolean}
                without_undo: {type: boolean, description: "Runs a command even if the files cannot be recorded first."}
      responses:
        "200": {$ref: "#/components/responses/Result"}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/cards/{id}/reject:
    post:
      operationId: rejectCard
      summary: Turns a card down.
      parameters:
        - {$ref: "#/components/parameters/id"}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                revision: {type: string, description: "The card's, as it was shown. If it has another, nothing is done and the result is stale."}
                reason: {type: string}
      responses:
        "200": {$ref: "#/components/responses/Result"}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/cards/{id}/cancel:
    post:
      operationId: cancelCard
      summary: Ends a running command.
      parameters:
        - {$ref: "#/components/parameters/id"}
      responses:
        "200": {$ref: "#/components/responses/Result"}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/cards/{id}/undo:
    get:
      operationId: previewUndoCard
      summary: Lists the card's files that another program may have changed.
      parameters:
        - {$ref: "#/components/parameters/id"}
      responses:
        "200": {$ref: "#/components/responses/UndoTarget"}
        default: {$ref: "#/components/responses/Refusal"}
    post:
      operationId: undoCard
      summary: Takes back what one card changed.
      parameters:
        - {$ref: "#/components/parameters/id"}
      responses:
        "200": {$ref: "#/components/responses/Result"}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/cards/undo:
    get:
      operationId: previewUndoLatest
      summary: Names the card that an undo would take back.
      responses:
        "200": {$ref: "#/components/responses/UndoTarget"}
        default: {$ref: "#/components/responses/Refusal"}
    post:
      operationId: undoLatest
      summary: Takes back the newest card that changed files and skips saves. It refuses one that has uncertain files.
      responses:
        "200": {$ref: "#/components/responses/Result"}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/checkpoints:
    get:
      operationId: listCheckpoints
      summary: Lists the cards that have a checkpoint, latest first.
      parameters:
        - {$ref: "#/components/parameters/limit"}
      responses:
        "200":
          description: A result, and more.
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Result"}]
                properties:
                  checkpoints: {type: array, items: {$ref: "#/components/schemas/Card"}}
                  more: {type: boolean}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/checkpoints/{id}/review:
    get:
      operationId: reviewCheckpoint
      summary: Gives what differs now, with hunks numbered from 1 in each file.
      parameters:
        - {$ref: "#/components/parameters/id"}
      responses:
        "200":
          description: A result, and more.
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Result"}]
                properties:
                  diffs: {type: array, items: {$ref: "#/components/schemas/Diff"}}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/checkpoints/{id}/restore:
    post:
      operationId: restoreCheckpoint
      summary: Puts back all, a file, or a hunk of that file.
      parameters:
        - {$ref: "#/components/parameters/id"}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                file: {type: string}
                hunk: {type: integer}
                revision:
                  type: string
                  description: >-
                    The review's revision, the file_revision or one of the hunk_revisions. If what it names has changed,
                    nothing is done and the result is stale. A hunk is found by its own revision, whatever its number has become.
      responses:
        "200": {$ref: "#/components/responses/Result"}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/swarm:
    post:
      operationId: startWorker
      summary: Starts a worker and answers at once.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [instruction]
              properties:
                instruction: {type: string}
                context: {type: string}
                workspace_id: {type: string, description: "The id of a listed workspace, or a path."}
                model: {type: string}
                agent: {type: string}
      responses:
        "200":
          description: A result, and more.
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Result"}]
                properties:
                  worker: {$ref: "#/components/schemas/Worker"}
        default: {$ref: "#/components/responses/Refusal"}
    get:
      operationId: listWorkers
      summary: Lists the workers of this run.
      responses:
        "200":
          description: A result, and more.
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Result"}]
                properties:
                  workers: {type: array, items: {$ref: "#/components/schemas/Worker"}}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/swarm/{name}/cancel:
    post:
      operationId: cancelWorker
      summary: Stops a worker.
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/Result"}
        default: {$ref: "#/components/responses/Refusal"}
  /api/workspace/list:
    get:
      operationId: listWorkspaces
      summary: Gives the served workspace and the listed ones.
      responses:
        "200":
          description: A result, and more.
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Result"}]
                properties:
                  root: {type: string}
                  reason: {type: string}
                  problem: {type: string, description: "Why there is no root."}
                  workspaces: {type: array, items: {$ref: "#/components/schemas/Workspace"}}
        default: {$ref: "#/components/responses/Refusal"}
  /api/workspace/switch:
    post:
      operationId: switchWorkspace
      summary: Makes a folder, or a listed workspace, the active one.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                path: {type: string}
                workspace_id: {type: string}
      responses:
        "200":
          description: A result, and more.
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Result"}]
                properties:
                  workspace: {$ref: "#/components/schemas/Workspace"}
        default: {$ref: "#/components/responses/Refusal"}
  /api/workspace/clone:
    post:
      operationId: cloneWorkspace
      summary: Clones a repository and switches to it.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [url]
              properties:
                url: {type: string}
                path: {type: string}
      responses:
        "200":
          description: A result, and more.
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Result"}]
                properties:
                  workspace: {$ref: "#/components/schemas/Workspace"}
        default: {$ref: "#/components/responses/Refusal"}
  /api/workspace/extra-roots:
    get:
      operationId: listExtraRoots
      summary: Lists what tools may reach outside the workspace.
      responses:
        "200":
          description: A result, and more.
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Result"}]
                properties:
                  extra_roots: {type: array, items: {$ref: "#/components/schemas/Grant"}}
                  grants: {type: array, items: {$ref: "#/components/schemas/Grant"}, description: "Those that expire."}
        default: {$ref: "#/components/responses/Refusal"}
    put:
      operationId: setExtraRoots
      summary: Replaces all extra roots, or none if one is refused.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [extra_roots]
              properties:
                extra_roots: {type: array, items: {$ref: "#/components/schemas/Grant"}}
      responses:
        "200":
          description: A result, and more.
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Result"}]
                properties:
                  extra_roots: {type: array, items: {$ref: "#/components/schemas/Grant"}}
                  grants: {type: array, items: {$ref: "#/components/schemas/Grant"}, description: "Those that expire."}
        default: {$ref: "#/components/responses/Refusal"}
  /api/workspace/grants/{id}:
    delete:
      operationId: revokeGrant
      summary: Removes one extra root or grant.
      parameters:
        - {$ref: "#/components/parameters/id"}
      responses:
        "200": {$ref: "#/components/responses/Result"}
        default: {$ref: "#/components/responses/Refusal"}
  /api/workspace/rules:
    get:
      operationId: listRules
      summary: Lists the rules that always allow a command.
      responses:
        "200":
          description: A result, and more.
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Result"}]
                properties:
                  rules: {type: array, items: {type: object, properties: {id: {type: string}, words: {type: array, items: {type: string}}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /api/workspace/rules/{id}:
    delete:
      operationId: removeRule
      summary: Removes one rule.
      parameters:
        - {$ref: "#/components/parameters/id"}
      responses:
        "200": {$ref: "#/components/responses/Result"}
        default: {$ref: "#/components/responses/Refusal"}
  /api/chat/stream:
    post:
      operationId: chat
      summary: Runs one turn of the agent. Closing the stream cancels it.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [message]
              properties:
                message: {type: string}
                conversation: {type: string, description: "Goes on with this one."}
                model: {type: string}
                agent: {type: string}
                path: {type: string, description: "The open file."}
                line: {type: integer}
                column: {type: integer}
                selection: {type: string}
                selection_line: {type: integer}
                unsaved: {type: boolean}
      responses:
        "200":
          description: "Events named by their type, with the data of `kazma ask --json`. The last is done."
          content: {text/event-stream: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Refusal"}
  /api/chat/models:
    get:
      operationId: listModels
      summary: Lists who can answer.
      responses:
        "200":
          description: A result, and more.
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Result"}]
                properties:
                  choices: {type: array, items: {type: object, properties: {model: {type: string}, agent: {type: string}, label: {type: string}}}}
                  problem: {type: string, description: "Why the default cannot."}
        default: {$ref: "#/components/responses/Refusal"}
  /api/chat/conversations:
    get:
      operationId: listConversations
      summary: Lists the conversations, latest first.
      responses:
        "200":
          description: A result, and more.
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Result"}]
                properties:
                  conversations: {type: array, items: {type: object, properties: {id: {type: string}, title: {type: string}, updated: {type: string}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /api/chat/conversations/{id}:
    get:
      operationId: showConversation
      summary: Gives the events of a conversation.
      parameters:
        - {$ref: "#/components/parameters/id"}
      responses:
        "200":
          description: A result, and more.
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Result"}]
                properties:
                  events: {type: array, items: {type: object}}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/locate:
    get:
      operationId: locate
      summary: "Finds files by whatever a person types or pastes, such as an absolute path with a line and a column."
      parameters:
        - {name: q, in: query, schema: {type: string}}
      responses:
        "200":
          description: A result, and more.
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Result"}]
                properties:
                  paths: {type: array, items: {type: string}}
                  more: {type: boolean}
                  line: {type: integer}
                  column: {type: integer}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/sync:
    post:
      operationId: syncDocument
      summary: "Merges what has happened to a file into an editor's text, and follows the file if a card has moved it. It writes nothing."
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/EditedDocument"}}}
      responses:
        "200":
          description: A result, and more.
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Result"}]
                properties:
                  synced: {$ref: "#/components/schemas/Synced"}
                  lang: {type: string}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/create:
    post:
      operationId: create
      summary: "Makes an empty file or folder at once. Only the web editor may call it."
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                path: {type: string, description: "Ends in a slash for a folder."}
      responses:
        "200": {$ref: "#/components/responses/Result"}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/drafts:
    put:
      operationId: saveDraft
      summary: "Stores a file's unsaved text."
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/EditedDocument"}}}
      responses:
        "200": {$ref: "#/components/responses/Result"}
        default: {$ref: "#/components/responses/Refusal"}
    delete:
      operationId: dropDraft
      summary: "Forgets a file's unsaved text."
      parameters:
        - {name: path, in: query, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/Result"}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/drafts/adopt:
    post:
      operationId: adoptDrafts
      summary: "Gives the unsaved text of this server and of screens that have ended. Only the web editor may call it."
      responses:
        "200":
          description: A result, and more.
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Result"}]
                properties:
                  drafts: {type: array, items: {type: object, properties: {base: {$ref: "#/components/schemas/Document"}, content: {type: string}, lang: {type: string}}}}
                  problem: {type: string, description: "Why some drafts could not be read."}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/jobs:
    post:
      operationId: startJob
      summary: "Starts a typed command at once, unconfined, in a terminal and with no time limit. Only the web editor may call it."
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                command: {type: string}
                columns: {type: integer}
                without_undo: {type: boolean}
      responses:
        "200":
          description: A result, and more.
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Result"}]
                properties:
                  cause: {type: string, description: "Why the command could not have been undone."}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/jobs/{id}/input:
    post:
      operationId: typeIntoJob
      summary: "Types a line into a running job. Only the web editor may call it."
      parameters:
        - {$ref: "#/components/parameters/id"}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                line: {type: string}
      responses:
        "200": {$ref: "#/components/responses/Result"}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/cards/{id}/withdraw:
    post:
      operationId: withdrawCard
      summary: "Withdraws a pending card, so that its agent reads a newer message."
      parameters:
        - {$ref: "#/components/parameters/id"}
      responses:
        "200": {$ref: "#/components/responses/Result"}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/cards/{id}/repropose:
    post:
      operationId: proposeAgain
      summary: Makes a new card of what a finished card proposed and the files do not have.
      parameters:
        - {$ref: "#/components/parameters/id"}
      responses:
        "200": {$ref: "#/components/responses/Result"}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/turns:
    get:
      operationId: listTurns
      summary: "Lists the turns of all agents, newest first."
      parameters:
        - {$ref: "#/components/parameters/limit"}
      responses:
        "200":
          description: A result, and more.
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Result"}]
                properties:
                  turns: {type: array, items: {$ref: "#/components/schemas/Turn"}}
                  more: {type: boolean}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/turns/{id}/rewind:
    get:
      operationId: previewRewind
      summary: "Says what a rewind to just before a turn would do."
      parameters:
        - {$ref: "#/components/parameters/id"}
      responses:
        "200":
          description: A result, and more.
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Result"}]
                properties:
                  blocked: {type: boolean, description: "The files cannot be rewound. The output says why."}
                  prompt: {type: string}
        default: {$ref: "#/components/responses/Refusal"}
    post:
      operationId: rewind
      summary: "Takes back a turn and the later ones of its conversation. An undo of the card in the result reverses that."
      parameters:
        - {$ref: "#/components/parameters/id"}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                only: {type: string, enum: [files, conversation], description: "Both, if left out."}
      responses:
        "200":
          description: A result, and more.
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Result"}]
                properties:
                  conversation: {type: string, description: "The conversation to go on with."}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/review:
    get:
      operationId: review
      summary: "Lists the files and the comments of a turn, a card or a range of commits, or else of the working tree."
      parameters:
        - {$ref: "#/components/parameters/turn"}
        - {$ref: "#/components/parameters/card"}
        - {$ref: "#/components/parameters/range"}
        - {$ref: "#/components/parameters/whole"}
      responses:
        "200":
          description: A result, and more.
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Result"}]
                properties:
                  review: {$ref: "#/components/schemas/Review"}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/review/rows:
    get:
      operationId: reviewRows
      summary: "Gives the rows of one file of a review."
      parameters:
        - {$ref: "#/components/parameters/turn"}
        - {$ref: "#/components/parameters/card"}
        - {$ref: "#/components/parameters/range"}
        - {$ref: "#/components/parameters/whole"}
        - {name: path, in: query, schema: {type: string}}
        - {name: version, in: query, schema: {type: string}}
        - {name: unfold, in: query, schema: {type: string}, description: "Lines of the new file to show, such as 1-20,41-60."}
        - {name: hide_whitespace, in: query, schema: {type: integer, enum: [0, 1]}}
      responses:
        "200":
          description: A result, and more.
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Result"}]
                properties:
                  rows: {type: array, items: {$ref: "#/components/schemas/Row"}}
                  version: {type: string}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/review/search:
    get:
      operationId: searchReview
      summary: "Finds the lines of a review's hunks that hold a text, in any case."
      parameters:
        - {$ref: "#/components/parameters/turn"}
        - {$ref: "#/components/parameters/card"}
        - {$ref: "#/components/parameters/range"}
        - {$ref: "#/components/parameters/whole"}
        - {name: q, in: query, required: true, schema: {type: string}}
        - {name: limit, in: query, schema: {type: integer, minimum: 0, default: 100}}
      responses:
        "200":
          description: A result, and more.
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Result"}]
                properties:
                  lines:
                    type: array
                    items:
                      type: object
                      properties:
                        path: {type: string}
                        old: {type: integer}
                        new: {type: integer}
                        text: {type: string}
                  more: {type: boolean}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/review/seen:
    post:
      operationId: setSeen
      summary: "Marks a file as seen, or removes its mark."
      parameters:
        - {$ref: "#/components/parameters/turn"}
        - {$ref: "#/components/parameters/card"}
        - {$ref: "#/components/parameters/range"}
        - {$ref: "#/components/parameters/whole"}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                path: {type: string}
                version: {type: string, description: "The file's, from the review. If the file has changed since, nothing is done and the result is stale."}
                seen: {type: boolean}
      responses:
        "200": {$ref: "#/components/responses/Result"}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/review/take-back:
    post:
      operationId: takeBack
      summary: "Reverses a part of a change in the file. An undo of the card in the result brings it back."
      parameters:
        - {$ref: "#/components/parameters/turn"}
        - {$ref: "#/components/parameters/card"}
        - {$ref: "#/components/parameters/range"}
        - {$ref: "#/components/parameters/whole"}
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/Part"}}}
      responses:
        "200": {$ref: "#/components/responses/Result"}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/review/stage:
    post:
      operationId: stagePart
      summary: "Stages a part of a change."
      parameters:
        - {$ref: "#/components/parameters/turn"}
        - {$ref: "#/components/parameters/card"}
        - {$ref: "#/components/parameters/range"}
        - {$ref: "#/components/parameters/whole"}
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/Part"}}}
      responses:
        "200": {$ref: "#/components/responses/Result"}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/review/leave-out:
    post:
      operationId: leaveOut
      summary: "Leaves a part of a change out of a pending card."
      parameters:
        - {$ref: "#/components/parameters/turn"}
        - {$ref: "#/components/parameters/card"}
        - {$ref: "#/components/parameters/range"}
        - {$ref: "#/components/parameters/whole"}
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/Part"}}}
      responses:
        "200": {$ref: "#/components/responses/Result"}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/review/put-back:
    post:
      operationId: putBack
      summary: "Puts a part that was left out back on a pending card."
      parameters:
        - {$ref: "#/components/parameters/turn"}
        - {$ref: "#/components/parameters/card"}
        - {$ref: "#/components/parameters/range"}
        - {$ref: "#/components/parameters/whole"}
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/Part"}}}
      responses:
        "200": {$ref: "#/components/responses/Result"}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/comments:
    get:
      operationId: listComments
      summary: "Lists the unsent comments. The output is the message that an agent would get."
      responses:
        "200":
          description: A result, and more.
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Result"}]
                properties:
                  comments: {type: array, items: {$ref: "#/components/schemas/Comment"}}
        default: {$ref: "#/components/responses/Refusal"}
    post:
      operationId: addComment
      summary: "Comments on a file as a review shows it. With no review and no version, it may be any file of the working tree."
      parameters:
        - {$ref: "#/components/parameters/turn"}
        - {$ref: "#/components/parameters/card"}
        - {$ref: "#/components/parameters/range"}
        - {$ref: "#/components/parameters/whole"}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                path: {type: string}
                version: {type: string, description: "The file's, from the review. If the file has changed since, nothing is done and the result is stale."}
                line: {type: integer, description: "0 for the whole file."}
                end: {type: integer}
                old: {type: boolean, description: "The lines are those before the change."}
                text: {type: string}
      responses:
        "200":
          description: A result, and more.
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Result"}]
                properties:
                  comment: {$ref: "#/components/schemas/Comment"}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/comments/{id}:
    put:
      operationId: editComment
      summary: "Replaces the text of a comment."
      parameters:
        - {$ref: "#/components/parameters/id"}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                text: {type: string}
      responses:
        "200": {$ref: "#/components/responses/Result"}
        default: {$ref: "#/components/responses/Refusal"}
    delete:
      operationId: removeComment
      summary: "Removes a comment."
      parameters:
        - {$ref: "#/components/parameters/id"}
      responses:
        "200": {$ref: "#/components/responses/Result"}
        default: {$ref: "#/components/responses/Refusal"}
  /api/ide/comments/send:
    post:
      operationId: sendComments
      summary: "Delivers the unsent comments and the list of what was taken back. The output is that message."
      parameters:
        - {$ref: "#/components/parameters/turn"}
        - {$ref: "#/components/parameters/card"}
        - {$ref: "#/components/parameters/range"}
        - {$ref: "#/components/parameters/whole"}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                to: {type: string, enum: [chat, request, reject, client], description: "The chat of the web editor, the agent whose card asks for a review, the agent of a card that is rejected, or the caller."}
                card: {type: string, description: "For request and reject."}
                revision: {type: string}
                read: {type: array, description: "The files that then count as seen.", items: {type: object, properties: {path: {type: string}, version: {type: string}}}}
      responses:
        "200": {$ref: "#/components/responses/Result"}
        default: {$ref: "#/components/responses/Refusal"}
  /api/workspace/list/{id}:
    delete:
      operationId: removeWorkspace
      summary: "Takes a workspace off the list. Its files and cards stay."
      parameters:
        - {$ref: "#/components/parameters/id"}
      responses:
        "200":
          description: A result, and more.
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Result"}]
                properties:
                  workspace: {type: object}
        default: {$ref: "#/components/responses/Refusal"}
  /api/chat:
    get:
      operationId: chatState
      summary: "Gives the chat of the web editor, whose turns go on without a connection."
      parameters:
        - {name: transcript, in: query, schema: {type: string}, description: "From the last answer."}
        - {name: from, in: query, schema: {type: integer}, description: "How many events of that transcript you have."}
      responses:
        "200":
          description: A result, and more.
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Result"}]
                properties:
                  conversation: {type: string, description: "0 until its first turn has ended."}
                  transcript: {type: string, description: "Changes when the events are replaced, and not just added to."}
                  from: {type: integer, description: "The index of the first of the events."}
                  events: {type: array, items: {type: object}}
                  running: {type: boolean}
                  waiting: {type: array, items: {type: string}, description: "The messages that the agent has not got yet."}
                  mode: {type: string}
        default: {$ref: "#/components/responses/Refusal"}
  /api/chat/send:
    post:
      operationId: sendMessage
      summary: "Starts a turn in that chat, and answers at once. During a turn, the agent gets the message at its next step."
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                message: {type: string}
                model: {type: string}
                agent: {type: string}
                path: {type: string}
                line: {type: integer}
                column: {type: integer}
                selection: {type: string}
                selection_line: {type: integer}
                unsaved: {type: boolean}
      responses:
        "200": {$ref: "#/components/responses/Result"}
        default: {$ref: "#/components/responses/Refusal"}
  /api/chat/stop:
    post:
      operationId: stopTurn
      summary: "Cancels the turn of that chat."
      responses:
        "200":
          description: A result, and more.
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Result"}]
                properties:
                  unsent: {type: array, items: {type: string}, description: "The messages that were waiting, which are not sent."}
        default: {$ref: "#/components/responses/Refusal"}
  /api/chat/open:
    post:
      operationId: openConversation
      summary: "Makes that chat go on with a stored conversation, or start a new one."
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                conversation: {type: string}
      responses:
        "200": {$ref: "#/components/responses/Result"}
        default: {$ref: "#/components/responses/Refusal"}
  /api/chat/mode:
    get:
      operationId: mode
      summary: "Gives the mode of the server's agents."
      responses:
        "200":
          description: A result, and more.
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Result"}]
                properties:
                  mode: {type: string}
                  modes: {type: array, items: {type: object, properties: {name: {type: string}, about: {type: string}}}}
                  carry_out_plan: {type: string, description: "The message that has a plan carried out."}
        default: {$ref: "#/components/responses/Refusal"}
    put:
      operationId: setMode
      summary: "Sets the mode of the server's agents, also for a running turn."
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                mode: {type: string, enum: [ask, plan, edits, sandbox]}
      responses:
        "200":
          description: A result, and more.
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Result"}]
                properties:
                  mode: {type: string}
                  modes: {type: array, items: {type: object, properties: {name: {type: string}, about: {type: string}}}}
                  carry_out_plan: {type: string, description: "The message that has a plan carried out."}
        default: {$ref: "#/components/responses/Refusal"}
  /api/events:
    get:
      operationId: events
      summary: Follows the served workspace.
      responses:
        "200":
          description: "The events workspace {root}, cards {cards}, files {paths, all, git, ignored}, workers {workers} and chat {}."
          content: {text/event-stream: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Refusal"}
  /api/openapi.yaml:
    get:
      operationId: describe
      summary: Gives this description.
      responses:
        "200":
          description: "This file."
          content: {application/yaml: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Refusal"}

components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: The token in the URL that `kazma serve` printed.}
  parameters:
    id: {name: id, in: path, required: true, schema: {type: string}}
    wait: {name: wait, in: query, schema: {type: integer, enum: [0, 1]}, description: "With 1, a card is followed to its outcome."}
    accept: {name: accept, in: query, schema: {type: integer, enum: [0, 1]}, description: "With 1, the card is accepted at once. Only the web editor may ask for that."}
    turn: {name: turn, in: query, schema: {type: string}, description: The turn to review.}
    card: {name: card, in: query, schema: {type: string}, description: The card to review.}
    range: {name: range, in: query, schema: {type: string}, description: "The commits to review: A..B, A...B or one commit."}
    whole: {name: whole, in: query, schema: {type: integer, enum: [0, 1]}, description: "With 1, a file shows all of its change, and not only what is new since it was seen."}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 0, default: 100}, description: 0 is all.}
  responses:
    UndoTarget:
      description: A result that names the card. If any file is uncertain, its output is a question for the user.
      content:
        application/json:
          schema:
            allOf: [{$ref: "#/components/schemas/Result"}]
            properties:
              uncertain: {type: array, items: {type: string}}
              summary: {type: string}
    Result:
      description: What came of the call.
      content: {application/json: {schema: {$ref: "#/components/schemas/Result"}}}
    Refusal:
      description: >-
        400 a request that cannot be carried out, 401 no token, 403 a foreign Host or Origin, or what only the web editor may do, 404 no such route or card,
        405 another method, 408 a slow body, 409 another workspace or none, 413 a body past limits.patch_bytes.
      content: {application/json: {schema: {$ref: "#/components/schemas/Result"}}}
  schemas:
    HunkRef:
      type: object
      additionalProperties: false
      properties:
        file: {type: string}
        hunk: {type: integer, description: "Counted from 1 in the file. The whole file, if left out."}
        revision: {type: string, description: "A hash of the hunk or the file. If that has changed, nothing is done."}
    Result:
      type: object
      required: [ok, status]
      properties:
        ok: {type: boolean, description: "The status is ok or pending."}
        status: {type: string, enum: [ok, pending, rejected, error]}
        output: {type: string}
        error: {type: string}
        card: {type: string}
        checkpoint: {type: string}
        exit_code: {type: integer}
        taken: {type: integer, description: "The hunks that were applied, if those are not all."}
        hunks: {type: integer, description: "The hunks that the card had, if not all were applied."}
        changed_git: {type: boolean, description: "HEAD, a branch, the stash or the index changed, and an undo would take that back."}
        needs_without_undo: {type: boolean, description: "The command was not started, since it could not have been undone."}
        files: {type: array, items: {type: string}}
        stale: {type: boolean, description: "The request named a version or revision that has changed."}
    Document:
      type: object
      description: "A file as read gives it."
      additionalProperties: false
      properties:
        path: {type: string}
        content: {type: string}
        encoding: {type: string}
        version: {type: string}
        read_at: {type: string}
    EditedDocument:
      type: object
      additionalProperties: false
      properties:
        base: {$ref: "#/components/schemas/Document"}
        content: {type: string, description: "The text in the editor."}
    Synced:
      type: object
      description: "It has no disk if the file is gone."
      additionalProperties: false
      properties:
        disk: {$ref: "#/components/schemas/Document"}
        content: {type: string, description: "The text with both the edits and the changes on disk."}
        changes: {type: array, description: "The runs of lines in which that differs from the edited text, counted from 0.", items: {type: object, properties: {old_from: {type: integer}, old_to: {type: integer}, new_from: {type: integer}, new_to: {type: integer}}}}
        parts: {type: array, description: "In place of the content, if the two sides conflict.", items: {type: object, properties: {conflict: {type: boolean}, disk: {type: string}, edited: {type: string}}}}
    Turn:
      type: object
      additionalProperties: false
      properties:
        id: {type: string}
        conversation: {type: string}
        source: {type: string}
        prompt: {type: string}
        files: {type: integer}
        added: {type: integer}
        removed: {type: integer}
        mode: {type: string}
        started: {type: string}
        running: {type: boolean}
        rewound_by: {type: string, description: "The card of the rewind."}
        summary: {type: string}
    Review:
      type: object
      additionalProperties: false
      properties:
        title: {type: string}
        live: {type: boolean, description: "It follows the files on disk."}
        notes: {type: array, items: {type: string}}
        files: {type: array, items: {$ref: "#/components/schemas/ReviewFile"}}
        comments: {type: array, items: {$ref: "#/components/schemas/Comment"}}
        unsent: {type: string, description: "What sending would deliver, in a few words."}
        unsent_count: {type: integer}
        can_take_back: {type: boolean}
        can_stage: {type: boolean}
        can_leave_out: {type: boolean}
        requests: {type: array, items: {$ref: "#/components/schemas/Card"}, description: "The cards of agents that wait for this review."}
        turn: {$ref: "#/components/schemas/Turn"}
        card: {$ref: "#/components/schemas/Card"}
        about: {type: array, items: {type: string}}
    ReviewFile:
      type: object
      additionalProperties: false
      properties:
        path: {type: string}
        version: {type: string, description: "Stands for the change as it is shown."}
        labels: {type: array, items: {type: string}}
        notes: {type: array, items: {type: string}}
        added: {type: integer}
        removed: {type: integer}
        rows: {type: integer, description: "About how many rows it has."}
        seen: {type: boolean}
        only_new: {type: boolean, description: "Only what has changed since it was seen is shown."}
        left_out: {type: boolean}
    Row:
      type: object
      additionalProperties: false
      properties:
        kind: {type: string, enum: [context, added, removed, heading, fold]}
        old: {type: integer}
        new: {type: integer}
        hunk: {type: integer, description: "Counted from 1 in the file."}
        index: {type: integer, description: "Of a changed line in its hunk. 0 if left out."}
        folded: {type: integer, description: "How many lines a fold or a heading stands for."}
        text: {type: array, items: {type: string}, description: "The line in pieces. Every second one is a changed word."}
        remark: {type: string}
        moved: {type: object, description: "The other end of moved code.", properties: {path: {type: string}, line: {type: integer}, first: {type: boolean}, edited: {type: boolean}}}
        out: {type: boolean, description: "The line was taken back, or left out of the card."}
    Part:
      type: object
      additionalProperties: false
      properties:
        path: {type: string}
        version: {type: string, description: "The file's, from the review. If the file has changed since, nothing is done and the result is stale."}
        lines: {type: object, additionalProperties: {type: array, items: {type: integer}}, description: "The indexes of lines by the number of their hunk. An empty list is the whole hunk. The whole file, if left out."}
    Comment:
      type: object
      additionalProperties: false
      properties:
        id: {type: string}
        path: {type: string}
        line: {type: integer}
        end: {type: integer}
        old: {type: boolean}
        text: {type: string}
        changed: {type: boolean}
        gone: {type: boolean}
        in: {type: string, description: "The review whose lines are counted, if they are not in the working tree."}
        remark: {type: string}
    Entry:
      type: object
      required: [name, path]
      properties:
        name: {type: string}
        path: {type: string}
        folder: {type: boolean}
        link: {type: string}
    Match:
      type: object
      required: [path, line, column, text, kind]
      properties:
        path: {type: string}
        line: {type: integer}
        column: {type: integer}
        text: {type: string}
        kind: {type: string, description: "text, or the kind of definition."}
        name: {type: string}
        container: {type: string}
        signature: {type: string}
        excerpt: {type: array, items: {type: string}, description: "A little of the text before the match, the match, and some text after it."}
    Patch:
      type: object
      properties:
        path: {type: string}
        old_string: {type: string}
        new_string: {type: string}
        replace_all: {type: boolean}
        patch: {type: string, description: "A unified diff or a Begin Patch envelope, in place of the strings."}
    Change:
      type: object
      required: [path, staged, unstaged]
      properties:
        path: {type: string}
        from: {type: string}
        staged: {type: string, description: "Git's letter, or empty."}
        unstaged: {type: string, description: "The same, or ? for untracked and U for conflicted."}
    Diff:
      type: object
      description: "One file's change. If it has an edit, that is the user's own version, which is applied in its place."
      required: [path, op, first_hunk, hunks, changes]
      properties:
        path: {type: string}
        from: {type: string}
        op: {type: string, enum: [create, delete, move, edit]}
        labels: {type: array, items: {type: string}}
        notes: {type: array, items: {type: string}}
        first_hunk: {type: integer, description: "0 where the hunks are not the proposed ones, and so have no numbers."}
        hunks: {type: integer, description: "A change with no lines counts as one."}
        added: {type: integer}
        removed: {type: integer}
        editable: {type: boolean}
        dropped: {type: array, items: {type: integer}, description: "The hunks that the user has left out of a pending card."}
        dropped_lines:
          type: object
          additionalProperties: {type: array, items: {type: integer}}
          description: "The single lines that the user has left out of other hunks, by hunk number, as indexes into the proposed hunk. `changes` is without them."
        edit: {$ref: "#/components/schemas/Diff"}
        revision: {type: string, description: "In a checkpoint's review, names all of it."}
        file_revision: {type: string, description: "In a checkpoint's review, names this file's part."}
        hunk_revisions: {type: array, items: {type: string}, description: "In a checkpoint's review, name each hunk by its content."}
        changes: {type: array, items: {$ref: "#/components/schemas/Hunk"}}
    Hunk:
      type: object
      required: [number, old_start, new_start, lines]
      properties:
        number: {type: integer}
        old_start: {type: integer}
        new_start: {type: integer}
        lines: {type: array, items: {type: string}, description: "Each starts with a space, - or +, and has its ending."}
    Card:
      type: object
      required: [id, tool, source, status, summary]
      properties:
        id: {type: string}
        tool: {type: string}
        source: {type: string}
        status: {type: string, enum: [pending, applying, running, applied, failed, rejected, withdrawn, interrupted]}
        summary: {type: string}
        state: {type: string, description: "The status, or undone, or stopped for a command that was cancelled."}
        kind: {type: string}
        revision: {type: string, description: "Changes whenever the user's choices or edits on the card do."}
        files: {type: integer}
        hunks: {type: integer}
        added: {type: integer}
        removed: {type: integer}
        created: {type: string, format: date-time}
        decided: {type: string, format: date-time}
        decided_by: {type: string}
        turn: {type: string, description: "The turn that it belongs to."}
        intent: {type: string, description: "What the agent said as it made the call."}
        taken: {type: integer, description: "How many of its hunks were applied."}
        changed: {type: integer, description: "The files in its checkpoint."}
        decided_with: {type: string, description: "For a card inside a sandbox, the sandbox's card that its change was decided with."}
        undone_by: {type: string}
        pruned: {type: boolean}
    Detail:
      type: object
      allOf: [{$ref: "#/components/schemas/Card"}]
      required: [diffs, effects, runs]
      properties:
        diffs: {type: array, items: {$ref: "#/components/schemas/Diff"}, description: "The proposal with the user's choices, or once accepted, what was applied."}
        reshaped: {type: array, items: {type: string}, description: "The changes of mode, name or kind that accepting would make."}
        taken: {type: integer, description: "How many hunks accepting would apply."}
        unapplied: {type: array, items: {$ref: "#/components/schemas/Diff"}, description: "The user's edits of a card that was decided without them."}
        effects: {type: array, items: {$ref: "#/components/schemas/Diff"}, description: "What changed while it ran."}
        runs: {type: boolean}
        command: {type: object, properties: {text: {type: string}, preview: {type: string}}}
        errand: {type: object, properties: {text: {type: string}, preview: {type: string}}}
        grant: {type: object, properties: {path: {type: string}, mode: {type: string}, reason: {type: string}}}
        sandbox:
          type: object
          description: The sandbox whose change this is. While it is working, a decision must name the card's revision.
          properties:
            name: {type: string}
            working: {type: boolean}
            commits: {type: array, items: {type: string}}
            left_behind: {type: array, items: {type: string}}
        about: {type: array, items: {type: string}}
        warnings: {type: array, items: {type: string}}
        rules: {type: array, items: {type: array, items: {type: string}}, description: "What always would allow."}
        result: {type: object, description: "The outcome, or the output so far."}
        forecast: {type: object, additionalProperties: {type: array, items: {type: string}}, description: "Lists named merged, conflicts and problems."}
        view:
          type: object
          description: The card in words, as every front end draws it.
          properties:
            heading: {type: string}
            sections:
              type: array
              description: In reading order. One whose kind is diffs, unapplied or effects stands for the field of that name.
              items: {type: object, properties: {kind: {type: string}, title: {type: string}, text: {type: string}}}
            findings: {type: array, items: {type: object, properties: {blocks: {type: boolean}, text: {type: string}}}, description: "The forecast in words."}
            actions: {type: array, items: {type: string, enum: [accept, reject, choose, always, unconfine, cancel, undo]}}
            accept_label: {type: string}
            rules: {type: string}
    Grant:
      type: object
      required: [path]
      properties:
        id: {type: string}
        path: {type: string}
        mode: {type: string, enum: [read, write]}
        label: {type: string}
        expires: {type: string, format: date-time}
    Workspace:
      type: object
      required: [id, root, active]
      properties:
        id: {type: string}
        root: {type: string}
        active: {type: boolean}
    Worker:
      type: object
      required: [name, task, root, state]
      properties:
        name: {type: string}
        task: {type: string}
        root: {type: string}
        state: {type: string}
        doing: {type: string}
        card: {type: string}
        calls: {type: integer}
        answer: {type: string}
        usage: {type: object}
        conversation: {type: string}
        turn: {type: string, description: "The stored turn that has ended."}
        mode: {enum: [ask, plan, edits, sandbox]}
        change:
          type: object
          description: "The turn's net change."
          properties:
            files: {type: integer}
            added: {type: integer}
            removed: {type: integer}
