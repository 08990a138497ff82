package job

import (
	"context"
	"math"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/eval"
	"github.com/patience/patience/train/internal/checkpoint"
)

// Agent returns the agent that plays a model of the job, given its file.
func (j *Job) Agent(file []byte) (agents.Factory, error) {
	agent, err := agents.FromModel(j.Game, file)
	agent.Name = "trained " + j.Algo
	return agent, err
}

// Validate plays the model in a file on the validation deals. Held-out deals have seed 0, whatever the
// run's, so that every run is measured on the deals that an evaluation plays by default.
func (j *Job) Validate(ctx context.Context, file []byte) (checkpoint.Totals, error) {
	agent, err := j.Agent(file)
	if err != nil {
		return checkpoint.Totals{}, err
	}
	suite := eval.Suite{Game: j.Game, Source: j.ValidationDeals, Episodes: j.Validation.Episodes, Agents: []agents.Factory{agent}}
	result, err := eval.Run(ctx, []eval.Suite{suite}, eval.Options{MaxSteps: j.MaxSteps, Workers: j.Workers})
	if err != nil {
		return checkpoint.Totals{}, err
	}
	r := result.Rows[0]
	return checkpoint.Totals{Episodes: r.Episodes, Wins: r.Wins, Cards: int(math.Round(r.MeanCards * float64(r.Episodes)))}, nil
}

// PoolSuites returns the suite in which the run's model plays the first of its training
// deals, if they have an end. It stops before any that the model had not reached when it was made.
func (j *Job) PoolSuites(agent agents.Factory) ([]eval.Suite, error) {
	if j.Source.Len() == 0 {
		return nil, nil
	}
	c, err := j.ReadCheckpoint()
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
