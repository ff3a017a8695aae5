package terminal

import "io"

// Connection is one program's side of a terminal: Read, Write and OnResize. Several programs
// can use a terminal one after another, each through a connection of its own.
type Connection struct {
	*Terminal
	unread       []byte
	disconnected chan struct{}
}

// Connect returns a connection for the next program.
func (t *Terminal) Connect() *Connection {
	return &Connection{Terminal: t, disconnected: make(chan struct{})}
}

// Disconnect ends a Read that waits, so that later keys go to the next program.
func (c *Connection) Disconnect() { close(c.disconnected) }

// Read returns the program's input: keys, pastes and the answers to its queries. It is for one reader.
func (c *Connection) Read(p []byte) (int, error) {
	if len(c.unread) == 0 {
		select {
		case c.unread = <-c.input:
		case <-c.disconnected:
		}
	}
	if len(c.unread) == 0 {
		return 0, io.EOF
	}
	n := copy(p, c.unread)
	c.unread = c.unread[n:]
	return n, nil
}
