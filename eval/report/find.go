package report

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/patience/patience/eval/runs"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/trainrun"
)

// maxDepth is how far below a given folder runs are looked for: enough for
// methods, their seeds, and each seed's games.
const maxDepth = 3

// folders lists the runs that were found, each once however often it was named.
type folders struct {
	evaluations, trainings []string
	seen                   []os.FileInfo
	// apart has, for a training run that is kept apart, the name of the folder that was given.
	apart map[string]string
}

func findRuns(dirs, apart []string) (*folders, error) {
	if len(dirs) == 0 {
		return nil, errors.New("a report needs at least one run")
	}
	f := &folders{apart: map[string]string{}}
	for i, dir := range slices.Concat(apart, dirs) {
		before := len(f.trainings)
		found, err := f.search(filepath.Clean(dir), maxDepth)
		if err != nil {
			return nil, err
		}
		if !found {
			return nil, fmt.Errorf("%s: holds no run of eval --out or train --out", dir)
		}
		for _, run := range f.trainings[before:] {
			if i < len(apart) {
				f.apart[run] = filepath.Base(dir)
			}
		}
	}
	return f, nil
}

// search adds the runs in and below dir, and reports whether there are any.
func (f *folders) search(dir string, depth int) (found bool, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return false, userfile.PathError(dir, err)
	}
	var list *[]string
	if _, err := runs.Open(dir); !errors.Is(err, runs.ErrNoRun) {
		list = &f.evaluations
	} else if _, err := os.Stat(filepath.Join(dir, trainrun.ManifestFile)); err == nil {
		list = &f.trainings
	}
	if found = list != nil; found {
		info, err := os.Stat(dir)
		if err != nil {
			return false, userfile.PathError(dir, err)
		}
		if !slices.ContainsFunc(f.seen, func(seen os.FileInfo) bool { return os.SameFile(seen, info) }) {
			*list, f.seen = append(*list, dir), append(f.seen, info)
		}
	}
	for _, e := range entries {
		if e.IsDir() && depth > 0 {
			below, err := f.search(filepath.Join(dir, e.Name()), depth-1)
			if err != nil {
				return false, err
			}
			found = found || below
		}
	}
	return found, nil
}
