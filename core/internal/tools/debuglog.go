package tools

import (
	"errors"
	"time"

	"kazma/core/internal/approval"
)

// logCall records a tool call in the debug log, if that is on. Defer it with the
// address of the result. The arguments and the output are not recorded.
func (r *Registry) logCall(source, tool string, started time.Time, result *approval.Result) {
	if r.config.Log == nil {
		return
	}
	var err error
	if result.Error != "" {
		err = errors.New(result.Error)
	}
	r.config.Log.Info("tool call", "tool", tool, "source", source, "status", result.Status, "card", int64(result.Card), "duration", time.Since(started), "error", err)
}
