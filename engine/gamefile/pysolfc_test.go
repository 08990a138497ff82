package gamefile_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/patience/patience/engine/gamefile"
)

func TestAgreesWithPySolFC(t *testing.T) {
	dir := os.Getenv("PATIENCE_PYSOLFC")
	if dir == "" {
		t.Skip("PATIENCE_PYSOLFC is not set")
	}
	for r, err := range gamefile.ReadFile(filepath.Join(dir, "games.jsonl")) {
		if err != nil {
			t.Fatal(err)
		}
		if r.Legal == nil {
			t.Errorf("line %d lists no legal moves", r.Line)
		}
		if err := r.Check(); err != nil {
			t.Errorf("line %d: %v", r.Line, err)
		}
	}
}
