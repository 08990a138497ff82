package cli

import (
	"io"
	"os"
	"path/filepath"

	"github.com/patience/patience/internal/files/atomicfile"
	"github.com/patience/patience/internal/files/output"
	"github.com/patience/patience/internal/files/userfile"
)

// recording calls run with the file of a --record flag, which is kept only if run succeeds, or
// with nil if the flag is empty.
func recording(path string, run func(io.Writer) error) error {
	if path == "" {
		return run(nil)
	}
	return output.Write(path, run)
}

// recordingBeside is [recording] for an evaluation that is kept in the folder dir, unless that
// is empty. The record may go in that folder, which need not exist yet.
func recordingBeside(dir, path string, run func(io.Writer) error) error {
	if dir == "" || path == "" {
		return recording(path, run)
	}
	if _, err := os.Stat(dir); err != nil {
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return userfile.PathError(dir, err)
		}
		defer os.Remove(dir) // which fails unless the run never began
	}
	target, _ := atomicfile.Resolve(path)
	if sameFile(filepath.Dir(target), dir) && output.IsOfEvaluation(filepath.Base(target)) {
		return output.PartOfRun(path)
	}
	return recording(path, run)
}

func sameFile(a, b string) bool {
	x, _ := os.Stat(a)
	y, _ := os.Stat(b)
	return os.SameFile(x, y)
}
