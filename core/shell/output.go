package shell

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"time"
	"unicode/utf8"
)

// A capture keeps the start and the end of a stream of any length.
type outputBuffer struct {
	limit      int
	stream     func(chunk []byte)
	head, tail []byte // the first limit bytes, and at least the last limit/2
	total      int64
}

const streamCutNotice = "\n[… more output follows; its end is shown when the command finishes …]\n"

func (c *outputBuffer) add(chunk []byte) {
	fits := chunk[:min(len(chunk), c.limit-len(c.head))]
	if c.stream != nil && len(fits) > 0 {
		c.stream(bytes.Clone(fits))
	}
	if c.stream != nil && len(fits) < len(chunk) {
		c.stream([]byte(streamCutNotice))
		c.stream = nil
	}
	c.head = append(c.head, fits...)
	c.total += int64(len(chunk))
	keep := c.limit / 2
	c.tail = append(c.tail, chunk[max(0, len(chunk)-keep):]...)
	if len(c.tail) > 2*keep {
		c.tail = c.tail[:copy(c.tail, c.tail[len(c.tail)-keep:])]
	}
}

func (c *outputBuffer) String() string {
	if c.total <= int64(c.limit) {
		return string(c.head)
	}
	const mark = "\n[… %d bytes cut …]\n"
	half := max(0, c.limit-len(fmt.Sprintf(mark, c.total))) / 2
	end, start := half, len(c.tail)-half
	for end > max(0, half-utf8.UTFMax) && !utf8.RuneStart(c.head[end]) {
		end--
	}
	for n := 1; n < utf8.UTFMax && start < len(c.tail) && !utf8.RuneStart(c.tail[start]); n++ {
		start++
	}
	return string(c.head[:end]) + fmt.Sprintf(mark, c.total-int64(end+len(c.tail)-start)) + string(c.tail[start:])
}

// readInBackground reads pipe in the background. Once the command has ended, finish waits
// for what it left in the pipe, but not for a stray process that holds it open.
func (c *outputBuffer) readInBackground(pipe *os.File) (finish func()) {
	const drainTime = time.Second
	done := make(chan struct{})
	go func() {
		defer close(done)
		buf := make([]byte, 64<<10) // what a pipe holds
		for {
			n, err := pipe.Read(buf)
			late := errors.Is(err, os.ErrDeadlineExceeded)
			if late && pipe.SetReadDeadline(time.Now().Add(drainTime)) == nil {
				n, _ = pipe.Read(buf) // the time may have gone on a slow stream
			}
			c.add(buf[:n])
			if err != nil {
				return
			}
		}
	}()
	return func() {
		// Windows has no deadlines on pipes, and no strays: its job object ends them.
		_ = pipe.SetReadDeadline(time.Now().Add(drainTime))
		<-done
	}
}
