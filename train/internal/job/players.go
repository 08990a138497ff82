package job

import (
	"context"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/eval"
	"github.com/patience/patience/model"
)

// Agent returns the agent that plays a model of the job.
func (j *Job) Agent(m *model.Model) (agents.Factory, error) {
	file, err := m.Encode()
	if err != nil {
		return agents.Factory{}, err
	}
	agent, err := agents.FromModel(j.Game, file)
	agent.Name = "trained " + j.Algo
	return agent, err
}

// Planner returns the closing table's planner, guided by a model of the job.
func (j *Job) Planner(m *model.Model) (agents.Factory, error) {
	file, err := m.Encode()
	if err != nil {
		return agents.Factory{}, err
	}
	planner, err := agents.OpenWith(j.Game, j.plannerSpec(), file)
	planner.Name = "trained " + planner.Name
	return planner, err
}

// PoolSuites returns the suite in which the model of the run in dir plays the first of its training
// deals, if they have an end. It stops before any that the model had not reached when it was made.
func (j *Job) PoolSuites(dir string, agent agents.Factory) ([]eval.Suite, error) {
	if j.Source.Len() == 0 {
		return nil, nil
	}
	c, err := j.ReadCheckpoint(dir)
	if err != nil {
		return nil, err
	}
	episodes := min(c.ModelRow(j.Validation.By).Whole, j.Test.Episodes)
	if episodes == 0 {
		return nil, nil
	}
	return []eval.Suite{{Game: j.Game, Source: j.Source, Episodes: episodes, Agents: []agents.Factory{agent}}}, nil
}

// AddPools plays the pools, and sets their rates beside those of result.
func AddPools(ctx context.Context, result *eval.Result, pools []eval.Suite, options eval.Options) error {
	if len(pools) == 0 {
		return nil
	}
	played, err := eval.Run(ctx, pools, options)
	if err == nil {
		result.AddPool(played)
	}
	return err
}
