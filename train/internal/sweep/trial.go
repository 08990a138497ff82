package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/eval"
	"github.com/patience/patience/eval/compare"
	"github.com/patience/patience/eval/runs"
	"github.com/patience/patience/internal/files/output"
	"github.com/patience/patience/train/internal/checkpoint"
	"github.com/patience/patience/train/internal/job"
)

// A trial evaluates the models of a sweep's runs. Each plays all the held-out sources that any
// setting has, so that settings which train on other deals still meet on the same.
type trial struct {
	*grid
	trained []Run
	// games holds the first setting's jobs, and players, by game and run, the agent of its model.
	games   []*job.Job
	players [][]agents.Factory
	options eval.Options
}

func (g *grid) newTrial(trained []Run) (*trial, error) {
	t := &trial{grid: g, trained: trained, games: trained[0].setting.jobs, options: eval.Options{Workers: g.Workers}}
	t.players = make([][]agents.Factory, len(t.games))
	for _, run := range trained {
		for game, j := range run.setting.jobs {
			player, err := agents.Open(j.Game, run.Dir)
			if err != nil {
				return nil, err
			}
			t.players[game], t.options.MaxSteps = append(t.players[game], player), max(t.options.MaxSteps, j.MaxSteps)
		}
	}
	return t, nil
}

// suites returns those in which every model of a game plays each of the sources that any
// setting's job has.
func (t *trial) suites(game int, sourcesOf func(*job.Job) []deals.Source) (suites []eval.Suite) {
	suite := eval.Suite{Game: t.games[game].Game, Agents: t.players[game], Labels: map[string]string{}}
	for i, run := range t.trained {
		suite.Labels[t.players[game][i].Name] = run.Label()
	}
	for _, run := range t.trained {
		for _, suite.Source = range sourcesOf(run.setting.jobs[game]) {
			if !slices.ContainsFunc(suites, func(s eval.Suite) bool { return s.Source.Name() == suite.Source.Name() }) {
				suites = append(suites, suite)
			}
		}
	}
	return suites
}

// rank plays the models on validation deals, and orders the settings by that.
func (t *trial) rank(ctx context.Context, r *Result) error {
	var suites []eval.Suite
	var played []string
	for game := range t.games {
		episodes := 0
		for _, set := range t.settings {
			episodes = max(episodes, set.jobs[game].Validation.Episodes)
		}
		episodes = cmp.Or(episodes, job.Defaults().Validation.Episodes)
		for _, s := range t.suites(game, func(j *job.Job) []deals.Source { return []deals.Source{j.ValidationDeals} }) {
			s.Episodes = min(episodes, cmp.Or(s.Source.Len(), episodes))
			suites, played = append(suites, s), append(played, fmt.Sprintf("%d %s deals of %s", s.Episodes, s.Source.Name(), s.Game.Name()))
		}
	}
	options := t.options
	options.Progress = t.display.Count("validation episodes")
	result, err := eval.Run(ctx, suites, options)
	if err != nil {
		return err
	}

	weight := 1 / float64(len(suites)*len(t.seeds))
	for _, row := range result.Rows {
		run := t.trained[row.AgentIndex]
		i := slices.IndexFunc(r.Ranking, func(s Standing) bool { return s.Method == run.setting.name })
		if i < 0 {
			i, r.Ranking = len(r.Ranking), append(r.Ranking, Standing{Method: run.setting.name, Values: run.setting.values, Dir: filepath.Dir(run.Dir), Seeds: len(t.seeds)})
		}
		r.Ranking[i].WinRate += weight * row.WinRate
		r.Ranking[i].MeanCards += weight * row.MeanCards
	}
	by := t.games[0].Validation.By
	slices.SortStableFunc(r.Ranking, func(a, b Standing) int { return b.compare(a, by) })
	r.Notes = append(r.Notes, fmt.Sprintf("Settings are ranked on validation deals, not on test deals: by their models' mean %s on %s. "+
		"Those deals also chose the models, so report the test rates.", map[string]string{checkpoint.ByWins: "win rate", checkpoint.ByCards: "cards home"}[by], strings.Join(played, " and ")))
	for _, note := range result.Notes { // such as that a model was trained on those deals
		if warning, ok := strings.CutPrefix(note, "Warning: "); ok {
			r.Notes = append(r.Notes, "Warning: in the ranking, "+warning)
		}
	}
	return nil
}

// test plays the models and the baselines on test deals, and compares them by method. It returns
// the folder of that evaluation, or none if the config asks for no episodes.
func (t *trial) test(ctx context.Context, r *Result) (folders []string, err error) {
	var suites, pools []eval.Suite
	for game, j := range t.games {
		if j.Test.Episodes == 0 {
			continue
		}
		parents, err := t.parents(game)
		if err != nil {
			return nil, err
		}
		for _, suite := range t.suites(game, func(j *job.Job) []deals.Source { return j.TestDeals }) {
			suite.Agents, suite.Episodes = slices.Concat(suite.Agents, parents, j.Baselines), j.Test.Episodes
			suites = append(suites, suite)
		}
		more, err := t.poolSuites(game)
		if err != nil {
			return nil, err
		}
		pools = append(pools, more...)
	}
	if suites == nil {
		r.Notes = append(r.Notes, "No test deal was played, since test.episodes is 0.")
		return nil, nil
	}
	if slices.ContainsFunc(t.games, (*job.Job).TestsPlanner) {
		r.Notes = append(r.Notes, "A sweep does not play test.planner; give patience eval the agent planner:model=RUN.")
	}

	dir, options := filepath.Join(t.Dir, testFolder), t.options
	options.Progress = t.display.Count("test episodes")
	result, err := keepEvaluation(ctx, dir, suites, options)
	if err != nil {
		return nil, err
	}
	before := len(result.Notes)
	if err := job.AddPools(ctx, result, pools, options); err != nil {
		return nil, err
	}
	r.Pools = slices.DeleteFunc(result.Rows, func(row eval.Row) bool { return row.Pool == nil })
	r.poolNotes = result.Notes[before:]
	r.Comparison, err = compare.Methods(ctx, []string{dir}, t.methods(r.Ranking, suites))
	return []string{dir}, err
}

// parents returns the agents of the models that a game's runs started from, each once.
func (t *trial) parents(game int) (all []agents.Factory, err error) {
	for _, run := range t.trained {
		j := run.jobs()[game]
		if j.Parent == nil || slices.ContainsFunc(all, func(f agents.Factory) bool { return f.Name == j.ParentName() }) {
			continue
		}
		parent, err := j.KeptParent()
		if err != nil {
			return nil, err
		}
		all = append(all, parent...)
	}
	return all, nil
}

// methods returns one for each setting, in the order of the ranking, and then the baselines of the suites.
func (t *trial) methods(ranking []Standing, suites []eval.Suite) (methods []compare.Method) {
	for _, s := range ranking {
		var seeds []string
		for _, run := range t.trained {
			if run.setting.name == s.Method {
				seeds = append(seeds, run.Label())
			}
		}
		methods = append(methods, compare.NewMethod(s.Method, seeds...))
	}
	// A comparison leaves out a game that any method lacks, so a baseline is one only if all games have it.
	for _, baseline := range suites[0].Agents[len(t.trained):] {
		lacks := func(s eval.Suite) bool {
			return !slices.ContainsFunc(s.Agents, func(f agents.Factory) bool { return f.Name == baseline.Name })
		}
		if !slices.ContainsFunc(suites, lacks) {
			methods = append(methods, compare.Baseline(baseline.Name))
		}
	}
	return methods
}

// poolSuites returns those in which each of a game's models plays its own training deals.
func (t *trial) poolSuites(game int) (suites []eval.Suite, err error) {
	for i, run := range t.trained {
		j := run.jobs()[game]
		if j.Source.Len() == 0 {
			continue
		}
		if err := j.OpenTrainingDeals(); err != nil { // those of the run's seed
			return nil, err
		}
		player := t.players[game][i]
		player.Name = run.Label()
		pool, err := j.PoolSuites(player)
		if err != nil {
			return nil, err
		}
		suites = append(suites, pool...)
	}
	return suites, nil
}

// keepEvaluation resumes the evaluation in dir. One of fewer seeds, or by another build, is
// played again: it holds nothing that its models do not give.
func keepEvaluation(ctx context.Context, dir string, suites []eval.Suite, options eval.Options) (*eval.Result, error) {
	options.Out, options.Resume = dir, true
	result, err := eval.Run(ctx, suites, options)
	if !errors.Is(err, runs.ErrOtherSettings) {
		return result, err
	}
	for _, name := range []string{output.EvalEpisodes, output.EvalManifest} {
		if err := os.Remove(filepath.Join(dir, name)); err != nil && !errors.Is(err, os.ErrNotExist) {
			return nil, err
		}
	}
	return eval.Run(ctx, suites, options)
}
