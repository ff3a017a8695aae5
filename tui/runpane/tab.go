package runpane

import (
	"kazma/core/ide"
	"kazma/core/terminal"
	"kazma/tui/internal/pane"
)

// tab is a job, and the user's place in its output.
type tab struct {
	job  *ide.Job
	shot *terminal.Snapshot
	// sandbox names the sandbox in which the user has started the job, if they have.
	sandbox string
	// ended is set once the job's end is shown. Notes are then Kazma's own lines below the output.
	ended bool
	notes []string
	// replaced says that the job was stopped to run its command again.
	replaced bool
	// adoption is set if another pane started the job.
	adoption *adoption

	// reading says that the view stays at top, and that cursor is the selected line. Otherwise the view follows the output.
	reading bool
	top     position
	cursor  int

	mentions []mention
	places   pane.PlaceList
	// scanned is the number of the first line that has to be searched for places again.
	scanned     int
	scanning    pane.Latest
	scanPlanned bool
}

func (t *tab) invocation() invocation { return invocation{t.job.Command, t.sandbox} }

// label names the job. It starts with the sandbox, so that a label that is cut short still says where the job runs.
func (t *tab) label() string {
	switch {
	case t.sandbox != "" && t.job.Command == shellCommand:
		return "[sandbox " + t.sandbox + "] shell"
	case t.sandbox != "":
		return "[sandbox " + t.sandbox + "] " + t.job.Command
	case t.job.Tree != "":
		return "[sandbox] " + t.job.Command
	}
	return t.job.Command
}

// end returns the number after that of the last line.
func (t *tab) end() int {
	if t.adoption != nil && !t.ended && !t.shot.FullScreen { // its terminal may be higher than the pane
		return min(t.shot.End(), t.shot.CursorLine+1)
	}
	return t.shot.End() + len(t.notes)
}

// line returns the text and styles of a line of output, or of a note.
func (t *tab) line(number int) (string, []terminal.Span) {
	if note := number - t.shot.End(); note >= 0 && note < len(t.notes) {
		return t.notes[note], []terminal.Span{{To: len(t.notes[note]), Faint: true}}
	}
	return t.shot.Line(number)
}

// state says in a few words how the job is doing.
func (t *tab) state() (words string, failed bool) {
	if !t.ended {
		return "running", false
	}
	result := t.job.Result()
	switch {
	case result.Status == ide.OK:
		return "done", false
	case t.job.Stopped():
		return "stopped", false
	case t.job.Git: // its error is long, and repeats the output
		return "failed", true
	}
	return result.Error, true
}
