// Package output writes the files whose names a user chooses. None may replace an input of the
// command or a part of a run, by whatever path it is named.
package output

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/patience/patience/internal/files/atomicfile"
	"github.com/patience/patience/internal/files/dirlock"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/trainrun"
)

// The files of an evaluation's folder.
const (
	EvalManifest = "manifest.json"
	EvalEpisodes = "episodes.jsonl"
)

// ErrInput is wrapped by the error for an output that the command has read.
var ErrInput = errors.New("is an input of this command")

// Write is [atomicfile.Write], after [Check]. Fill may open more inputs before it writes.
func Write(path string, fill func(io.Writer) error) error {
	if err := Check(path); err != nil {
		return err
	}
	return atomicfile.Write(path, func(w io.Writer) error {
		check := sync.OnceValue(func() error { return Check(path) })
		return cmp.Or(fill(checkedWriter{w, check}), check())
	})
}

type checkedWriter struct {
	w     io.Writer
	check func() error
}

func (c checkedWriter) Write(p []byte) (int, error) {
	if err := c.check(); err != nil {
		return 0, err
	}
	return c.w.Write(p)
}

// WriteFile is [atomicfile.WriteFile], after [Check].
func WriteFile(path string, data []byte) error {
	if err := Check(path); err != nil {
		return err
	}
	return atomicfile.WriteFile(path, data)
}

// Check reports why path may not be written. Call it once the inputs have been read.
func Check(path string) error {
	target, _ := atomicfile.Resolve(path)
	if inRun(target) || inRun(path) { // a run's file may itself be a link
		return PartOfRun(path)
	}
	if info, err := os.Stat(path); err == nil && userfile.WasRead(info) {
		return fmt.Errorf("%s: %w; write to another file", path, ErrInput)
	}
	return nil
}

// inRun reports whether path is a file of an evaluation, a training run or a sweep, in any letter case.
func inRun(path string) bool {
	dir, name := filepath.Dir(path), strings.ToLower(filepath.Base(path))
	if _, err := os.Stat(filepath.Join(dir, EvalManifest)); err == nil && IsOfEvaluation(name) {
		return true
	}
	return (trainrun.HasFile(name) || name == dirlock.Name) && trainrun.Holds(dir) || trainrun.IsOfSweep(path)
}

// PartOfRun returns the error for an output that would replace a file of a run.
func PartOfRun(path string) error {
	return fmt.Errorf("%s: is part of a run; write to another file", path)
}

// IsOfEvaluation reports whether an evaluation's folder has a file of this name. Some file
// systems ignore case, so it does too.
func IsOfEvaluation(name string) bool {
	name = strings.ToLower(name)
	return name == EvalManifest || name == EvalEpisodes || name == dirlock.Name
}
