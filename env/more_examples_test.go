package env_test

import (
	"errors"
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
)

func orExit[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// Each observation of one position, and where its parts lie.
func ExampleObservation() {
	game := orExit(engine.Load("thirty-nine-steps"))
	e := orExit(env.New(env.Config{Game: game}))
	v := orExit(e.Reset())
	for _, name := range []string{"dense", "buried", "cards"} {
		switch space := env.NewDenseSpace(game); orExit(env.ParseObservation(name)) {
		case env.ObservationDense:
			tensor := make([]float32, space.Len())
			env.Dense(tensor, v)
			fmt.Println(space.Rows(), "rows of", env.DenseWidth, "sum to", int(mat.Sum(space.Matrix(tensor))))
		case env.ObservationBuried:
			tensor := make([]float32, space.BuriedLen())
			e.Buried(tensor) // or env.Buried(tensor, v), or the buffers of Vector.NewBatchOf
			fmt.Println(space.Rows(), "rows of", env.BuriedWidth)
		case env.ObservationCards:
			space := env.NewCardsSpace(game)
			row := make([]uint8, space.Len())
			e.Cards(row)
			pile, _ := space.Section(0)
			from, to := space.UnseenSection()
			fmt.Println(engine.Card(row[pile]) == v.Top(0), to-from, "unseen")
		}
	}
	fmt.Println(len(env.Features(make([]uint16, 0, env.MaxFeatures), v)), "sparse features")
	// Output:
	// 16 rows of 96 sum to 350
	// 16 rows of 128
	// true 0 unseen
	// 561 sparse features
}

// The ways in which a step fails or an episode ends.
func ExampleEnv_Step() {
	e := orExit(env.Make(env.IDs()[0], env.Config{Mask: env.MaskLegal, Reward: env.RewardShaped, Gamma: 0.99}))
	_, err := e.Step(env.ActionDraw)
	fmt.Println(errors.Is(err, env.ErrNeedsReset))
	v := orExit(e.Reset())
	_, err = e.Step(env.ActionRedeal)
	fmt.Println(errors.Is(err, env.ErrIllegalAction))

	orExit(e.Step(e.ActionSpace().Action(v, engine.Draw)))
	fmt.Println(orExit(e.Step(env.ActionConcede)).Info.End == env.GaveUp, e.Moves(nil), e.DealIndex())

	if err := e.SetMaxSteps(1); err != nil { // in place of env.DefaultMaxSteps
		log.Fatal(err)
	}
	orExit(e.Reset())
	fmt.Println(orExit(e.Step(env.ActionDraw)).Info.End == env.StepLimit)
	// Output:
	// true
	// true
	// true [draw] 0
	// true
}

// A search outside an environment keeps the useful mask's memory itself.
func ExampleHistory() {
	e := orExit(env.Make(env.IDs()[0], env.Config{Mask: orExit(env.ParseMask("useful")), Reward: orExit(env.ParseReward("cards"))}))
	v := *orExit(e.Reset())
	history := orExit(e.History())
	m := history.Useful(nil, &v)[0]
	history.Record(&v, m)
	v.Do(m)
	fmt.Println(m, history.Useful(nil, &v))
	// Output:
	// t4-f [t3-t5 t4-t7 t9-f t9-t8 draw]
}

// A search in batches: the positions two macro moves from some deals, as a network reads them.
func ExampleTree() {
	game := load("thirty-nine-steps")
	envs := []*env.Env{started(env.Config{Game: game}, 1), started(env.Config{Game: game, Actions: env.ActionsMacro}, 2)}
	tree := must(env.NewTree(envs, env.TreeOptions{MaxNodes: env.DefaultMaxNodes}))
	nodes := []int{0, 1}
	for range 2 {
		nodes = must(tree.Expand(nil, nodes))
	}
	about, observations := make([]env.Node, len(nodes)), env.ObservationFeatures.Space(game).New(len(nodes))
	if err := tree.Observe(nodes, about, observations); err == nil {
		fmt.Println(observations.Len(), "rows of", observations.Space.Shape(), "tokens below", observations.Space.Limit())
	}
	last := nodes[len(nodes)-1]
	fmt.Println(envs[1].ActionSpace().Name(must(tree.Action(last))), must(tree.Line(last)))
	// Output:
	// 20 rows of [1207] tokens below 19523
	// t13 build [128 180 117]
}
