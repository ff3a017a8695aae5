package sandbox

import (
	"context"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"kazma/core/config"
	"kazma/core/internal/confine"
	"kazma/core/internal/filestamp"
	"kazma/core/secret"
	"kazma/core/workspace"
	"kazma/gitread"
)

// View returns how a command sees the sandbox, with no limits. It needs a layout with SamePath.
func (c *Copy) View(l Layout) confine.View {
	view := confine.View{
		Copy: l.Folder, Original: l.Original, Layers: l.Layers, Shared: map[string]string{},
		Store: c.File(viewFolder), Marker: markerFile(filepath.Dir(c.options.Dir)),
	}
	for name, objects := range l.Repositories {
		view.Shared[path.Join(name, ".git", borrowedObjects)] = objects
	}
	return view
}

// Sandbox returns the View for a command with no limits, or nil if commands run in the copy's own folder.
func (c *Copy) Sandbox(l Layout) confine.Sandbox {
	if !l.SamePath {
		return nil
	}
	return c.View(l)
}

// Env returns a command's environment. Git is kept from finding a repository above the copy, which would be the user's.
// The hooks of a connected agent and the daemon of Nx are turned off, since they would take the copy for the user's tree.
func Env(env []string, copied *workspace.Copy) []string {
	above := filepath.Dir(copied.Folder) + string(filepath.ListSeparator) + filepath.Dir(copied.Original)
	return append(gitread.CleanEnv(env), "GIT_CEILING_DIRECTORIES="+above, config.HooksOff, "NX_DAEMON=false")
}

// CutOffView returns the view of a command that is cut off. Granted are the paths that the user has allowed agents
// to read. It needs a layout with CutOff.
func (c *Copy) CutOffView(ctx context.Context, l Layout, granted []string) confine.View {
	settings := c.options.Config
	copied := c.ForGuard(l)
	hidden := l.secretPaths()
	for _, folder := range granted {
		hidden = append(hidden, secret.NewVault(folder, settings).Files(ctx)...)
	}
	// A grant for a secret file names one of its two paths.
	hidden = slices.DeleteFunc(hidden, func(file string) bool {
		return slices.ContainsFunc(granted, func(grant string) bool { return copied.InOriginal(grant) == copied.InOriginal(file) })
	})
	for _, folder := range c.toolchains() {
		hidden = append(hidden, filepath.Join(folder, ".npmrc"), filepath.Join(folder, "etc", "npmrc"), filepath.Join(folder, ".env"))
	}
	outside := slices.DeleteFunc(slices.Clone(granted), func(grant string) bool { return workspace.Within(l.Folder, grant) })
	view := c.View(l)
	view.CutOff = &confine.CutOff{
		Home: settings.Home, Readable: slices.Concat(c.toolchains(), outside), Private: c.options.Private,
		Settings: confine.ToolSettings(settings.Env, settings.Home), Hidden: slices.Concat(hidden, confine.BoundSockets()),
		SecretVariables: secret.Variables(settings.Env),
	}
	return view
}

func (c *Copy) findToolchains() []string {
	l, _ := c.Layout() // without it, no command starts
	var environments []string
	for _, name := range l.Layers {
		if !strings.Contains(name, "node_modules") {
			environments = append(environments, filepath.Join(l.Original, name))
		}
	}
	return confine.Toolchains(c.options.Config.Env, c.options.Config.Home, environments)
}

// secretPaths returns the paths at which a command would see the user's secret files. If one is no longer where
// it was copied to, as after its folder was renamed, every file of its name counts.
func (l Layout) secretPaths() (paths []string) {
	add := func(name string) {
		paths = append(paths, filepath.Join(l.Original, name), filepath.Join(l.Folder, name))
	}
	reader := filestamp.Reader{Root: l.Folder}
	defer reader.Close()
	moved := map[string]bool{}
	for name, inode := range l.Secrets {
		add(name)
		if reader.Stamp(name).Inode != inode {
			moved[path.Base(name)] = true
		}
	}
	if len(moved) == 0 {
		return paths
	}
	_ = filepath.WalkDir(l.Folder, func(file string, entry fs.DirEntry, err error) error {
		// A command could make a folder readable again, so one that cannot be searched is hidden as a whole.
		if err != nil || moved[entry.Name()] && entry.Type().IsRegular() {
			add(file[len(l.Folder):])
		}
		return nil
	})
	return paths
}

// ForGuard returns the layout as the path policy needs it.
func (c *Copy) ForGuard(l Layout) *workspace.Copy {
	guarded := &workspace.Copy{Folder: l.Folder, Original: l.Original, SamePath: l.SamePath}
	for _, name := range l.Layers {
		guarded.Layers = append(guarded.Layers, workspace.Layer{
			Folder: filepath.Join(l.Folder, name), Lower: filepath.Join(l.Original, name), Upper: confine.UpperFolder(c.File(viewFolder), name),
		})
	}
	return guarded
}
