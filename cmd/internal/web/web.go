// Package web serves the service over HTTP: a JSON API, which openapi.yaml
// describes, and the /ide page that is built on it. A request carries no scope,
// so each one works in the workspace that the service chooses at that moment.
package web

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"kazma/core/agent"
	"kazma/core/ide"
	"kazma/core/secret"
)

// source names the server as the source of the cards that requests make, and the decider in the audit trail.
const source = "web"

// Options says where and how a Server serves.
type Options struct {
	// Addr is HOST:PORT. Port 0 picks a free one.
	Addr  string
	Agent agent.Options
	// ClientTimeout is how long a client may take to send a request, or to receive the next piece of a response.
	ClientTimeout time.Duration
	// Log gets what went wrong with a connection.
	Log *log.Logger
}

// Server is the API and the page on one address.
type Server struct {
	service  *ide.Service
	options  Options
	listener net.Listener
	auth     authorizer

	// lifetime ends at shutdown, which cancels the long-running streams, commands and turns.
	lifetime context.Context
	// commands tracks the commands and turns that keep running after their request was answered.
	commands sync.WaitGroup
	swarm    *agent.Swarm
	// progress counts the events of the swarm's workers, so that event streams notice a change.
	progress atomic.Int64
	// idle is the conversation of the last turn, kept so that its agent need not start again.
	idle atomic.Pointer[idleSession]
	// turns holds, for the ID of each conversation in mid-turn, a channel that closes at its end.
	turns sync.Map
	// chats holds the *pageChat of each *ide.Workspace, and chatChanged signals a change to any of them or to the mode.
	chats       sync.Map
	chatChanged broadcast
	reviews     reviewCache
}

// Listen opens the address. The server lasts until ctx ends.
func Listen(ctx context.Context, service *ide.Service, options Options) (*Server, error) {
	listener, err := net.Listen("tcp", options.Addr)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another --addr, such as 127.0.0.1:0 for any free port", err)
	}
	name, _, _ := net.SplitHostPort(options.Addr) // net.Listen has already accepted the address
	s := &Server{service: service, options: options, listener: listener, lifetime: ctx}
	s.auth = authorizer{token: secret.NewServeToken(), cookie: secret.NewServeToken(), pageKey: secret.NewServeToken(), listenHost: name, local: s.addr().IP.IsLoopback()}
	// All sessions and workers share one mode.
	s.options.Agent.Mode = agent.NewModeSetting(service.Config().Agent.Mode)
	s.swarm = agent.NewSwarm(service, s.options.Agent, func(event agent.Event) {
		if event.Type != agent.Text && event.Type != agent.Thought {
			s.progress.Add(1)
		}
	})
	s.options.Agent.Swarm = s.swarm
	return s, nil
}

func (s *Server) addr() *net.TCPAddr { return s.listener.Addr().(*net.TCPAddr) }

// Local reports whether only this machine can connect.
func (s *Server) Local() bool { return s.auth.local }

// URL returns the address of the page, with the token that opens it.
func (s *Server) URL() string {
	addr := *s.addr()
	if addr.IP.IsUnspecified() {
		addr.IP = net.IPv4(127, 0, 0, 1)
	}
	return fmt.Sprintf("http://%s/ide?token=%s", &addr, s.auth.token)
}

// Serve answers requests until the server's context ends. Then streams and
// waits end, commands and turns are cancelled, and other requests get time to finish.
func (s *Server) Serve() error {
	const grace = 5 * time.Second
	server := &http.Server{
		Handler:           s.handler(),
		ErrorLog:          s.options.Log,
		ReadHeaderTimeout: s.options.ClientTimeout / 3,
		ReadTimeout:       s.options.ClientTimeout,
		IdleTimeout:       4 * s.options.ClientTimeout,
		MaxHeaderBytes:    64 << 10,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(s.listener) }()
	var err error
	select {
	case err = <-failed:
	case <-s.lifetime.Done():
	}
	ctx, cancel := context.WithTimeout(context.Background(), grace)
	defer cancel()
	if server.Shutdown(ctx) != nil {
		err = errors.Join(err, server.Close())
	}
	s.swarm.Close()
	s.commands.Wait()
	s.setIdle(nil)
	for _, chat := range s.chats.Range {
		chat.(*pageChat).closeSession()
	}
	return err
}

// untilShutdown returns a context that also ends when the server does.
func (s *Server) untilShutdown(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(s.lifetime, cancel)
	return ctx, func() {
		stop()
		cancel()
	}
}
