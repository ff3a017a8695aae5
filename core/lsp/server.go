package lsp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"kazma/core/config"
	"kazma/core/shell"
	"kazma/gitread"
)

var errStopped = errors.New("it was stopped")

// server is one running language server.
type server struct {
	engine  *Engine
	name    string
	spec    config.LanguageServer
	started time.Time

	lifetime context.Context
	stop     context.CancelCauseFunc
	// ready closes once rpc and diagnose may be used, and ended closes once the process has exited.
	ready, ended chan struct{}
	rpc          protocol.Server
	diagnose     diagnoseFunc
	status       atomic.Pointer[status]
	// firstTimeout is the Unix time of the first timeout since the last answer, or 0.
	firstTimeout   atomic.Int64
	awaitedProject atomic.Bool

	// requestedEdit is the last edit that the server asked for. commandLock is held while a command may ask for one.
	requestedEdit atomic.Pointer[protocol.WorkspaceEdit]
	commandLock   sync.Mutex

	// sendLock keeps the notifications about documents in order.
	sendLock     chan struct{}
	mu           sync.Mutex
	documents    map[string]*document
	changedPaths map[string]bool
	version      int32
	// versionedDiagnostics is true once the server has sent diagnostics with a version.
	versionedDiagnostics bool
}

func startServer(e *Engine, name string, spec config.LanguageServer) *server {
	s := &server{
		engine: e, name: name, spec: spec, started: time.Now(), ready: make(chan struct{}), ended: make(chan struct{}),
		sendLock: make(chan struct{}, 1), documents: map[string]*document{}, changedPaths: map[string]bool{},
	}
	s.setStatus(status{Quiescent: true})
	s.lifetime, s.stop = context.WithCancelCause(context.Background())
	go func() {
		defer close(s.ended)
		s.stop(s.run())
	}()
	return s
}

func findProgram(settings config.Config, spec config.LanguageServer) (string, error) {
	program := settings.ExpandHome(spec.Command[0])
	if filepath.IsAbs(program) {
		return program, nil
	}
	return gitread.LookPath(settings.Env, program)
}

func (s *server) run() error {
	settings := s.engine.options.Config
	program, err := findProgram(settings, s.spec)
	if err != nil {
		return fmt.Errorf("%s is not on the PATH; install it, or set lsp.servers.%s.command in config.toml", s.spec.Command[0], s.name)
	}
	cmd := exec.CommandContext(s.lifetime, program, s.spec.Command[1:]...)
	cmd.Dir = s.engine.options.Root
	cmd.Env = shell.WithoutKeys(settings.CommandEnv())
	argv := cmd.Args
	if confine := s.engine.options.Confine; confine != nil {
		cleanup, err := confine(s.lifetime, cmd)
		if err != nil {
			return err
		}
		defer cleanup()
	}
	in, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	// When its input is closed, a server exits and ends its own children.
	cmd.Cancel = func() error {
		s.shutDown()
		return in.Close()
	}
	cmd.WaitDelay = time.Second
	ended := gitread.LogProcess(settings.Log, "language server", argv, cmd.Dir)
	if err := cmd.Start(); err != nil {
		ended(-1, err)
		return err
	}
	connected, disconnect := context.WithCancel(context.Background()) // the connection outlasts the lifetime, for shutDown
	defer disconnect()
	_, conn, rpc := protocol.NewClient(connected, client{server: s}, statusStream{jsonrpc2.NewHeaderStream(pipes{out, in}), s})
	s.rpc = rpc
	go func() {
		if err := s.initialize(); err != nil {
			s.stop(fmt.Errorf("it did not start: %w; run `%s` by hand to see why", err, s.spec.Command[0]))
			return
		}
		close(s.ready)
		<-conn.Done()
		s.stop(errors.New("it has ended, and is started again within a minute"))
	}()
	_ = cmd.Wait() // ProcessState says how it ended
	ended(cmd.ProcessState.ExitCode(), context.Cause(s.lifetime))
	return fmt.Errorf("it has ended (%s), and is started again within a minute", cmd.ProcessState)
}

// shutDown asks a running server to save its caches and exit. It does not wait long for one that hangs.
func (s *server) shutDown() {
	select {
	case <-s.ready:
	default:
		return
	}
	ctx, done := context.WithTimeout(context.Background(), time.Second)
	go func() {
		defer done()
		if s.rpc.Shutdown(ctx) == nil {
			_ = s.rpc.Exit(ctx) // closing its input ends it too
		}
	}()
	<-ctx.Done()
}

type pipes struct {
	io.Reader
	io.WriteCloser
}

func (s *server) initialize() error {
	root := s.engine.options.Root
	params := &protocol.InitializeParams{
		ProcessID: new(int32(os.Getpid())), ClientInfo: protocol.ClientInfo{Name: "kazma"},
		RootURI:      new(uri.File(root)), //nolint:staticcheck // some servers know no workspace folders
		Capabilities: capabilities(),
	}
	params.WorkspaceFolders = protocol.NewNullable(s.folders())
	if len(s.spec.Options) > 0 {
		options, err := json.Marshal(s.spec.Options)
		if err != nil {
			return fmt.Errorf("lsp.servers.%s.options: %w", s.name, err)
		}
		params.InitializationOptions = options
	}
	result, err := s.rpc.Initialize(s.lifetime, params)
	if err != nil || result == nil {
		return cmp.Or(err, errors.New("it did not say what it can do"))
	}
	s.diagnose = s.chooseDiagnoseFunc(result.Capabilities)
	if result.ServerInfo.Name == statusSender {
		s.setStatus(status{}) // assume that it is loading, because its first status may come after its first answer
	}
	return s.rpc.Initialized(s.lifetime, &protocol.InitializedParams{})
}
