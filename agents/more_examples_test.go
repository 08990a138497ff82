package agents_test

import (
	"context"
	"fmt"
	"log"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/agents/models"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
	"github.com/patience/patience/model"
)

func orExit[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// An opener reads its options, and describes the model that it plays with, so that tables can tell
// which deals that was trained on.
func ExampleOpener() {
	var open agents.Opener = func(game *engine.Game, opts *agents.Options) (agents.Factory, error) {
		fmt.Println(opts.Text("style"), opts.Bool("bold", true))
		file := models.Nearest("value", game)
		f, err := agents.OpenWith(game, "planner:budget=1", file)
		f.Describe(orExit(model.Decode(file)), game)
		return f, err
	}
	if err := agents.Register("styled", 1, open); err != nil { // as in --agent styled:style=calm
		log.Fatal(err)
	}
	fmt.Println(agents.Names(), agents.Algorithms())
}

// An agent says why it chose its move, and gives up once its context ends.
func ExampleExplainer() {
	game := orExit(engine.Load("thieves-of-egypt"))
	episode := agents.Episode{State: orExit(game.Deal(game.Pack(nil))), StepsLeft: env.DefaultMaxSteps}
	agent := orExit(agents.Open(game, "value")).New()
	ctx, cancel := context.WithCancel(context.Background())
	bounded := agents.WithContext(ctx, agent)
	bounded.Act(episode.Turn(new(agents.Turn)))
	fmt.Println(agent.(agents.Explainer).Explain().Measure)
	cancel()
	fmt.Println(bounded.Act(episode.Turn(new(agents.Turn))) == agents.GiveUp)
	// Output:
	// win probability
	// true
}
