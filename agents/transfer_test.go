package agents

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/patience/patience/agents/models"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
)

func TestTransferPlaysAModelUnderOtherRules(t *testing.T) {
	load := func(name string) *engine.Game {
		game, err := engine.Load(name)
		if err != nil {
			t.Fatal(err)
		}
		return game
	}
	thieves := load("thieves-of-egypt")
	path := filepath.Join(t.TempDir(), "m.safetensors")
	if err := os.WriteFile(path, models.File("ppo", thieves), 0o644); err != nil {
		t.Fatal(err)
	}
	rules := thieves.Rules()
	rules.Name, rules.Redeals = "harder", 0
	harder, err := engine.NewGame(rules)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Open(harder, path); err == nil || !strings.Contains(err.Error(), "transfer=true") {
		t.Errorf("without the option: %v", err)
	}
	if f, err := Open(thieves, path+":transfer=true"); err != nil || f.Model.TrainedFor != "" {
		t.Errorf("under its own rules: %+v, %v", f.Model, err)
	}
	for _, game := range []*engine.Game{harder, load("thirty-nine-steps-mini")} {
		for _, spec := range []string{path + ":transfer=true", "ppo:transfer=true", "value:transfer=true"} {
			f, err := Open(game, spec)
			if err != nil || game == harder && f.Model.TrainedFor != thieves.Name() {
				t.Fatalf("%s on %s: %+v, %v", spec, game.Name(), f.Model, err)
			}
			source, _ := deals.Open(game, "shuffled", deals.Validation, 0)
			start, _ := source.Deal(0)
			if moves, err := (&Episode{State: start, StepsLeft: 20}).Play(f.New(), nil); err != nil || len(moves) == 0 {
				t.Errorf("%s on %s played %v, %v", spec, game.Name(), moves, err)
			}
		}
	}
}
