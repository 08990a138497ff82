package train

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/trainrun"
)

// Check opens all that the options name, and reports the fault for which [Run] would refuse
// them. It writes nothing.
func Check(o Options) error {
	_, err := prepare(o)
	return err
}

// prepare returns the jobs that the options ask for. It writes nothing.
func prepare(o Options) ([]*job, error) {
	file, err := readConfig(o.Config)
	if err != nil {
		return nil, err
	}
	base := defaults
	var begun []config
	if o.Resume {
		if o.Dir == "" {
			return nil, errors.New("a run can be resumed only from a folder that is named")
		}
		var stored configFile
		file.resumed = o.Dir
		stored, begun, err = readStored(o.Dir)
		absent := stored.text == nil && errors.Is(err, fs.ErrNotExist)
		switch {
		case absent && o.Config == "" && len(o.Overrides) == 0:
			return nil, fmt.Errorf("%s: holds no training run to resume", o.Dir)
		case absent:
		case err != nil:
			return nil, err
		default:
			if o.Config == "" {
				file = stored
			}
			// A run keeps its number of workers on a machine with another number of cores.
			base = func() config {
				c := defaults()
				c.Workers = begun[0].Workers
				return c
			}
		}
	}

	if err := file.override(o.Overrides); err != nil {
		return nil, err
	}
	list, err := file.resolve(base)
	if err != nil {
		return nil, err
	}
	jobs, err := file.open(list)
	if err != nil {
		return nil, err
	}
	if begun == nil {
		return jobs, nil
	}
	if err := sameRun(begun, list); err != nil {
		return nil, fmt.Errorf("%s: cannot resume the run: %w", o.Dir, err)
	}
	for _, j := range jobs {
		m, err := trainrun.ReadManifest(gameDir(o.Dir, jobs, j))
		if err == nil && m.Budget != j.budget() && j.progress(m.Steps, m.Seconds) >= 1 {
			return nil, fmt.Errorf("%s: cannot resume the run: it has already spent %s on %s", o.Dir, j.budget(), m.Game)
		}
	}
	return jobs, nil
}

// open returns the jobs of the file's configs.
func (f configFile) open(list []config) (jobs []*job, err error) {
	for _, c := range list {
		j, err := openJob(c)
		if err != nil {
			return nil, f.place(err, &c)
		}
		if slices.ContainsFunc(jobs, func(k *job) bool { return trainrun.GameFolder(k.game.Name()) == trainrun.GameFolder(j.game.Name()) }) {
			return nil, fmt.Errorf("%s: game %q is listed twice; a run trains each game once", f.name, j.game.Name())
		}
		jobs = append(jobs, j)
	}
	return jobs, nil
}

// readStored returns the config file of the run in dir, and the configs that it began with.
func readStored(dir string) (file configFile, begun []config, err error) {
	path := filepath.Join(dir, trainrun.ConfigFile)
	text, err := userfile.Read(path, userfile.MaxConfig)
	if err == nil {
		file, err = parseConfig(path, text)
	}
	if err == nil {
		file.resumed, file.ours = dir, true
		begun, err = file.resolve(defaults)
	}
	return file, begun, err
}
