package sweep

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func TestRunsSideBySideShareOneDisplay(t *testing.T) {
	var shown strings.Builder
	config := filepath.Join(t.TempDir(), "grid.toml")
	if err := os.WriteFile(config, []byte("game = 'thirty-nine-steps-mini'\nseeds = [0, 1]\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	s, err := openSweep(Options{Config: config, Dir: t.TempDir(), Workers: 2, Progress: &shown})
	if err != nil {
		t.Fatal(err)
	}
	defer s.unlock()
	s.display.Period = 0
	var begun sync.WaitGroup
	begun.Add(2)
	if failed := s.train(t.Context(), func(_ context.Context, _ Run, observe func(float64)) error {
		observe(0.5)
		begun.Done()
		begun.Wait()
		return nil
	}); len(failed) > 0 {
		t.Errorf("these failed: %v", failed)
	}
	for _, want := range []string{"2 of 2 runs to train\n", "50%, 0 of 2 runs trained", "2 of 2: trained td/seed-"} {
		if !strings.Contains(shown.String(), want) {
			t.Errorf("no line has %q:\n%s", want, &shown)
		}
	}
}
