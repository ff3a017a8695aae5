version: "2"

run:
  build-tags: [interop]
  allow-serial-runners: true

linters:
  default: standard
  enable: [depguard, errorlint, forbidigo, gocritic, misspell, nolintlint, revive, unconvert]
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    gocritic:
      disable-all: true
      enabled-checks: [initClause, ruleguard]
      settings:
        ruleguard: { rules: "${base-path}/cmd/internal/lintrules/rules.go", failOn: all }
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: context-as-argument
          arguments: [{ allowTypesBefore: "*testing.T,testing.TB,*testing.B" }]
        - name: error-return
        - name: indent-error-flow
        - name: receiver-naming
        - name: var-naming
    # Imports point one way: cmd -> tui -> core -> index -> gitread.
    depguard:
      rules:
        gitread:
          files: ["**/gitread/**", "!$test"]
          deny:
            - { pkg: kazma/index, desc: gitread is the bottom layer }
            - { pkg: kazma/core, desc: gitread is the bottom layer }
            - { pkg: kazma/tui, desc: gitread is the bottom layer }
            - { pkg: kazma/cmd, desc: gitread is the bottom layer }
        index:
          files: ["**/index/**", "!$test"]
          deny:
            - { pkg: kazma/core, desc: index may import gitread only }
            - { pkg: kazma/tui, desc: index may import gitread only }
            - { pkg: kazma/cmd, desc: index may import gitread only }
        core:
          files: ["**/core/**", "!$test"]
          deny:
            - { pkg: kazma/tui, desc: core knows no front end }
            - { pkg: kazma/cmd, desc: core knows no front end }
        pure:
          files: ["**/core/patch/**", "!$test"]
          deny:
            - { pkg: os, desc: core/patch takes bytes and returns bytes }
        tui:
          files: ["**/tui/**", "!$test"]
          deny:
            - { pkg: kazma/cmd, desc: the screen does not know the command line }
        panes:
          files: ["${base-path}/tui/*/**", "!${base-path}/tui/editor/**"]
          deny:
            - { pkg: kazma/tui/editor, desc: only the root model imports the editor; a pane declares the interface that it needs }
        front-ends:
          files: ["**/tui/**", "**/cmd/kazma/**", "**/cmd/internal/acp/**", "**/cmd/internal/mcp/**", "**/cmd/internal/web/**", "!$test"]
          deny:
            - { pkg: database/sql, desc: front ends call core/ide }
            - { pkg: kazma/core/internal/store, desc: front ends call core/ide }
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^exec\.Command(Context)?$
          msg: only the packages that own a kind of process may start one
        - pattern: ^os\.(Root\.)?(WriteFile|Create|CreateTemp|OpenFile|Remove|RemoveAll|Rename|Mkdir|MkdirAll|MkdirTemp|Chmod|Symlink|Link|Truncate)$
          msg: a workspace changes through the tool registry only
  exclusions:
    presets: [std-error-handling]
    rules:
      - linters: [forbidigo]
        path: (_test\.go$|/[a-z]+test/|^cmd/internal/bench/)
      # Packages that start processes.
      - linters: [forbidigo]
        path: ^(gitread|index|core/shell|core/lsp|core/internal/sandbox|core/agent/(acpclient|mcpclient))/
        text: exec\.Command
      # Package approval writes workspaces; the others write Kazma's own files, other agents' settings, and the caches of confined commands.
      - linters: [forbidigo]
        path: ^(gitread|index|core/(config|connect|debuglog|internal/(approval|baseline|confine|pack|sandbox|store)|shell))/
        text: "`(os|[a-zA-Z.]+)\\.(WriteFile|Create|CreateTemp|OpenFile|Remove|RemoveAll|Rename|Mkdir|MkdirAll|MkdirTemp|Chmod|Symlink|Link|Truncate)`"

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [kazma]
