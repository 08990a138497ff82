package job

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/trainrun"
)

// A Request is the part of train.Options that says what to train.
type Request struct {
	Config    string
	Overrides map[string]any
	Dir       string
	Resume    bool
}

// Prepare returns the jobs that a request asks for. It writes nothing.
func Prepare(o Request) ([]*Job, error) {
	file, err := ReadFile(o.Config)
	if err != nil {
		return nil, err
	}
	workers := 0
	var begun []Config
	if o.Resume {
		if o.Dir == "" {
			return nil, errors.New("a run can be resumed only from a folder that is named")
		}
		var stored File
		file.resumed = o.Dir
		stored, begun, err = ReadStored(o.Dir)
		absent := stored.Text == nil && errors.Is(err, fs.ErrNotExist)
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
			workers = begun[0].Workers
		}
	}

	if err := file.override(o.Overrides); err != nil {
		return nil, err
	}
	list, err := file.Resolve(workers)
	if err != nil {
		return nil, err
	}
	jobs, err := file.Open(list)
	if err != nil || begun == nil {
		return jobs, err
	}
	if err := SameRun(begun, list); err != nil {
		return nil, fmt.Errorf("%s: cannot resume the run: %w", o.Dir, err)
	}
	for _, j := range InFolder(o.Dir, jobs) {
		m, err := trainrun.ReadManifest(j.Dir)
		if err == nil && m.Budget != j.Budget() && j.Progress(m.Steps, m.Seconds) >= 1 {
			return nil, fmt.Errorf("%s: cannot resume the run: it has already spent %s on %s", o.Dir, j.Budget(), m.Game)
		}
	}
	return jobs, nil
}

// Open returns the jobs of the file's configs.
func (f File) Open(list []Config) (jobs []*Job, err error) {
	for _, c := range list {
		j, err := openJob(c)
		if err != nil {
			return nil, f.place(err, &c)
		}
		if slices.ContainsFunc(jobs, func(k *Job) bool {
			return trainrun.GameFolder(k.Game.Name()) == trainrun.GameFolder(j.Game.Name())
		}) {
			return nil, fmt.Errorf("%s: game %q is listed twice; a run trains each game once", f.Name, j.Game.Name())
		}
		jobs = append(jobs, j)
	}
	return jobs, nil
}

// ReadStored returns the config file of the run in dir, and the configs that it began with.
func ReadStored(dir string) (file File, begun []Config, err error) {
	path := filepath.Join(dir, trainrun.ConfigFile)
	text, err := userfile.Read(path, userfile.MaxConfig)
	if err == nil {
		file, err = parseConfig(path, text)
	}
	if err == nil {
		file.resumed, file.ours = dir, true
		begun, err = file.Resolve(0)
	}
	return file, begun, err
}
