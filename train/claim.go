package train

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/patience/patience/internal/files/dirlock"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/trainrun"
)

// newDir makes a folder under "runs", named after the config or else the game.
func newDir(config string, first *job) (string, error) {
	name := first.game.Name() + "-" + first.Algo
	if config != "" {
		name = strings.TrimSuffix(filepath.Base(config), filepath.Ext(config))
	}
	if err := os.MkdirAll("runs", 0o755); err != nil {
		return "", userfile.PathError("runs", err)
	}
	for n := 1; ; n++ {
		dir := filepath.Join("runs", fmt.Sprintf("%s-%d", trainrun.GameFolder(name), n))
		if err := os.Mkdir(dir, 0o755); err == nil {
			return dir, nil
		} else if !errors.Is(err, fs.ErrExist) {
			return "", userfile.PathError(dir, err)
		}
	}
}

// claim locks dir, which must be empty or hold a run that is to be resumed.
func claim(dir string, resume bool) (unlock func(), err error) {
	// A folder that was never a run's is refused without a lock being left in it.
	if _, err := os.Stat(filepath.Join(dir, dirlock.Name)); err != nil {
		if err := vacant(dir, resume); err != nil {
			return nil, err
		}
	}
	if unlock, err = dirlock.Lock(dir); err != nil {
		return nil, err
	}
	if err = vacant(dir, resume); err == nil {
		err = removeFiles(dir, temporary)
	}
	if err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}

func vacant(dir string, resume bool) error {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return userfile.PathError(dir, err)
	}
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return e.Name() == dirlock.Name || temporary(e.Name()) })
	isRun := slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == trainrun.ConfigFile })
	switch {
	case isRun && !resume:
		return fmt.Errorf("%s: already holds a run; continue it with --resume, or choose another folder", dir)
	case !isRun && len(entries) > 0:
		return fmt.Errorf("%s: is not empty, and holds no training run; choose another folder", dir)
	}
	return nil
}

// temporary reports whether name is what a kill leaves of a file of ours being replaced.
func temporary(name string) bool {
	return strings.HasSuffix(name, ".tmp") && slices.ContainsFunc(replacedFiles, func(file string) bool {
		return strings.HasPrefix(name, "."+file+".")
	})
}
