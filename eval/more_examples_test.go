package eval_test

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"log"
	"time"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/engine/gamefile"
	"github.com/patience/patience/eval"
)

func orExit[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// Games that were played elsewhere become a run. These give up at once.
func ExampleImport() {
	suite := eval.Suite{Game: orExit(engine.Load("thieves-of-egypt")), Split: deals.Validation, Episodes: 3, Agents: []agents.Factory{{Name: "idle"}}}
	run := orExit(eval.NewImport(suite, eval.Options{}))
	for deal, end := run.Remaining(); deal < end; deal++ {
		if err := run.Add(deal, nil, time.Millisecond); err != nil { // or AddLenient, to count illegal actions
			log.Fatal(err)
		}
	}
	result := orExit(run.Close())
	fmt.Println(result.Rows[0].Wins, "of", result.Rows[0].Episodes, result.SuiteNotes(0))
	// Output:
	// 0 of 3 []
}

// An agent beside its parent, and on the deals that it was trained on.
func ExampleResult_AddPool() {
	game := orExit(engine.Load("thieves-of-egypt"))
	players := []agents.Factory{orExit(agents.Open(game, "greedy")), orExit(agents.Open(game, "value"))}
	play := func(split deals.Split) *eval.Result {
		suite := eval.Suite{Game: game, Split: split, Episodes: 10, Agents: players, Parent: "greedy"}
		return orExit(eval.Run(context.Background(), []eval.Suite{suite}, eval.Options{}))
	}
	result := play(deals.Validation)
	result.AddPool(play(deals.Train))
	row := result.Rows[1]
	fmt.Println(row.Wins, row.Gain.OnlyOwn, row.Pool.Wins)
	// Output:
	// 9 4 10
}

// The first deals that the solver wins, as a game file.
func ExampleSurvey_Mine() {
	var file bytes.Buffer
	survey := eval.Survey{Split: deals.Train}
	tried := orExit(survey.Mine(context.Background(), orExit(engine.Load("thirty-nine-steps-mini")), &file, 2))
	for record, err := range gamefile.Read("mined", &file) {
		fmt.Println(record.ID, cmp.Or(err, record.Annotate()))
	}
	fmt.Println(tried, "tried")
	// Output:
	// shuffled/train/0/0 <nil>
	// shuffled/train/0/4 <nil>
	// 5 tried
}
