package train

import (
	"context"
	"os"
	"slices"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/eval"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/train/internal/job"
)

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
		file, err := os.ReadFile(r.Models[i])
		if err != nil {
			return nil, userfile.PathError(r.Models[i], err)
		}
		agent, err := j.Agent(file)
		if err != nil {
			return nil, userfile.PathError(r.Models[i], err)
		}
		parent, err := j.KeptParent()
		if err != nil {
			return nil, err
		}
		suite := eval.Suite{Game: j.Game, Episodes: j.Test.Episodes, Agents: append(slices.Concat(j.Baselines, parent), agent)}
		if parent != nil {
			suite.Parent = parent[0].Name
		}
		if j.TestsPlanner() {
			planner, err := agents.OpenWith(j.Game, j.PlannerSpec(), file)
			if err != nil {
				return nil, err
			}
			planner.Name = "trained " + planner.Name
			suite.Agents = append(suite.Agents, planner)
			suite.EpisodesFor = map[string]int{planner.Name: min(j.Test.PlannerEpisodes, j.Test.Episodes)}
		}
		for _, suite.Source = range j.TestDeals {
			suites = append(suites, suite)
		}
		pool, err := j.PoolSuites(agent)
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
	return result, job.AddPools(ctx, result, pools, options)
}
