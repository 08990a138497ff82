package sweep

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/progress"
	"github.com/patience/patience/internal/trainrun"
	"github.com/patience/patience/train/internal/job"
)

// Limits on a sweep, whose tables have a row for every two settings.
const (
	maxSettings = 100
	maxRuns     = 900
)

// A grid is a sweep's config, opened. Each setting is trained with each seed.
type grid struct {
	job.File
	Options
	settings []*setting
	seeds    []uint64
	runs     []Run
	display  *progress.Display
	unlock   func() // of its folder
}

// A setting is one value for each of the keys that are swept.
type setting struct {
	name   string // as in "ppo.learning_rate=0.001 ppo.mask=legal"
	values userfile.Table
	jobs   []*job.Job // one for each game, with the config's own seed
	config []byte     // what its runs are trained by
}

// readGrid opens the config of the sweep that the options' folder holds, or is to hold.
func readGrid(o Options) (*grid, error) {
	file, err := job.ReadFile(cmp.Or(o.Config, filepath.Join(o.Dir, trainrun.SweepFile)))
	if err != nil {
		return nil, err
	}
	file.Sweep = true
	g, top := &grid{File: file, Options: o}, job.Defaults()
	var swept userfile.Table
	if err := top.Decode(g.Top, map[string]any{job.SeedsKey: &g.seeds, job.SweepKey: &swept, userfile.GamesKey: new(any)}); err != nil {
		return nil, err
	}
	axes := map[string][]any{}
	if err := cmp.Or(g.checkSeeds(), addAxes(axes, "", swept)); err != nil {
		return nil, g.Top.Place(err)
	}
	if g.seeds == nil && len(axes) == 0 {
		return nil, fmt.Errorf("%s: has neither seeds = [...] nor a [sweep] table; for one run, use patience train", g.Name)
	}
	if g.seeds == nil {
		g.seeds = []uint64{top.Seed}
	}
	points, err := cross(axes)
	if err != nil {
		return nil, g.Top.Place(err)
	}
	if n := len(points) * len(g.seeds); n > maxRuns {
		return nil, fmt.Errorf("%s: the settings and seeds make %d runs, over the limit of %d", g.Name, n, maxRuns)
	}
	for _, values := range points {
		if err := g.add(values); err != nil {
			return nil, err
		}
	}
	return g, nil
}

func (g *grid) checkSeeds() error {
	if g.seeds != nil && len(g.seeds) == 0 {
		return userfile.InKey(job.SeedsKey, errors.New("the list is empty"))
	}
	slices.Sort(g.seeds)
	for i, seed := range g.seeds {
		if i > 0 && seed == g.seeds[i-1] || seed > math.MaxInt64 {
			return userfile.InKey(job.SeedsKey, fmt.Errorf("%d is listed twice, or is not below 2⁶³", seed))
		}
	}
	return nil
}

// addAxes adds the values of each key of the sweep's table. A key with a dot may have quotes or not.
func addAxes(axes map[string][]any, prefix string, t userfile.Table) error {
	for _, name := range slices.Sorted(maps.Keys(t)) {
		key := prefix + strings.ToLower(name)
		if inner, ok := t[name].(userfile.Table); ok {
			if err := addAxes(axes, key+".", inner); err != nil {
				return err
			}
			continue
		}
		values, _ := t[name].([]any)
		var fault string
		switch outer, _, _ := strings.Cut(key, "."); {
		case outer == "seed" || outer == job.SeedsKey:
			fault = "list the seeds as seeds = [...], above [sweep]"
		case outer == "game" || outer == "test":
			fault = "cannot be swept, since every setting plays the same test deals; for several games, use [[games]] tables"
		case len(values) == 0:
			fault = "expected a list of one or more values in [brackets]; a fixed setting goes above [sweep]"
		case (key == "steps" || key == "minutes") && slices.ContainsFunc(values, func(v any) bool { return v == int64(0) || v == 0.0 }):
			fault = "a budget must be above 0" // which in a config stands for none given
		case axes[key] != nil:
			fault = "is given twice"
		default:
			axes[key] = values
			continue
		}
		return userfile.InKey(job.SweepKey+"."+key, errors.New(fault))
	}
	return nil
}

// cross returns every choice of one value for each key. Where the algorithm is swept, a key of
// one algorithm multiplies only that one's settings.
func cross(axes map[string][]any) ([]userfile.Table, error) {
	keys := slices.Sorted(maps.Keys(axes))
	if i := slices.Index(keys, "algo"); i > 0 {
		keys[0], keys[i] = keys[i], keys[0]
	}
	points := []userfile.Table{{}}
	for _, key := range keys {
		var next []userfile.Table
		owner, _, _ := strings.Cut(key, ".")
		for _, point := range points {
			if algo, swept := point["algo"].(string); swept && !strings.EqualFold(algo, owner) && slices.Contains(job.Algorithms.Names(), owner) {
				next = append(next, point)
				continue
			}
			for _, value := range axes[key] {
				if next = append(next, maps.Clone(point)); len(next) > maxSettings {
					return nil, userfile.InKey(job.SweepKey, fmt.Errorf("makes more than the limit of %d settings", maxSettings))
				}
				next[len(next)-1][key] = value
			}
		}
		if points = next; !slices.ContainsFunc(points, func(point userfile.Table) bool { return point[key] != nil }) {
			return nil, userfile.InKey(job.SweepKey+"."+key, fmt.Errorf("applies to algorithm %s, which is not among those swept", owner))
		}
	}
	return points, nil
}

// add opens all that a setting names, so that a fault in the last is found before the first is trained.
func (g *grid) add(values userfile.Table) error {
	file := g.File
	file.Overrides = userfile.Overrides(values)
	s, err := g.newSetting(file, values)
	if err != nil || slices.ContainsFunc(s.jobs, func(j *job.Job) bool { return j.Parent != nil }) && !s.isStored(g.Dir) {
		// A setting that is stored with the default game and deals, and not its parent's, keeps them.
		file.DefaultDeals = true
		if old, bad := g.newSetting(file, values); bad == nil && old.isStored(g.Dir) {
			s, err = old, nil
		}
	}
	if err != nil {
		return err
	}
	for _, other := range g.settings {
		if !slices.EqualFunc(s.jobs, other.jobs, func(a, b *job.Job) bool { return a.Game.Hash() == b.Game.Hash() }) {
			return g.Top.Place(userfile.InKey(job.SweepKey, fmt.Errorf("%s and %s would train on different games, since each takes its parent's; set game", other.name, s.name)))
		}
		if bytes.Equal(s.config, other.config) || s.folder() == other.folder() {
			return g.Top.Place(userfile.InKey(job.SweepKey, fmt.Errorf("%s and %s are the same setting", other.name, s.name)))
		}
	}
	g.settings = append(g.settings, s)
	return nil
}

// newSetting returns the setting whose values are the file's overrides.
func (g *grid) newSetting(file job.File, values userfile.Table) (*setting, error) {
	// Runs go side by side, and one worker each gives the same models on any number of cores.
	list, err := file.Resolve(1)
	s := &setting{name: valueText(values), values: values}
	if err == nil {
		s.jobs, err = file.Open(list)
	}
	if bad, ok := errors.AsType[*userfile.OverrideError](err); ok {
		return nil, g.Top.Place(userfile.InKey(job.SweepKey+"."+bad.Key, bad.Err))
	} else if err != nil {
		return nil, err
	}
	if s.name == "" {
		s.name = "trained " + list[0].Algo // a baseline may have the algorithm's name
	}
	for i := range list {
		list[i].Seed, list[i].Test = 0, job.TestSettings{} // the sweep tests all of its models together
	}
	s.config, err = job.Encode(list...)
	return s, err
}

// isStored reports whether the sweep in dir has this setting, just as it is.
func (s *setting) isStored(dir string) bool {
	stored, _ := os.ReadFile(filepath.Join(dir, s.folder(), trainrun.SettingFile))
	return bytes.Equal(stored, s.config)
}

// valueText words a value without quotes, and a table as its keys and values.
func valueText(value any) string {
	t, ok := value.(userfile.Table)
	if !ok {
		return cmp.Or(fmt.Sprint(value), "none")
	}
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(t)) {
		text := valueText(t[key])
		if _, ok := t[key].(userfile.Table); ok {
			text = "{" + text + "}"
		}
		parts = append(parts, key+"="+text)
	}
	return strings.Join(parts, " ")
}

var unsafeInFolder = regexp.MustCompile(`[^a-z0-9._-]|\.$`)

// folder returns the name of the setting's folder, which every file system takes and an agent's
// options can hold. It depends on no other setting, so a sweep can grow.
func (s *setting) folder() string {
	const longest = 100
	plain := strings.NewReplacer("=", "-", " ", "_").Replace(s.name)
	if safe := unsafeInFolder.ReplaceAllString(strings.ToLower(plain), "-"); safe != plain || len(safe) > longest {
		return fmt.Sprintf("%.*s-%.3x", longest, safe, sha256.Sum256([]byte(s.name)))
	}
	return plain
}
