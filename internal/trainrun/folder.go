// Package trainrun is the format of a training run's folder, which the trainer writes, and
// the report and the agents read. docs/formats.md describes it.
package trainrun

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

// The files of a run's folder, beside TensorBoard's events.
const (
	ConfigFile     = "config.toml"
	ManifestFile   = "run.json"
	ModelFile      = "model.safetensors" // the best so far
	MetricsFile    = "metrics.csv"
	CheckpointFile = "checkpoint.bin"
	CurveFile      = "curve.png"
)

// LocateModel returns the model file that path stands for. A training run's folder
// stands for its best model, that for the named game if it trained on several;
// any other path stands for itself.
func LocateModel(path, game string) (string, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return path, nil
	}
	for _, dir := range []string{path, filepath.Join(path, GameFolder(game))} {
		file := filepath.Join(dir, ModelFile)
		if _, err := os.Stat(file); err == nil {
			return file, nil
		}
	}
	return "", fmt.Errorf("%s: the folder holds no %s for %s", path, ModelFile, game)
}

// GameFolder returns the name of a game's folder in a run that trains on several.
func GameFolder(game string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' {
			return unicode.ToLower(r)
		}
		return '-'
	}, game)
}
