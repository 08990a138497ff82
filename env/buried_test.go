package env_test

import (
	"slices"
	"testing"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
	"github.com/patience/patience/env/internal/buried"
)

func TestBuriedPlanesFollowEachRowOfTheTensorThroughEveryDoor(t *testing.T) {
	game := must(engine.Load("thirty-nine-steps-stock"))
	want := func(v *engine.View) (tensor []float32) {
		var planes buried.Planes
		planes.Describe(v)
		dense := make([]float32, env.NewDenseSpace(game).Len())
		env.Dense(dense, v)
		for i, extra := range append(planes.Piles[:game.NumPiles()+2], planes.Whole) {
			tensor = slices.Concat(tensor, dense[i*env.DenseWidth:][:env.DenseWidth], extra[:])
		}
		return tensor
	}
	const slots, steps = 2, 3
	vector := must(env.NewVector(env.Config{Game: game, MaxSteps: steps}, slots, 1))
	b, size := vector.NewBatchOf(env.ObservationBuried.Space(game)), env.NewDenseSpace(game).BuriedLen()
	b.FinalViews = make([]engine.View, slots)
	must(0, vector.Reset(b))
	for step := 1; step <= steps; step++ {
		must(0, vector.Step([]int{env.ActionDraw, env.ActionDraw}, b))
		for i := range slots {
			v, direct := vector.Env(i).View(), make([]float32, size)
			if env.Buried(direct, v); !slices.Equal(direct, want(v)) || !slices.Equal(b.Observations.Floats[i*size:][:size], direct) {
				t.Errorf("step %d, slot %d: got %v and %v, want %v", step, i, direct, b.Observations.Floats[i*size:][:size], want(v))
			}
			if step == steps && !slices.Equal(b.FinalObservations.Floats[i*size:][:size], want(&b.FinalViews[i])) {
				t.Errorf("slot %d: the final observation is not the last position's", i)
			}
		}
	}
}
