// Package trainrun is the format of a training run's folder, which the trainer writes, and
// the report and the agents read. docs/formats.md describes it.
package trainrun

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// The files of a run's folder.
const (
	ConfigFile     = "config.toml"
	ManifestFile   = "run.json"
	ModelFile      = "model.safetensors"  // the best so far
	ParentFile     = "parent.safetensors" // the model that training started from, if any
	MetricsFile    = "metrics.csv"
	CheckpointFile = "checkpoint.bin"
	CurveFile      = "curve.png"
	EventsPrefix   = "events.out.tfevents." // begins the names of TensorBoard's files
)

// GameFolder returns the name of a game's folder in a run that trains on several.
func GameFolder(game string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' {
			return unicode.ToLower(r)
		}
		return '-'
	}, game)
}

// HasFile reports whether a run's folder may have a file of this name.
func HasFile(name string) bool {
	return slices.Contains([]string{ConfigFile, ManifestFile, ModelFile, ParentFile, MetricsFile, CheckpointFile, CurveFile}, name) ||
		strings.HasPrefix(name, EventsPrefix)
}

// Holds reports whether dir has the manifest of a run, or a folder that has: that of one of the
// run's games.
func Holds(dir string) bool {
	if exists(filepath.Join(dir, ManifestFile)) {
		return true
	}
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool {
		if !e.IsDir() {
			return false
		}
		m, err := ReadManifest(filepath.Join(dir, e.Name()))
		return err == nil && GameFolder(m.Game) == e.Name()
	})
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
