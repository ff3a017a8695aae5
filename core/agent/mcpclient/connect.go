package mcpclient

import (
	"context"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"kazma/core/shell"
)

// handshake is a way to start a connection. Servers of different ages need different ones.
type handshake int

const (
	// probe sends server/discover, and then initialize if that is refused or not answered within probeTime.
	probe handshake = iota
	// patientProbe is probe without the time limit, for a current server that is slow to start.
	patientProbe
	// initializeFirst is for an older program that exits on any other first message.
	initializeFirst
	// eventStream is the SSE transport, which servers used before streamable HTTP.
	eventStream
)

const (
	probeTime = 3 * time.Second
	// lastInitializeVersion is the last version of MCP that starts with initialize.
	lastInitializeVersion = "2025-11-25"
)

// connect tries the handshake that worked last, and then the one that its failure suggests.
func (s *server) connect(ctx context.Context) error {
	probeTimedOut, err := s.connectBy(ctx, s.handshake)
	if err == nil || ctx.Err() != nil {
		return err
	}
	next := initializeFirst
	switch {
	case s.handshake != probe:
		next = probe
	case len(s.spec.Command) == 0:
		next = eventStream
	case probeTimedOut:
		next = patientProbe
	}
	s.disconnect()
	if _, second := s.connectBy(ctx, next); second != nil {
		return err
	}
	s.handshake = next
	return nil
}

func (s *server) connectBy(ctx context.Context, how handshake) (probeTimedOut bool, err error) {
	transport, err := s.transport(how)
	if err != nil {
		return false, err
	}
	client := sdk.NewClient(&sdk.Implementation{Name: "kazma", Version: s.version}, &sdk.ClientOptions{
		Capabilities:           &sdk.ClientCapabilities{},
		ToolListChangedHandler: func(context.Context, *sdk.ToolListChangedRequest) { s.changes.Add(1) },
	})
	client.AddSendingMiddleware(func(send sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
			if method != "server/discover" || how != probe || len(s.spec.Command) == 0 {
				return send(ctx, method, request)
			}
			limited, stop := context.WithTimeout(ctx, probeTime)
			defer stop()
			result, err := send(limited, method, request)
			probeTimedOut = limited.Err() != nil
			return result, err
		}
	})
	options := &sdk.ClientSessionOptions{}
	if how == initializeFirst || how == eventStream {
		options.ProtocolVersion = lastInitializeVersion
	}
	if how == eventStream { // the stream lasts as long as the context that opens it
		lasting, end := context.WithCancel(context.WithoutCancel(ctx))
		s.endStream = end
		keepOpen := context.AfterFunc(ctx, end)
		defer keepOpen()
		ctx = lasting
	}
	s.session, err = client.Connect(ctx, transport, options)
	return probeTimedOut, err
}

// transport returns a transport to the server, and starts the server if it is a program.
func (s *server) transport(how handshake) (sdk.Transport, error) {
	if len(s.spec.Command) > 0 {
		argv := append([]string{s.settings.ExpandHome(s.spec.Command[0])}, s.spec.Command[1:]...)
		peer, err := shell.StartPeer(shell.PeerSpec{
			Argv: argv, Dir: s.root, Env: shell.WithoutKeys(s.settings.CommandEnv()), Overrides: s.spec.Env, Log: s.settings.Log, Kind: "mcp server",
		})
		s.peer = peer
		return &sdk.IOTransport{Reader: peer, Writer: peer}, err
	}
	address, err := url.Parse(s.spec.URL)
	if err != nil {
		return nil, err
	}
	client := &http.Client{Transport: headerTransport{address, s.spec.Headers}}
	if how == eventStream {
		return &sdk.SSEClientTransport{Endpoint: s.spec.URL, HTTPClient: client}, nil
	}
	return &sdk.StreamableClientTransport{Endpoint: s.spec.URL, HTTPClient: client, DisableStandaloneSSE: true}, nil
}

// postStatusKey is the context key of an *atomic.Int32 that receives the HTTP status of a call's first POST.
type postStatusKey struct{}

// headerTransport adds the configured headers to each request, except to a redirect that leads to another server.
type headerTransport struct {
	address *url.URL
	headers map[string]string
}

func (s headerTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Scheme == s.address.Scheme && request.URL.Host == s.address.Host {
		request = request.Clone(request.Context())
		for name, value := range s.headers {
			request.Header.Set(name, value)
		}
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if status, ok := request.Context().Value(postStatusKey{}).(*atomic.Int32); ok && err == nil && request.Method == http.MethodPost && response.StatusCode/100 != 3 {
		status.CompareAndSwap(0, int32(response.StatusCode))
	}
	return response, err
}
