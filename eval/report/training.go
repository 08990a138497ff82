package report

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/trainrun"
)

// A training is the training runs on one game and deal source.
type training struct {
	Slug, Game, Deals string
	Methods           []*method
	Figures           []*figure
	rulesHash         string
}

// A method is the runs whose settings differ only in the seed.
type method struct {
	Name     string
	Colour   colour
	Runs     []trainingRun
	algo     string
	settings map[string]string
}

type trainingRun struct {
	trainrun.Manifest
	metrics *trainrun.Metrics
}

// PassShare returns the share of shuffles that pass, or 0 if the validation deals are not screened.
func (t *training) PassShare() float64 { return t.Methods[0].Runs[0].ValidationPassShare }

func (p *page) addTraining(dir string) error {
	run, err := readTrainingRun(dir)
	if err != nil {
		return err
	}
	settings, err := readSettings(filepath.Join(dir, trainrun.ConfigFile))
	if err != nil {
		return err
	}
	i := slices.IndexFunc(p.Trainings, func(t *training) bool {
		return t.rulesHash == run.RulesHash && t.Deals == run.Deals && t.PassShare() == run.ValidationPassShare
	})
	if i < 0 {
		i = len(p.Trainings)
		p.Trainings = append(p.Trainings, &training{
			Slug: p.slug("learning", run.Game, run.Deals), Game: run.Game, Deals: run.Deals, rulesHash: run.RulesHash,
		})
	}
	t := p.Trainings[i]
	j := slices.IndexFunc(t.Methods, func(m *method) bool { return m.algo == run.Algo && maps.Equal(m.settings, settings) })
	if j < 0 {
		j, t.Methods = len(t.Methods), append(t.Methods, &method{algo: run.Algo, settings: settings})
	}
	t.Methods[j].Runs = append(t.Methods[j].Runs, run)
	return nil
}

func readTrainingRun(dir string) (run trainingRun, err error) {
	if run.Manifest, err = trainrun.ReadManifest(dir); err == nil {
		run.metrics, err = trainrun.ReadMetrics(filepath.Join(dir, trainrun.MetricsFile))
	}
	return run, err
}

// readSettings returns a config's values by dotted key, without those in which
// the runs of one method may differ.
func readSettings(path string) (map[string]string, error) {
	text, err := userfile.Read(path, userfile.MaxConfig)
	if err != nil {
		return nil, err
	}
	var config map[string]any
	if err := userfile.DecodeTOML(path, text, &config); err != nil {
		return nil, err
	}
	for _, key := range []string{"seed", "workers", "game", "deals", "test"} {
		delete(config, key)
	}
	settings := map[string]string{}
	var flatten func(prefix string, table map[string]any)
	flatten = func(prefix string, table map[string]any) {
		for key, value := range table {
			if inner, ok := value.(map[string]any); ok {
				flatten(prefix+key+".", inner)
			} else {
				settings[prefix+key] = fmt.Sprint(value)
			}
		}
	}
	flatten("", config)
	return settings, nil
}

// nameMethods names each method by its algorithm, and by the settings that tell
// it from others of that algorithm.
func (t *training) nameMethods(colours palette) {
	for _, m := range t.Methods {
		parts := []string{m.algo}
		for _, key := range slices.Sorted(maps.Keys(m.settings)) {
			if slices.ContainsFunc(t.Methods, func(o *method) bool { return o.algo == m.algo && o.settings[key] != m.settings[key] }) {
				parts = append(parts, strings.TrimPrefix(key, m.algo+".")+"="+m.settings[key])
			}
		}
		m.Name = strings.Join(parts, " ")
		m.Colour = colours.of(m.Name)
	}
}

// A summary is a method's row in the table.
type summary struct {
	Seeds          string
	Unfinished     int
	Steps, Seconds float64
	// Validated counts the runs with a validation; the rest are of their last ones.
	Validated        int
	Mean, Least, Top float64
}

// Summary returns the means over the method's runs.
func (m *method) Summary() summary {
	var s summary
	var seeds []string
	var last []float64
	for _, run := range m.Runs {
		seeds = append(seeds, fmt.Sprint(run.Seed))
		s.Steps += float64(run.Steps) / float64(len(m.Runs))
		s.Seconds += run.Seconds / float64(len(m.Runs))
		if !run.Finished {
			s.Unfinished++
		}
		if _, rates := run.metrics.Series(trainrun.Steps, trainrun.ValidationWinRate); len(rates) > 0 {
			last = append(last, rates[len(rates)-1])
		}
	}
	s.Seeds, s.Validated = strings.Join(seeds, ", "), len(last)
	if len(last) > 0 {
		s.Mean, s.Least, s.Top = stat.Mean(last, nil), slices.Min(last), slices.Max(last)
	}
	return s
}
