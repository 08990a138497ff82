package selfplay

import (
	"math"
	"testing"

	"github.com/patience/patience/agents/value"
)

func TestTargetsWorkedByHand(t *testing.T) {
	v := func(win, cards float32) value.Value { return value.Value{Win: win, Cards: cards} }
	w := Worker{Samples: make([]Sample, 4), Trajectory: []Afterstate{
		{Sample: 0, Best: v(0.9, 0.9)},
		{Sample: 1, Best: v(0.6, 0.7), Explored: true},
		{Sample: 2, Best: v(0.4, 0.6), Final: v(0, 0.5)},
		{Sample: 3, Best: v(0.2, 0.8), Final: v(0, 0.5)},
	}}
	w.SetTargets(v(1, 1), 0.75)
	for i, want := range [][value.Heads]float32{
		{0.6, 0.7},    // cut by the exploring choice after it
		{0.7, 0.8625}, // ¼×0.4 + ¾×0.8; ¼×0.6 + ¾×0.95
		{0.8, 0.9},    // ¼×0.2 + ¾×1; 0.95 of all cards is 0.9 of the half that remains
		{1, 1},
	} {
		for h, got := range w.Samples[i].Target {
			if math.Abs(float64(got-want[h])) > 1e-6 {
				t.Errorf("position %d has target %v, want %v", i, w.Samples[i].Target, want)
			}
		}
	}
}
