version: "3"

tasks:
  run:
    desc: Open the screen; arguments go after --
    cmd: go run ./cmd/kazma tui {{.CLI_ARGS}}
    interactive: true

  build:
    desc: Build bin/kazma
    cmd: go build -buildvcs=auto -o bin/ ./cmd/kazma

  test:
    desc: Run the tests that need only Go and git
    cmd: go test ./... {{.CLI_ARGS}}

  cover:
    desc: Print the statement coverage of each package under core, and fail if core as a whole is under 85%
    cmds:
      - mkdir -p .tools
      - go test -coverpkg ./core/... -coverprofile .tools/cover.out ./core/...
      - awk -v least=85 -f .ci/cover.awk .tools/cover.out

  lint:
    desc: Run go vet and golangci-lint
    cmds:
      - go vet -tags interop ./...
      - golangci-lint run

  fmt:
    desc: Format the code
    cmd: golangci-lint fmt

  replay:
    desc: Propose, check and undo every commit of a repository (REPO, or this one)
    env:
      KAZMA_REPLAY: '{{.REPO | default .ROOT_DIR}}'
    cmd: go test ./cmd/kazma -run TestReplayOfARepository -v -count 1 -timeout 0

  soak:
    desc: Kill processes at random during CARDS cards, and during ROUNDS rounds of turns, rewinds, comments, hooks and sandboxes
    env:
      KAZMA_SOAK_CARDS: '{{.CARDS | default 10000}}'
      KAZMA_SOAK_ROUNDS: '{{.ROUNDS | default 300}}'
      KAZMA_SOAK_SEED: '{{.SEED | default (now | unixEpoch)}}'
    cmd: go test ./cmd/kazma -run TestSoak -v -count 1 -timeout 0

  undo:
    desc: Undo 10,000 random commands in random trees, with kills and a second writer
    env:
      KAZMA_UNDO_CASES: '{{.CASES | default 10000}}'
    cmd: go test ./cmd/kazma -run TestUndoAfterAnyCommand -count 1 -timeout 0

  eval:
    desc: Give twenty small tasks to the configured model (or MODEL); TASKS=regexp selects some
    env:
      KAZMA_EVAL: '{{.ROOT_DIR}}/.tools/eval'
      KAZMA_EVAL_MODEL: '{{.MODEL}}'
    cmd: go test ./core/agent/eval -run 'TestEval/({{.TASKS}})' -v -count 1 -timeout 0

  fuzz:
    desc: Fuzz each parser that Kazma wrote, one after another, for TIME (10m) each
    cmds:
      - for:
          - ./core/patch -fuzz FuzzUnified
          - ./core/patch -fuzz FuzzEnvelope
          - ./core/shell -fuzz FuzzOperands
          - ./gitread -fuzz FuzzArguments
          - ./core/agent/slash -fuzz FuzzCommand
        cmd: go test {{.ITEM}} -run '^$' -fuzztime {{.TIME | default "10m"}} {{.CLI_ARGS}}

  release:
    desc: Build archives and their checksums in dist/, without cgo
    vars:
      VERSION: {sh: git describe --tags --always --dirty}
      COMMIT: {sh: git rev-parse HEAD}
    cmds:
      - rm -rf dist
      - for:
          matrix: {OS: [linux, darwin, windows], ARCH: [amd64, arm64]}
        task: archive
        vars: {OS: '{{.ITEM.OS}}', ARCH: '{{.ITEM.ARCH}}', VERSION: '{{.VERSION}}', COMMIT: '{{.COMMIT}}'}
      - cd dist && shasum -a 256 kazma_* > SHA256SUMS

  archive:
    internal: true
    vars:
      NAME: kazma_{{.VERSION}}_{{.OS}}_{{.ARCH}}
      PROGRAM: dist/kazma{{if eq .OS "windows"}}.exe{{end}}
      FORMAT: '{{if eq .OS "windows"}}zip{{else}}tar.gz{{end}}'
    cmds:
      - >-
        CGO_ENABLED=0 GOOS={{.OS}} GOARCH={{.ARCH}} go build -trimpath -o {{.PROGRAM}}
        -ldflags '-s -w -X main.version={{.VERSION}} -X main.commit={{.COMMIT}}' ./cmd/kazma
      - git archive -o dist/{{.NAME}}.{{.FORMAT}} --prefix={{.NAME}}/ --add-file={{.PROGRAM}} HEAD README.md docs
      - rm {{.PROGRAM}}

  bench:
    desc: Measure every ratio in docs/performance.md; a benchmark whose peer is missing is skipped
    deps: [bench-tree]
    env:
      KAZMA_BENCH_TREE: '{{.TREE}}'
    cmd: go test -p 1 -tags interop -run '^$' -bench '{{.BENCH | default "."}}' -timeout 0 ./...

  bench-tree:
    internal: true
    status: ['git -C "{{.TREE}}" rev-parse -q --verify refs/tags/bench']
    cmds:
      - mkdir -p "{{.TREE}}"
      - cp -RL "$(go env GOROOT)/src/." "{{.TREE}}"
      - chmod -R u+w "{{.TREE}}"
      - git -C "{{.TREE}}" init -q
      - git -C "{{.TREE}}" add -A
      - git -C "{{.TREE}}" -c user.name=bench -c user.email=bench@example.com commit -q -m tree
      - git -C "{{.TREE}}" tag bench

vars:
  TREE: '{{.ROOT_DIR}}/.tools/gosrc'
