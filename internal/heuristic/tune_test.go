package heuristic

import (
	"testing"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
)

func TestTuningImprovesWhateverTheWorkers(t *testing.T) {
	g, err := engine.Load("thirty-nine-steps-stock")
	if err != nil {
		t.Fatal(err)
	}
	source, err := deals.Open(g, "shuffled", deals.Validation, 0)
	if err != nil {
		t.Fatal(err)
	}
	var results []Weights
	for _, workers := range []int{1, 3} {
		var cards []float64
		w, err := Tuning{
			Deals: source, Generations: 5, Population: 12, Episodes: 8, MaxSteps: 1000, Workers: workers,
			Report: func(_ int, c float64) { cards = append(cards, c) },
		}.run(t.Context(), &Weights{})
		if err != nil {
			t.Fatal(err)
		}
		if cards[4] < cards[0]+5 {
			t.Errorf("mean cards by generation: %v", cards)
		}
		results = append(results, *w)
	}
	if results[0] != results[1] {
		t.Error("the result depends on the number of workers")
	}
}
