package acp

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"kazma/core/agent"
	"kazma/core/ide"
	"kazma/core/patch"
)

// buildPrompt combines an editor's content blocks into one prompt.
func (s *session) buildPrompt(ctx context.Context, blocks []sdk.ContentBlock) (prompt agent.Prompt, err error) {
	var text strings.Builder
	afterText := false
	for _, block := range blocks {
		switch {
		case block.Text != nil:
			if afterText {
				text.WriteByte('\n')
			}
			text.WriteString(block.Text.Text)
		case block.ResourceLink != nil:
			name, isFile := s.nameOfURI(ctx, block.ResourceLink.Uri)
			mention(&text, name)
			if isFile {
				prompt.Attachments = append(prompt.Attachments, s.attach(ctx, name))
			}
		case block.Resource != nil && block.Resource.Resource.TextResourceContents != nil:
			embedded := block.Resource.Resource.TextResourceContents
			name, isFile := s.nameOfURI(ctx, embedded.Uri)
			mention(&text, name)
			if isFile {
				s.noteEmbedded(ctx, name)
			}
			prompt.Attachments = append(prompt.Attachments, agent.Attachment{Name: name, Text: embedded.Text})
		case block.Resource != nil && block.Resource.Resource.BlobResourceContents != nil:
			embedded := block.Resource.Resource.BlobResourceContents
			name, _ := s.nameOfURI(ctx, embedded.Uri)
			mention(&text, name)
			err = attachBlob(&prompt, name, embedded.Blob)
		case block.Image != nil:
			err = attachBlob(&prompt, "image", block.Image.Data)
		default:
			err = errors.New("the prompt holds a sound; Kazma's agent takes text and images")
		}
		if err != nil {
			return prompt, err
		}
		afterText = block.Text != nil
	}
	prompt.Text = strings.TrimRight(text.String(), " ")
	return prompt, nil
}

// attachBlob adds data in base64 to a prompt: as an image, as text, or else as a line that says what it is.
func attachBlob(prompt *agent.Prompt, name, encoded string) error {
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return fmt.Errorf("%s is not valid base64: %w", name, err)
	}
	isImage, err := prompt.AddImage(data)
	if isImage {
		return err
	}
	text, _ := patch.Decode(data)
	if patch.IsBinary(data) {
		text = fmt.Appendf(nil, "[%d bytes of binary data, which cannot be shown]", len(data))
	}
	prompt.Attachments = append(prompt.Attachments, agent.Attachment{Name: name, Text: string(text)})
	return nil
}

func mention(text *strings.Builder, name string) {
	if text.Len() > 0 && !strings.HasSuffix(text.String(), " ") {
		text.WriteByte(' ')
	}
	text.WriteString(name + " ")
}

// nameOfURI returns the workspace's name for a file's URI, and any other URI as it is.
func (s *session) nameOfURI(ctx context.Context, uri string) (name string, isFile bool) {
	address, err := url.Parse(uri)
	if err != nil || address.Scheme != "file" {
		return uri, false
	}
	path := address.Path
	if runtime.GOOS == "windows" {
		path = strings.TrimPrefix(path, "/")
	}
	name, err = s.agentSession.Workspace().Files.Name(ctx, path)
	if err != nil {
		return path, true
	}
	return name, true
}

// noteEmbedded records the version of a file of which the editor has sent text. Which lines those are is not known.
func (s *session) noteEmbedded(ctx context.Context, name string) {
	ws := s.agentSession.Workspace()
	if raw, err := ws.Files.Read(ctx, name); err == nil {
		_ = ws.Tools.NoteRead(ctx, s.agentSession.Caller(), name, raw) // if the store is failing, the turn reports that
	}
}

// attach reads a linked file or folder with the agent's own tools. If the path is denied, the
// attachment holds the error.
func (s *session) attach(ctx context.Context, name string) agent.Attachment {
	ws := s.agentSession.Workspace()
	args, _ := json.Marshal(map[string]string{"path": name}) // strings always encode
	result := s.fileRead(ctx, agent.Invocation{Workspace: ws, Caller: s.agentSession.Caller(), Args: args})
	if result.Status != ide.OK {
		if listing := ws.Tools.Call(ctx, s.agentSession.Caller(), "file_list", args); listing.Status == ide.OK {
			result = listing
		}
	}
	return agent.Attachment{Name: name, Text: result.Output + result.Error}
}

// fileRead implements file_read, but returns the editor's text if the file has unsaved changes.
func (s *session) fileRead(ctx context.Context, use agent.Invocation) ide.Result {
	var args struct {
		Path          string
		Offset, Limit int
	}
	// The saved file is read in any case, since a later write is merged against it.
	saved := use.Workspace.Tools.Call(ctx, use.Caller, "file_read", use.Args)
	if json.Unmarshal(use.Args, &args) == nil && args.Offset >= 0 && args.Limit >= 0 {
		if text, unsaved := s.unsavedText(ctx, args.Path); unsaved {
			lines := strings.SplitAfter(text, "\n")
			lines = lines[min(max(args.Offset, 1)-1, len(lines)):]
			if args.Limit > 0 {
				lines = lines[:min(args.Limit, len(lines))]
			}
			return ide.Result{Status: ide.OK, Output: use.Workspace.Tools.Clip(use.Workspace.Tools.Mask(ctx, strings.Join(lines, ""))) +
				"\n[This is unsaved text from the editor. Edits apply to the saved file: to change unsaved lines, ask the user to save first.]"}
		}
	}
	return saved
}

// unsavedText asks the editor for a file that the path policy lets the agent read.
func (s *session) unsavedText(ctx context.Context, path string) (text string, differs bool) {
	ws := s.agentSession.Workspace()
	name, err := ws.Files.Name(ctx, path)
	if err != nil || !s.servesUnsavedText {
		return "", false
	}
	raw, err := ws.Tools.ReadForAgent(ctx, name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) || patch.IsBinary(raw) || len(raw) > maxLineBytes/2 {
		return "", false
	}
	asking, stop := s.whileConnected(ctx)
	defer stop()
	asking, stop = context.WithTimeout(asking, 10*time.Second)
	defer stop()
	buffer, err := s.server.conn.ReadTextFile(asking, sdk.ReadTextFileRequest{SessionId: s.id, Path: s.absolute(ws.Root(), name)})
	plain := func(raw []byte) string {
		text, _ := patch.Decode(raw)
		return string(bytes.Runes(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")))) // as JSON would carry it
	}
	return buffer.Content, err == nil && plain([]byte(buffer.Content)) != plain(raw)
}

// whileConnected returns a context that also ends when the editor can no longer answer.
func (s *session) whileConnected(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := context.WithCancel(ctx)
	go func() {
		select {
		case <-s.server.lines.InputEnded():
			stop()
		case <-ctx.Done():
		}
	}()
	return ctx, stop
}

// absolute returns the absolute path of a file of the workspace at root, in the form that the editor uses.
func (s *session) absolute(root, name string) string {
	name = filepath.FromSlash(name)
	if filepath.IsAbs(name) {
		return name
	}
	if root == "" || root == s.agentSession.Workspace().Root() {
		root = s.cwd
	}
	return filepath.Join(root, name)
}
