package train

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/patience/patience/internal/files/atomicfile"
	"github.com/patience/patience/internal/files/dirlock"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/trainrun"
	"github.com/patience/patience/train/internal/job"
)

// newDir makes a folder under "runs", named after the config or else the game.
func newDir(config string, first *job.Job) (string, error) {
	name := first.Game.Name() + "-" + first.Algo
	if config != "" {
		name = strings.TrimSuffix(filepath.Base(config), filepath.Ext(config))
	}
	if err := os.MkdirAll("runs", 0o777); err != nil {
		return "", userfile.PathError("runs", err)
	}
	for n := 1; ; n++ {
		dir := filepath.Join("runs", fmt.Sprintf("%s-%d", trainrun.GameFolder(name), n))
		if err := os.Mkdir(dir, 0o777); err == nil {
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
	if err := vacant(dir, resume); err != nil {
		unlock()
		return nil, err
	}
	atomicfile.Sweep(dir, trainrun.HasFile)
	return unlock, nil
}

func vacant(dir string, resume bool) error {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return userfile.PathError(dir, err)
	}
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return trainrun.HasFile(atomicfile.TargetOf(e.Name())) })
	if !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() != dirlock.Name }) {
		return nil
	}
	switch ours, err := holdsRun(dir, entries); {
	case err != nil:
		return err
	case !ours:
		return fmt.Errorf("%s: is not empty, and holds no training run; choose another folder", dir)
	case !resume:
		return fmt.Errorf("%s: already holds a run; continue it with --resume, or choose another folder", dir)
	}
	return nil
}

var severalGames = regexp.MustCompile(`^\[\[games\]\]\s+version = `)

// holdsRun reports whether training made dir. The names of its files do not tell: other tools'
// runs have a config.toml and a metrics.csv too.
func holdsRun(dir string, entries []fs.DirEntry) (bool, error) {
	if m, err := trainrun.ReadManifest(dir); !errors.Is(err, fs.ErrNotExist) {
		return m.RulesHash != "", err
	}
	// A run on several games has none, but its games' folders do. A user may name a run after its
	// game too, so the config must begin as ours do.
	if text, _ := userfile.Read(filepath.Join(dir, trainrun.ConfigFile), userfile.MaxConfig); severalGames.Match(text) && trainrun.Holds(dir) {
		return true, nil
	}
	// One that was killed as it began has only its lock, its config and perhaps a game's folder.
	var files []string
	for _, e := range entries {
		if !e.IsDir() {
			files = append(files, e.Name())
		}
	}
	return slices.Equal(files, []string{dirlock.Name, trainrun.ConfigFile}), nil
}
