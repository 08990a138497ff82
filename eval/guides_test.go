package eval

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/agents/models"
	"github.com/patience/patience/engine"
)

// The shipped value networks order the solver's search, and a run does not record them for
// its row. Only the versions keep a run from being finished with other networks.
func TestTheSolverAndThePlannerChangeVersionWithTheirGuides(t *testing.T) {
	guides := sha256.New()
	for _, name := range engine.Games() {
		game, err := engine.Load(name)
		if err != nil {
			t.Fatal(err)
		}
		guides.Write(models.File("value", game))
	}
	game, err := engine.Load("thirty-nine-steps")
	if err != nil {
		t.Fatal(err)
	}
	planner, err := agents.Open(game, "planner")
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprintf("networks %.8x, solver %d, planner %d", guides.Sum(nil), solverVersion, planner.Version)
	if want := "networks 123f7b78a9960fb7, solver 8, planner 11"; got != want {
		t.Errorf("got %s, want %s: when the networks change, raise both versions", got, want)
	}
}
