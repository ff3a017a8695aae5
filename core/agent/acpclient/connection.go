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
	// startSeconds is the longest time that an agent may take to start and open a session.
	startSeconds = 90
	// maxMessageBytes is the SDK's own limit on a message.
	maxMessageBytes = 10 << 20
)

// connection is a running agent with an open session.
type connection struct {
	peer    *shell.Peer
	rpc     *sdk.Connection
	session sdk.SessionId
	// mode is the session mode that the agent must be in, if any. inMode is true while it is known to be in that mode.
	mode   string
	inMode atomic.Bool
	// takesImages says that the agent accepts images in a prompt.
	takesImages bool
	// authMethods names the ways to log in that the agent offers.
	authMethods []string
	// turn is the latest turn, which may have ended.
	turn atomic.Pointer[turn]
	// pendingRequest belongs to Kazma's latest request, and closes when that request has returned.
	pendingRequest atomic.Pointer[chan struct{}]
	// receivedMessage is set by every message. disconnected is set once a read or a write has failed.
	receivedMessage, disconnected, messageTooLong atomic.Bool
}

// connect starts the agent, and resumes its earlier session where it can.
func (e *external) connect(ctx context.Context, earlier sdk.SessionId, notice func(string)) error {
	settings := e.ws.Config()
	// It needs the vendors' keys, but not Kazma's own.
	env := slices.DeleteFunc(slices.Clone(settings.Env), func(entry string) bool { return strings.HasPrefix(entry, "KAZMA_API_KEY=") })
	env = append(env, config.HooksOff) // its requests become cards over the protocol already
	argv := append([]string{settings.ExpandHome(e.spec.Command[0])}, e.spec.Command[1:]...)
	peer, err := e.ws.StartPeer(shell.PeerSpec{Argv: argv, Env: env, Overrides: e.spec.Env, Log: settings.Log, Kind: "agent"})
	if errors.Is(err, shell.ErrNotInstalled) {
		install := "install it"
		if e.spec.Package != "" {
			install += " with `npm install -g " + e.spec.Package + "`"
		}
		return fmt.Errorf("%s cannot start: %w; %s, or set agents.%[1]s.command in %[4]s", e.name, err, install, settings.Path())
	} else if err != nil {
		return fmt.Errorf("%s cannot start: %w", e.name, err)
	}
	c := &connection{peer: peer}
	messages, toSDK := io.Pipe()
	c.rpc = sdk.NewConnection(c.handle, c, messages)
	c.rpc.SetLogger(slog.New(slog.DiscardHandler))
	go c.read(toSDK)
	e.connection = c

	starting, stop := context.WithTimeout(ctx, e.startTime())
	defer stop()
	switch err := c.open(starting, e, earlier, notice); {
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

func (c *connection) open(ctx context.Context, e *external, earlier sdk.SessionId, notice func(string)) error {
	greeting, err := request[json.RawMessage](ctx, c, sdk.AgentMethodInitialize, sdk.InitializeRequest{
		ProtocolVersion: sdk.ProtocolVersionNumber, ClientInfo: &sdk.Implementation{Name: "kazma", Version: e.version},
		ClientCapabilities: sdk.ClientCapabilities{Fs: sdk.FileSystemCapabilities{ReadTextFile: true, WriteTextFile: true}},
	})
	if err != nil {
		return err
	}
	if version := gjson.GetBytes(greeting, "protocolVersion").Int(); version != sdk.ProtocolVersionNumber {
		return fmt.Errorf("it speaks version %d of ACP, and Kazma version %d; install a release that does too", version, sdk.ProtocolVersionNumber)
	}
	c.mode = cmp.Or(e.spec.Mode, config.AskingMode(gjson.GetBytes(greeting, "agentInfo.name").Str))
	c.takesImages = gjson.GetBytes(greeting, "agentCapabilities.promptCapabilities.image").Bool()
	for _, name := range gjson.GetBytes(greeting, "authMethods.#.name").Array() {
		c.authMethods = append(c.authMethods, name.Str)
	}
	if earlier != "" && gjson.GetBytes(greeting, "agentCapabilities.loadSession").Bool() {
		_, err := request[json.RawMessage](ctx, c, sdk.AgentMethodSessionLoad,
			sdk.LoadSessionRequest{SessionId: earlier, Cwd: e.ws.Root(), McpServers: []sdk.McpServer{}})
		c.session = earlier
		if err == nil {
			return nil
		}
	}
	opened, err := request[json.RawMessage](ctx, c, sdk.AgentMethodSessionNew, sdk.NewSessionRequest{Cwd: e.ws.Root(), McpServers: []sdk.McpServer{}})
	c.session = sdk.SessionId(gjson.GetBytes(opened, "sessionId").Str)
	if err == nil && earlier != "" {
		notice(e.name + " could not resume its session, and does not know the earlier turns.")
	}
	return err
}

// request sends a request to the agent and waits for the response. Only one may be in progress at a time.
func request[T any](ctx context.Context, c *connection, method string, params any) (T, error) {
	answered := make(chan struct{})
	defer close(answered)
	c.pendingRequest.Store(&answered)
	return sdk.SendRequest[T](c.rpc, ctx, method, params)
}

// read passes the agent's messages to the SDK, but handles session updates itself. The SDK would queue
// them, and it drops the connection if a slow screen lets its queue fill.
func (c *connection) read(toSDK *io.PipeWriter) {
	defer toSDK.Close()
	var answered *chan struct{}
	defer func() {
		// An agent may respond and then exit. If the SDK saw both at once it might report either, so the pipe
		// stays open until the response has been handled.
		c.disconnected.Store(true)
		if answered != nil {
			select {
			case <-*answered:
			case <-time.After(10 * time.Second): // the response was for another request
			}
		}
	}()
	for message, err := range jsonrpc.Read(c.peer, maxMessageBytes-1) {
		if errors.Is(err, jsonrpc.ErrTooLong) {
			c.messageTooLong.Store(true)
			return
		}
		if errors.As(err, new(*json.SyntaxError)) {
			continue // such as a banner
		}
		c.receivedMessage.Store(true)
		switch {
		case message.Method == sdk.ClientMethodSessionUpdate:
			update := gjson.GetBytes(message.Params, "update")
			if update.Get("sessionUpdate").Str == "current_mode_update" {
				c.inMode.Store(false)
			}
			if t := c.turn.Load(); t != nil {
				t.update(update)
			}
		case message.ID != nil || message.Method == "$/cancel_request":
			if message.Method == "" {
				answered = c.pendingRequest.Load()
			}
			if _, err := toSDK.Write(message.Line); err != nil {
				return
			}
		}
	}
}

// Write sends to the agent.
func (c *connection) Write(message []byte) (int, error) {
	n, err := c.peer.Write(message)
	if err != nil {
		c.disconnected.Store(true)
	}
	return n, err
}

func (c *connection) broken() bool { return c.disconnected.Load() }

func (c *connection) cancel() {
	// If this fails, the agent's processes are ended after cancelTime.
	_ = c.rpc.SendNotification(context.Background(), sdk.AgentMethodSessionCancel, sdk.CancelNotification{SessionId: c.session})
}

// handle answers the agent's requests.
func (c *connection) handle(ctx context.Context, method string, params json.RawMessage) (any, *sdk.RequestError) {
	answer := map[string]func(*turn, context.Context, gjson.Result) (any, error){
		sdk.ClientMethodSessionRequestPermission: (*turn).requestPermission,
		sdk.ClientMethodFsReadTextFile:           (*turn).readFile,
		sdk.ClientMethodFsWriteTextFile:          (*turn).writeFile,
	}[method]
	if answer == nil {
		return nil, sdk.NewMethodNotFound(method)
	}
	t := c.turn.Load()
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
