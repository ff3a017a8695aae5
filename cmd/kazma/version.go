package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// A release sets these with the linker's -X. Otherwise Go's own record of the build is used.
var version, commit string

type build struct {
	Version  string `json:"version"`
	Commit   string `json:"commit"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
	Cgo      bool   `json:"cgo"`
}

func buildInfo() build {
	settings, module := map[string]string{}, ""
	if info, ok := debug.ReadBuildInfo(); ok {
		module = info.Main.Version
		for _, s := range info.Settings {
			settings[s.Key] = s.Value
		}
	}
	return build{
		Version: cmp.Or(version, module, "(devel)"), Commit: cmp.Or(commit, settings["vcs.revision"], "unknown"),
		Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH, Cgo: settings["CGO_ENABLED"] == "1",
	}
}

func (b build) String() string {
	parsers := "without cgo"
	if b.Cgo {
		parsers = "with tree-sitter"
	}
	return fmt.Sprintf("%s, commit %s, %s %s, %s", b.Version, b.Commit, b.Go, b.Platform, parsers)
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version and the commit",
		Example: "  kazma version",
		Args:    argCount(0, 0),
		RunE:    func(*cobra.Command, []string) error { return a.show(buildInfo(), "kazma "+buildInfo().String()) },
	}
}
