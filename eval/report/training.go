package report

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/patience/patience/internal/chart"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/trainrun"
	"github.com/patience/patience/model"
)

// A training is the training runs on one game whose curves are of the same deals.
type training struct {
	// Deals names the source of the validation deals or, where a run does not say, of its training deals.
	Slug, Game, Deals string
	// Apart names the folder whose runs have this section to themselves, if there is one.
	Apart     string
	Methods   []*method
	Figures   []*figure
	rulesHash string
	// passShare is the share of shuffles that pass, or 0 if the validation deals are not screened.
	passShare float64
}

// A method is the runs whose settings differ only in the seed.
type method struct {
	Name     string
	colour   chart.Colour
	Runs     []trainingRun
	algo     string
	settings map[string]string
}

type trainingRun struct {
	trainrun.Manifest
	metrics *trainrun.Metrics
}

func (p *page) addTraining(dir, apart string) error {
	run, err := readTrainingRun(dir)
	if err != nil {
		return err
	}
	settings, err := readSettings(filepath.Join(dir, trainrun.ConfigFile))
	if err != nil {
		return err
	}
	deals := cmp.Or(run.ValidationDeals, run.Deals)
	i := slices.IndexFunc(p.Trainings, func(t *training) bool {
		return t.rulesHash == run.RulesHash && t.Deals == deals && t.passShare == run.ValidationPassShare && t.Apart == apart
	})
	if i < 0 {
		i = len(p.Trainings)
		p.Trainings = append(p.Trainings, &training{
			Slug: p.slug("learning", run.Game, deals, apart), Game: run.Game, Deals: deals, Apart: apart,
			rulesHash: run.RulesHash, passShare: run.ValidationPassShare,
		})
	}
	t, name := p.Trainings[i], p.methodOf(dir)
	j := slices.IndexFunc(t.Methods, func(m *method) bool { return m.algo == run.Algo && m.Name == name && maps.Equal(m.settings, settings) })
	if j < 0 {
		j, t.Methods = len(t.Methods), append(t.Methods, &method{Name: name, algo: run.Algo, settings: settings})
	}
	t.Methods[j].Runs = append(t.Methods[j].Runs, run)
	return nil
}

// methodOf returns the name of the entrant that has the model of the run in dir as a seed, or "".
func (p *page) methodOf(dir string) string {
	m, err := model.ReadFile(filepath.Join(dir, trainrun.ModelFile))
	if err != nil { // a curve needs no model
		return ""
	}
	for _, s := range p.Sections {
		for _, e := range s.entrants {
			if e.seeded && slices.ContainsFunc(e.seeds, func(p *player) bool { return p.spec.Model != nil && p.spec.Model.Hash == m.Hash }) {
				return e.name
			}
		}
	}
	return ""
}

func readTrainingRun(dir string) (run trainingRun, err error) {
	if run.Manifest, err = trainrun.ReadManifest(dir); err == nil {
		run.metrics, err = trainrun.ReadMetrics(filepath.Join(dir, trainrun.MetricsFile))
	}
	if err == nil {
		run.metrics.LeaveOutValidations(run.ValidationSeconds)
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
	for _, key := range []string{"seed", "workers", "game", "test"} {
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
	delete(settings, "validation.early")
	return settings, nil
}

// nameMethods names each method that has no name yet by its algorithm, and by the settings that tell
// it from others of that algorithm.
func (t *training) nameMethods(colours palette) {
	for _, m := range t.Methods {
		parts := []string{m.algo}
		for _, key := range slices.Sorted(maps.Keys(m.settings)) {
			if slices.ContainsFunc(t.Methods, func(o *method) bool { return o.algo == m.algo && o.settings[key] != m.settings[key] }) {
				parts = append(parts, strings.TrimPrefix(key, m.algo+".")+"="+m.settings[key])
			}
		}
		m.Name = cmp.Or(m.Name, strings.Join(parts, " "))
		m.colour = colours.of(m.Name)
	}
}

// lastRates returns the last validation's win rate of each run that has one.
func (m *method) lastRates() (last []float64) {
	for _, run := range m.Runs {
		if _, rates := run.metrics.Series(trainrun.Steps, trainrun.ValidationWinRate); len(rates) > 0 {
			last = append(last, rates[len(rates)-1])
		}
	}
	return last
}

// timed reports whether the runs' seconds may be set side by side.
func (t *training) timed() bool {
	first := t.Methods[0].Runs[0]
	for _, m := range t.Methods {
		for _, run := range m.Runs {
			if run.metrics != first.metrics && (run.Processor == "" || run.Processor != first.Processor || run.Workers != first.Workers) {
				return false
			}
		}
	}
	return true
}
