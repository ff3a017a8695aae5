package gitread

import (
	"bytes"
	"context"
	"os"
	"slices"
	"strings"
)

// Conversion says how a file's stored form differs from the file in the work tree, besides its line endings.
type Conversion struct {
	// Filter names the configured filter through which git stores the file, such as "lfs" or "git-crypt".
	Filter string
	// Encoded says that the file has a working-tree-encoding, and so is stored as UTF-8.
	Encoded bool
}

// LFS reports whether git stores a Git LFS pointer in place of the file.
func (c Conversion) LFS() bool { return c.Filter == "lfs" }

// Conversions returns the conversion of each of some paths that has one.
func (c *Comparer) Conversions(ctx context.Context, paths ...string) (map[string]Conversion, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	if at := slices.IndexFunc(paths, func(path string) bool { return !wellFormed(path) }); at >= 0 {
		return nil, refuseOutside(paths[at])
	}
	call := c.guard.call("check-attr", "-z", "--stdin", "filter", "working-tree-encoding")
	call.stdin = strings.NewReader(strings.Join(paths, "\x00") + "\x00")
	out, err := c.repo.output(ctx, call)
	filters := c.guard.config.filters()
	conversions := map[string]Conversion{}
	for fields := records(out); len(fields) >= 3; fields = fields[3:] {
		path, attribute, value := fields[0], fields[1], fields[2]
		conversion := conversions[path]
		switch {
		case attribute == "filter" && slices.Contains(filters, value):
			conversion.Filter = value
		case attribute == "working-tree-encoding" && !slices.Contains([]string{"unspecified", "unset", "set", "", "utf-8", "utf8"}, strings.ToLower(value)):
			conversion.Encoded = true
		default:
			continue
		}
		conversions[path] = conversion
	}
	return conversions, err
}

// Stored returns what git would store if a path held some data: in UTF-8 if it has a
// working-tree-encoding, and with its line endings converted. No filter runs.
func (c *Comparer) Stored(ctx context.Context, path string, data []byte) ([]byte, error) {
	return c.convert(ctx, path, data, "--path="+c.repo.prefix+path, "blob")
}

// CheckedOut is the reverse of Stored: it returns what a checkout of some stored data to a path would write.
func (c *Comparer) CheckedOut(ctx context.Context, path string, stored []byte) ([]byte, error) {
	return c.convert(ctx, path, stored, "--no-filters", "--filters", "--path="+c.repo.prefix+path)
}

// convert has git write data to a temporary object store and read it back. Either step can convert it, by its options.
func (c *Comparer) convert(ctx context.Context, path string, data []byte, writeOption string, readOptions ...string) ([]byte, error) {
	if !wellFormed(path) {
		return nil, refuseOutside(path)
	}
	objects, err := newObjectFolder()
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(objects)
	write := c.guard.call("-c", "core.safecrlf=false", "hash-object", "-w", "--stdin", writeOption)
	write.stdin = bytes.NewReader(data)
	write.objects = objects
	write.atTop = true
	id, err := c.repo.output(ctx, write)
	if err != nil {
		return nil, err
	}
	read := c.guard.call(slices.Concat([]string{"--no-replace-objects", "cat-file"}, readOptions, []string{strings.TrimSpace(id)})...)
	read.objects = objects
	read.atTop = true
	out, err := c.repo.output(ctx, read)
	return []byte(out), err
}
