package ide

import (
	"context"

	"github.com/dustin/go-humanize"

	"kazma/core/internal/sandbox"
)

// checkSandboxes says which kind of sandbox this system gives, and how much room those of all workspaces take.
func (s *Service) checkSandboxes(ctx context.Context) Finding {
	folder := sandboxFolder(s.policy)
	support := sandbox.Probe(ctx, folder, s.Config())
	finding := Finding{"sandbox", warning, "", support.Remedy}
	switch {
	case support.CutOff:
		finding.Status = OK
		finding.Detail = "commands see the copy at the workspace's path, and can be cut off"
	case support.SamePath:
		finding.Detail = "commands see the copy at the workspace's path, but cannot be cut off, so each one asks: " + support.Cause
	default:
		finding.Detail = "the copy has its own path, large ignored folders are in it only if the disk can clone them, and every command asks: " + support.Cause
	}
	if size := sandbox.Size(folder); size > 0 {
		finding.Detail += "; " + humanize.IBytes(uint64(size)) + " in sandboxes and spare copies"
	}
	return finding
}
