package web

import (
	"encoding/json"
	"fmt"
	"time"

	"kazma/core/agent"
	"kazma/core/ide"
)

// send writes one server-sent event.
func (c *call) send(name string, data any) error {
	encoded, err := json.Marshal(data)
	if err != nil {
		return err
	}
	c.out.Header().Set("Content-Type", "text/event-stream")
	return c.write(fmt.Appendf(nil, "event: %s\ndata: %s\n\n", name, encoded))
}

// events streams the events of the workspace. After a switch, it continues with the new workspace.
func (c *call) events() (*reply, error) {
	ctx, stop := c.untilShutdown(c.ctx)
	defer stop()
	c.ctx = ctx
	for c.ws != nil {
		c.ws = c.streamWorkspace()
	}
	return nil, nil
}

// streamWorkspace sends the events of one workspace. It returns the one that took its place, or nil at the end.
func (c *call) streamWorkspace() *ide.Workspace {
	const keepAlive = 15 // ticks
	ctx, stop := c.untilShutdown(c.ctx)
	defer stop()
	events := c.ws.Watch(ctx)
	refreshScreen, closeScreen := c.openScreen()
	defer closeScreen()
	// A switch of the workspace raises no event, so it is polled for.
	tick := time.Tick(time.Second)
	ticks, progress := 0, c.progress.Load()
	chatChanged := c.chatChanged.wait()
	err := c.send("workspace", fields{"root": c.ws.Root()})
	for err == nil {
		select {
		case event, open := <-events:
			if !open {
				return nil
			}
			err = c.sendWorkspaceEvent(event)
		case <-chatChanged:
			chatChanged = c.chatChanged.wait()
			err = c.send("chat", fields{})
		case <-tick:
			refreshScreen()
			if now, _ := c.service.Workspace(ctx); now != c.ws {
				return now
			}
			if now := c.progress.Load(); now != progress {
				progress = now
				err = c.send("workers", fields{"workers": nonNil(c.swarm.Workers())})
			} else {
				ticks++
				if ticks%keepAlive == 0 {
					err = c.write([]byte(":\n\n"))
				}
			}
		}
	}
	return nil
}

func (c *call) sendWorkspaceEvent(event ide.Event) error {
	if event.Cards {
		cards, err := c.ws.Cards.Open(c.ctx)
		if err == nil {
			err = c.send("cards", fields{"cards": withStates(cards)})
		}
		if err != nil {
			return err
		}
	}
	if paths := event.Written(); len(paths) > 0 || event.All || event.Git {
		ignored := len(event.Paths) == 0 && !event.All && !event.Git
		return c.send("files", fields{"paths": nonNil(paths), "all": event.All, "git": event.Git, "ignored": ignored})
	}
	return nil
}

// openScreen tells connected agents that a page is open on the workspace.
func (c *call) openScreen() (refresh, closeScreen func()) {
	// reloadTime is how long a page still counts as open, so that no edit gets past it while it reloads.
	const reloadTime = 3 * time.Second
	mode := c.options.Agent.Mode
	if mode == nil {
		mode = agent.NewModeSetting(c.ws.Config().Agent.Mode)
	}
	screen, err := c.ws.Connected.OpenScreen(mode.Get)
	if err != nil {
		c.options.Log.Printf("connected agents cannot reach this page, so they ask in their own way: %v", err)
		return func() {}, func() {}
	}
	refresh = func() { _ = screen.Refresh() } // the next tick tries again
	return refresh, func() { time.AfterFunc(reloadTime, screen.Close) }
}
