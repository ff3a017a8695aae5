package acpclient

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	sdk "github.com/coder/acp-go-sdk"
	"github.com/tidwall/gjson"

	"kazma/core/config"
	"kazma/core/ide"
	"kazma/core/jsonrpc"
	"kazma/core/shell"
)

const (
	// startSeconds is the most that an agent has to start and open a session.
	startSeconds = 90
	// maxMessageBytes is the SDK's own limit on a message.
	maxMessageBytes = 10 << 20
)

// connection is a running agent with a session.
type connection struct {
	peer    *shell.Peer
	rpc     *sdk.Connection
	session sdk.SessionId
	// mode is the session mode that the agent must be in, if any, and inMode says that it is.
	mode   string
	inMode atomic.Bool
	// authMethods are the ways to log in that it offers.
	authMethods []string
	// turn is the latest one, which may be over.
	turn atomic.Pointer[turn]
	// pendingRequest is the latest request's channel, which closes when that has its answer.
	pendingRequest atomic.Pointer[chan struct{}]
	// receivedMessage is set by every message, and deaf once it can be neither read nor written.
	receivedMessage, disconnected, messageTooLong atomic.Bool
}

// connect starts the agent, and resumes its earlier session where it can.
func (e *external) connect(ctx context.Context, earlier sdk.SessionId, notice func(string)) error {
	settings := e.ws.Config()
	// It needs the vendors' keys, but not Kazma's own.
	env := slices.DeleteFunc(slices.Clone(settings.Env), func(entry string) bool { return strings.HasPrefix(entry, "KAZMA_API_KEY=") })
	argv := append([]string{settings.ExpandHome(e.spec.Command[0])}, e.spec.Command[1:]...)
	peer, err := shell.StartPeer(shell.PeerSpec{Argv: argv, Dir: e.ws.Root(), Env: env, Overrides: e.spec.Env, Log: settings.Log, Kind: "agent"})
	if errors.Is(err, shell.ErrNotInstalled) {
		install := "install it"
		if e.spec.Package != "" {
			install += " with `npm install -g " + e.spec.Package + "`"
		}
		return fmt.Errorf("%s cannot start: %w; %s, or set agents.%[1]s.command in %[4]s", e.name, err, install, settings.Path())
	} else if err != nil {
		return fmt.Errorf("%s cannot start: %w", e.name, err)
	}
	l := &connection{peer: peer}
	messages, pass := io.Pipe()
	l.rpc = sdk.NewConnection(l.handle, l, messages)
	l.rpc.SetLogger(slog.New(slog.DiscardHandler))
	go l.read(pass)
	e.connection = l

	starting, stop := context.WithTimeout(ctx, e.startTime())
	defer stop()
	switch err := l.open(starting, e, earlier, notice); {
	case err == nil:
		return nil
	case starting.Err() != nil:
		return fmt.Errorf("%s seems to hang: it did not answer within %d s of starting, so its processes were ended. Check that `%s` speaks ACP and asks for no login: %s",
			e.name, e.startTime()/time.Second, strings.Join(e.spec.Command, " "), e.stopProcess())
	default:
		return e.explain(err)
	}
}

func (e *external) startTime() time.Duration {
	return time.Duration(min(e.spec.TimeoutSeconds, startSeconds)) * time.Second
}

func (l *connection) open(ctx context.Context, e *external, earlier sdk.SessionId, notice func(string)) error {
	greeting, err := request[json.RawMessage](ctx, l, sdk.AgentMethodInitialize, sdk.InitializeRequest{
		ProtocolVersion: sdk.ProtocolVersionNumber, ClientInfo: &sdk.Implementation{Name: "kazma", Version: e.version},
		ClientCapabilities: sdk.ClientCapabilities{Fs: sdk.FileSystemCapabilities{ReadTextFile: true, WriteTextFile: true}},
	})
	if err != nil {
		return err
	}
	if version := gjson.GetBytes(greeting, "protocolVersion").Int(); version != sdk.ProtocolVersionNumber {
		return fmt.Errorf("it speaks version %d of ACP, and Kazma version %d; install a release that does too", version, sdk.ProtocolVersionNumber)
	}
	l.mode = cmp.Or(e.spec.Mode, config.AskingMode(gjson.GetBytes(greeting, "agentInfo.name").Str))
	for _, name := range gjson.GetBytes(greeting, "authMethods.#.name").Array() {
		l.authMethods = append(l.authMethods, name.Str)
	}
	if earlier != "" && gjson.GetBytes(greeting, "agentCapabilities.loadSession").Bool() {
		_, err := request[json.RawMessage](ctx, l, sdk.AgentMethodSessionLoad,
			sdk.LoadSessionRequest{SessionId: earlier, Cwd: e.ws.Root(), McpServers: []sdk.McpServer{}})
		l.session = earlier
		if err == nil {
			return nil
		}
	}
	opened, err := request[json.RawMessage](ctx, l, sdk.AgentMethodSessionNew, sdk.NewSessionRequest{Cwd: e.ws.Root(), McpServers: []sdk.McpServer{}})
	l.session = sdk.SessionId(gjson.GetBytes(opened, "sessionId").Str)
	if err == nil && earlier != "" {
		notice(e.name + " could not resume its session, and does not know the earlier turns.")
	}
	return err
}

// request asks the agent, one thing at a time.
func request[T any](ctx context.Context, l *connection, method string, params any) (T, error) {
	answered := make(chan struct{})
	defer close(answered)
	l.pendingRequest.Store(&answered)
	return sdk.SendRequest[T](l.rpc, ctx, method, params)
}

// read hands the agent's messages to the SDK, but takes updates itself: the SDK
// queues them, and drops the connection if a slow screen lets the queue fill.
func (l *connection) read(pass *io.PipeWriter) {
	defer pass.Close()
	var answered *chan struct{}
	defer func() {
		// An agent may answer and leave. Given both at once, the SDK picks either.
		l.disconnected.Store(true)
		if answered != nil {
			select {
			case <-*answered:
			case <-time.After(10 * time.Second): // it answered something else
			}
		}
	}()
	for message, err := range jsonrpc.Read(l.peer, maxMessageBytes-1) {
		if errors.Is(err, jsonrpc.ErrTooLong) {
			l.messageTooLong.Store(true)
			return
		}
		if errors.As(err, new(*json.SyntaxError)) {
			continue // such as a banner
		}
		l.receivedMessage.Store(true)
		switch {
		case message.Method == sdk.ClientMethodSessionUpdate:
			update := gjson.GetBytes(message.Params, "update")
			if update.Get("sessionUpdate").Str == "current_mode_update" {
				l.inMode.Store(false)
			}
			if t := l.turn.Load(); t != nil {
				t.update(update)
			}
		case message.ID != nil || message.Method == "$/cancel_request":
			if message.Method == "" {
				answered = l.pendingRequest.Load()
			}
			if _, err := pass.Write(message.Line); err != nil {
				return
			}
		}
	}
}

// Write sends to the agent.
func (l *connection) Write(message []byte) (int, error) {
	n, err := l.peer.Write(message)
	if err != nil {
		l.disconnected.Store(true)
	}
	return n, err
}

func (l *connection) broken() bool { return l.disconnected.Load() }

func (l *connection) cancel() {
	// An agent that does not get this is ended.
	_ = l.rpc.SendNotification(context.Background(), sdk.AgentMethodSessionCancel, sdk.CancelNotification{SessionId: l.session})
}

// handle answers the agent's requests.
func (l *connection) handle(ctx context.Context, method string, params json.RawMessage) (any, *sdk.RequestError) {
	answer := map[string]func(*turn, context.Context, gjson.Result) (any, error){
		sdk.ClientMethodSessionRequestPermission: (*turn).requestPermission,
		sdk.ClientMethodFsReadTextFile:           (*turn).readFile,
		sdk.ClientMethodFsWriteTextFile:          (*turn).writeFile,
	}[method]
	if answer == nil {
		return nil, sdk.NewMethodNotFound(method)
	}
	t := l.turn.Load()
	if t == nil || !t.beginRequest() {
		return nil, sdk.NewRequestError(sdk.NewInvalidRequest(nil).Code, "no prompt is under way", nil)
	}
	defer t.requests.Done()
	result, err := answer(t, ctx, gjson.ParseBytes(params))
	if err != nil {
		return nil, sdk.NewRequestError(sdk.NewInternalError(nil).Code, ide.ForModel(err), nil)
	}
	return result, nil
}
