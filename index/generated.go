package index

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// nonSourceFolders lists folders that hold no source of the project, even when tracked.
func nonSourceFolders() []string {
	return []string{"node_modules", "__pycache__", ".venv", ".tox", ".nox", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".git", ".hg", ".svn"}
}

// outputManifests handles folder names, such as "build", that may hold either source or build
// output. It returns the manifest files whose presence beside such a folder means that it holds
// output.
func outputManifests(folder string) []string {
	switch folder {
	case "build":
		return []string{
			"package.json", "pyproject.toml", "setup.py", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts",
			"CMakeLists.txt", "meson.build", "pubspec.yaml",
		}
	case "dist":
		return []string{"package.json", "pyproject.toml", "setup.py", ".goreleaser.yaml", ".goreleaser.yml"}
	case "target":
		return []string{"Cargo.toml", "pom.xml", "build.sbt", "project.clj", "dbt_project.yml"}
	case "_build":
		return []string{"mix.exs", "dune-project", "rebar.config", "conf.py"}
	case ".build":
		return []string{"Package.swift"}
	}
	return nil
}

// isManifest reports whether a file of this name can turn a folder beside it into build output.
func isManifest(name string) bool {
	return slices.ContainsFunc([]string{"build", "dist", "target", "_build", ".build"}, func(folder string) bool {
		return slices.Contains(outputManifests(folder), name)
	})
}

// isOutput reports whether the folder at an absolute path is a cache or build
// output, unless git tracks something in it.
func isOutput(folder string) bool {
	name := filepath.Base(folder)
	switch name {
	case "site-packages", "htmlcov", ".cache", ".eggs", ".gradle",
		".next", ".nuxt", ".svelte-kit", ".turbo", ".parcel-cache", ".terraform", ".dart_tool", ".zig-cache":
		return true
	}
	return strings.HasSuffix(name, ".egg-info") || slices.ContainsFunc(outputManifests(name), func(manifest string) bool {
		_, err := os.Lstat(filepath.Join(filepath.Dir(folder), manifest))
		return err == nil
	})
}

// markerFiles lists the names that make the folder that holds them a virtual environment or a cache.
func markerFiles() []string { return []string{"pyvenv.cfg", "CACHEDIR.TAG", "conda-meta"} }

func isMarkerFile(name string) bool { return slices.Contains(markerFiles(), name) }

// IsGenerated reports whether the folder at an absolute path, which holds the
// given entries, is one of dependencies, a cache or build output.
func IsGenerated(folder string, entries []os.DirEntry) bool {
	return slices.Contains(nonSourceFolders(), filepath.Base(folder)) || isOutput(folder) || hasMarkerFile(entries)
}
