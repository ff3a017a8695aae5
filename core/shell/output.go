package shell

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"time"
	"unicode/utf8"
)

// outputBuffer keeps the start and the end of a stream of any length.
type outputBuffer struct {
	limit      int
	stream     func(chunk []byte)
	head, tail []byte // the first limit bytes, and at least the last limit/2
	total      int64
}

const streamCutNotice = "\n[… more output follows; its end is shown when the command finishes …]\n"

func (b *outputBuffer) add(chunk []byte) {
	fits := chunk[:min(len(chunk), b.limit-len(b.head))]
	if b.stream != nil && len(fits) > 0 {
		b.stream(bytes.Clone(fits))
	}
	if b.stream != nil && len(fits) < len(chunk) {
		b.stream([]byte(streamCutNotice))
		b.stream = nil
	}
	b.head = append(b.head, fits...)
	b.total += int64(len(chunk))
	keep := b.limit / 2
	b.tail = append(b.tail, chunk[max(0, len(chunk)-keep):]...)
	if len(b.tail) > 2*keep {
		b.tail = b.tail[:copy(b.tail, b.tail[len(b.tail)-keep:])]
	}
}

func (b *outputBuffer) String() string {
	if b.total <= int64(b.limit) {
		return string(b.head)
	}
	const mark = "\n[… %d bytes cut …]\n"
	half := max(0, b.limit-len(fmt.Sprintf(mark, b.total))) / 2
	end := half
	start := len(b.tail) - half
	for end > max(0, half-utf8.UTFMax) && !utf8.RuneStart(b.head[end]) {
		end--
	}
	for n := 1; n < utf8.UTFMax && start < len(b.tail) && !utf8.RuneStart(b.tail[start]); n++ {
		start++
	}
	return string(b.head[:end]) + fmt.Sprintf(mark, b.total-int64(end+len(b.tail)-start)) + string(b.tail[start:])
}

// readInBackground reads pipe into the buffer. Call finish after the command has ended. It waits for
// the output that is still in the pipe, but not for a leftover process that keeps the pipe open.
func (b *outputBuffer) readInBackground(pipe *os.File) (finish func()) {
	const drainTime = time.Second
	done := make(chan struct{})
	go func() {
		defer close(done)
		buf := make([]byte, 64<<10) // the capacity of a pipe
		for {
			n, err := pipe.Read(buf)
			late := errors.Is(err, os.ErrDeadlineExceeded)
			if late && pipe.SetReadDeadline(time.Now().Add(drainTime)) == nil {
				n, _ = pipe.Read(buf) // a slow stream callback may have used up the time, so read once more
			}
			b.add(buf[:n])
			if err != nil {
				return
			}
		}
	}()
	return func() {
		// This fails on Windows, whose pipes have no deadlines. It is not needed there, because the job object
		// ends leftover processes.
		_ = pipe.SetReadDeadline(time.Now().Add(drainTime))
		<-done
	}
}
