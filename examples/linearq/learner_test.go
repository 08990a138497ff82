package linearq

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/patience/patience/train"
)

// A canceller ends a run at the first line of progress that has its word.
type canceller struct {
	word   string
	cancel func()
}

func (c canceller) Write(line []byte) (int, error) {
	if bytes.Contains(line, []byte(c.word)) {
		c.cancel()
	}
	return len(line), nil
}

func TestAResumedRunEqualsAnUnbrokenOne(t *testing.T) {
	if err := Register(); err != nil {
		t.Fatal(err)
	}
	options := train.Options{Resume: true, Overrides: map[string]any{"algo": Name, "steps": 20_000, "validation.episodes": 5, "validation.count": 3}}
	finish := func(dir string) []byte {
		options.Dir, options.Progress = dir, nil
		if _, err := train.Run(t.Context(), options); err != nil {
			t.Fatal(err)
		}
		checkpoint, err := os.ReadFile(filepath.Join(dir, "checkpoint.bin"))
		if err != nil {
			t.Fatal(err)
		}
		return checkpoint
	}
	unbroken := finish(t.TempDir())

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	options.Dir, options.Progress = t.TempDir(), canceller{"validation", cancel}
	if _, err := train.Run(ctx, options); err == nil {
		t.Fatal("the run was not interrupted")
	}
	if !bytes.Equal(finish(options.Dir), unbroken) {
		t.Error("the checkpoints differ")
	}
}
