// Package debuglog writes the file that KAZMA_LOG names: one JSON record a line,
// for diagnosing a problem. Other packages are given a *slog.Logger, which is nil
// while the log is off. They pass it text as it is, because this package masks
// the secrets in every record. They never pass it prompts, replies or file contents.
package debuglog

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kazma/core/config"
	"kazma/core/secret"
)

// variable names the log's file. No setting does, so no file can turn the log on.
const variable = "KAZMA_LOG"

// Open starts the log if the host's environment asks for it. It returns the host
// with Log and LogPath set, and a function that closes the file. It removes
// KAZMA_LOG from the host's environment, since a confined command could not write the file.
func Open(host config.Host) (logging config.Host, closeFile func(), err error) {
	name := host.Getenv(variable)
	if name == "" {
		return host, func() {}, nil
	}
	file, path, err := openFile(host.ExpandHome(name))
	if err != nil {
		return host, func() {}, fmt.Errorf("cannot write the debug log: %w; set %s to a plain file in a folder that you can write, or unset it", err, variable)
	}
	host.Env = slices.DeleteFunc(slices.Clone(host.Env), func(entry string) bool { return strings.HasPrefix(entry, variable+"=") })
	// A mistake in the settings is reported by the command. What was read of them is still masked.
	settings, _ := config.Load(host)
	// The JSON handler makes one write for each record, and the file is in append
	// mode, so the records of several processes do not mix.
	output := slog.NewJSONHandler(file, nil).WithAttrs([]slog.Attr{slog.Int("pid", os.Getpid())})
	host.Log = slog.New(&handler{next: output, secrets: secret.NewRedactor(settings)})
	host.LogPath = path
	return host, func() { _ = file.Close() }, nil
}

// openFile opens a private file for appending, and returns its absolute path with links resolved.
func openFile(name string) (file *os.File, path string, err error) {
	path, err = filepath.Abs(name)
	if err != nil {
		return nil, "", err
	}
	folder, err := filepath.EvalSymlinks(filepath.Dir(path))
	if err != nil {
		return nil, "", err
	}
	path = filepath.Join(folder, filepath.Base(path))
	if err := checkExisting(path); err != nil {
		return nil, "", err
	}
	file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	return file, path, err
}

// checkExisting makes sure that an existing file is fit for the log, and makes it private.
// A link is refused, because a cloned repository could supply one that leads to any file.
func checkExisting(path string) error {
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is a folder, a link or a device", path)
	}
	if stdout, err := os.Stdout.Stat(); err == nil && os.SameFile(stdout, info) {
		return fmt.Errorf("%s also receives the standard output", path)
	}
	if info.Mode().Perm()&0o077 == 0 {
		return nil
	}
	return os.Chmod(path, 0o600)
}

// AddWorkspace makes the log mask the values in the secret files under root. It
// does nothing if log is nil.
func AddWorkspace(log *slog.Logger, root string) {
	if log == nil {
		return
	}
	if h, ok := log.Handler().(*handler); ok {
		h.secrets.AddWorkspace(root)
	}
	log.Info("workspace", "root", root)
}
