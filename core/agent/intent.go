package agent

import (
	"strings"
	"sync"
)

// intent keeps what an agent said last, which explains the calls that follow it. It is safe for concurrent use.
type intent struct {
	mu   sync.Mutex
	said []byte
	// ended says that a call has followed, so the next text replaces this one.
	ended bool
}

func (in *intent) observe(event Event) {
	in.mu.Lock()
	defer in.mu.Unlock()
	switch {
	case event.Worker != "":
	case event.Type == Called, event.Type == Retrying:
		in.ended = true
	case event.Type == Text && in.ended && strings.TrimSpace(event.Text) != "":
		in.said = []byte(event.Text)
		in.ended = false
	case event.Type == Text && !in.ended:
		in.said = append(in.said, event.Text...)
	}
}

func (in *intent) forget() {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.said = nil
}

func (in *intent) String() string {
	in.mu.Lock()
	defer in.mu.Unlock()
	return IntentOf(string(in.said))
}

// IntentOf returns what an agent said as one short line. Of a long text it takes the last paragraph outside
// code blocks, since that is the one that leads up to the call.
func IntentOf(text string) string {
	const most = 300
	var paragraphs []string
	for i, part := range strings.Split(text, "```") {
		for paragraph := range strings.SplitSeq(part, "\n\n") {
			if words := strings.Fields(paragraph); i%2 == 0 && len(words) > 0 {
				paragraphs = append(paragraphs, strings.Join(words, " "))
			}
		}
	}
	line := strings.Join(paragraphs, " ")
	if len(line) > most {
		line = paragraphs[len(paragraphs)-1]
	}
	return cutLine(strings.TrimSuffix(line, ":"), most)
}
