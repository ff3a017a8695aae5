package connect

import (
	"bytes"
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"kazma/core/config"
)

//go:embed opencode.js
var pluginSource string

// pluginFile is the plugin that gives opencode its hooks. The whole file is Kazma's.
type pluginFile struct {
	file  string
	setup Setup
}

func (f pluginFile) path() string { return f.file }

func (f pluginFile) present(text []byte) (bool, error) {
	firstLine, _, _ := strings.Cut(pluginSource, "\n")
	return bytes.HasPrefix(text, []byte(strings.TrimSpace(firstLine))), nil
}

func (f pluginFile) add(text []byte, _ *origin) ([]byte, error) {
	if own, _ := f.present(text); !own && len(bytes.TrimSpace(text)) > 0 {
		return nil, errors.New("this is another plugin with the name that Kazma's needs")
	}
	server := f.setup.mcpServer()
	settings := strings.NewReplacer(
		"$TIMEOUT", fmt.Sprintf("%.0f", cmp.Or(pluginTimeout(text), DefaultTimeout).Seconds()),
		"$PROGRAM", quoteJSON(f.setup.Program),
		"$DATA", quoteJSON(f.setup.Config.DataDir),
		"$SCREENS", quoteJSON(config.ScreensFolder(f.setup.Config.DataDir)),
		"$MCP_ARGUMENTS", quoteJSON(server.Args),
		"$FAILURE", quoteJSON(FailureMessage))
	return []byte(settings.Replace(pluginSource)), nil
}

func (f pluginFile) remove([]byte, origin) ([]byte, error) { return nil, nil }

// pluginTimeout returns the time that a plugin gives the hook of an edit, or 0.
func pluginTimeout(text []byte) time.Duration {
	found := regexp.MustCompile(`const timeoutSeconds = (\d+)`).FindSubmatch(text)
	if found == nil {
		return 0
	}
	seconds, _ := strconv.ParseInt(string(found[1]), 10, 32) // a larger number counts as the largest
	return time.Duration(seconds) * time.Second
}
