package train

import (
	"context"
	"math"
	"path/filepath"
	"slices"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/eval"
	"github.com/patience/patience/internal/trainrun"
	"github.com/patience/patience/model"
)

// Held-out deals have seed 0, whatever the run's, so that every run is measured on
// the deals that an evaluation plays by default.

func (j *job) validate(ctx context.Context, m *model.Model) (totals, error) {
	agent, err := j.agent(m)
	if err != nil {
		return totals{}, err
	}
	result, err := eval.Run(ctx, []eval.Suite{{
		Game: j.game, Source: j.validationDeals,
		Episodes: j.Validation.Episodes, Agents: []agents.Factory{agent},
	}}, eval.Options{MaxSteps: j.MaxSteps, Workers: j.Workers})
	if err != nil {
		return totals{}, err
	}
	r := result.Rows[0]
	return totals{r.Episodes, r.Wins, int(math.Round(r.MeanCards * float64(r.Episodes)))}, nil
}

func (j *job) agent(m *model.Model) (agents.Factory, error) {
	file, err := m.Encode()
	if err != nil {
		return agents.Factory{}, err
	}
	agent, err := agents.FromModel(j.game, file)
	agent.Name = "trained " + j.Algo
	return agent, err
}

func (j *job) planner(m *model.Model) (agents.Factory, error) {
	file, err := m.Encode()
	if err != nil {
		return agents.Factory{}, err
	}
	planner, err := agents.OpenWith(j.game, j.plannerSpec(), file)
	planner.Name = "trained " + planner.Name
	return planner, err
}

// Test plays the run's models and the baselines on test deals, as the config's
// test table says, and returns nil if it asks for no episodes. The model that training started
// from plays too, for [eval.Row.Gain]. A model whose training deals have an end also plays those,
// for [eval.Row.Pool]. If progress is not nil, it is called as in [eval.Options].
func (r *Result) Test(ctx context.Context, progress func(done, total int)) (*eval.Result, error) {
	var suites, pools []eval.Suite
	options := eval.Options{Progress: progress}
	for i, j := range r.jobs {
		if j.Test.Episodes == 0 {
			continue
		}
		m, err := model.ReadFile(r.Models[i])
		if err != nil {
			return nil, err
		}
		agent, err := j.agent(m)
		if err != nil {
			return nil, err
		}
		dir := filepath.Dir(r.Models[i])
		parent, err := j.parentIn(dir)
		if err != nil {
			return nil, err
		}
		suite := eval.Suite{Game: j.game, Episodes: j.Test.Episodes, Agents: append(slices.Concat(j.baselines, parent), agent)}
		if parent != nil {
			suite.Parent = parent[0].Name
		}
		if j.testsPlanner() {
			planner, err := j.planner(m)
			if err != nil {
				return nil, err
			}
			suite.Agents = append(suite.Agents, planner)
			suite.EpisodesFor = map[string]int{planner.Name: min(j.Test.PlannerEpisodes, j.Test.Episodes)}
		}
		for _, suite.Source = range j.testDeals {
			suites = append(suites, suite)
		}
		pool, err := j.poolSuites(dir, agent)
		if err != nil {
			return nil, err
		}
		pools = append(pools, pool...)
		options.Workers, options.MaxSteps = max(options.Workers, j.Workers), max(options.MaxSteps, j.MaxSteps)
	}
	if suites == nil {
		return nil, nil
	}
	result, err := eval.Run(ctx, suites, options)
	if err != nil {
		return result, err
	}
	return result, addPools(ctx, result, pools, options)
}

// poolSuites returns the suite in which the model of the run in dir plays the first of its training
// deals, if they have an end. It stops before any that the model had not reached when it was made.
func (j *job) poolSuites(dir string, agent agents.Factory) ([]eval.Suite, error) {
	if j.deals.Len() == 0 {
		return nil, nil
	}
	c, err := readCheckpoint(filepath.Join(dir, trainrun.CheckpointFile))
	if err != nil {
		return nil, err
	}
	c.fillReach(j.deals.Len())
	episodes := min(c.modelRow(j.Validation.By).Whole, j.Test.Episodes)
	if episodes == 0 {
		return nil, nil
	}
	return []eval.Suite{{Game: j.game, Source: j.deals, Episodes: episodes, Agents: []agents.Factory{agent}}}, nil
}

// addPools plays the pools, and sets their rates beside those of result.
func addPools(ctx context.Context, result *eval.Result, pools []eval.Suite, options eval.Options) error {
	if len(pools) == 0 {
		return nil
	}
	played, err := eval.Run(ctx, pools, options)
	if err == nil {
		result.AddPool(played)
	}
	return err
}
