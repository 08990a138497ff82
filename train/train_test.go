package train

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/patience/patience/internal/trainrun"
	"github.com/patience/patience/model"
)

// testdata/v1 is a run that the first release made. Every later one must play its
// model and go on from its checkpoint.
func TestRunOfVersion1(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "run")
	must(t, os.CopyFS(dir, os.DirFS(filepath.Join("testdata", "v1"))))
	old, err := model.ReadFile(filepath.Join(dir, trainrun.ModelFile))
	must(t, err)

	result, err := Run(t.Context(), Options{Dir: dir, Resume: true})
	must(t, err)
	kept, err := model.ReadFile(result.Models[0])
	if err != nil || kept.Hash != old.Hash {
		t.Fatalf("resuming the finished run changed its model: %v", err)
	}
	table, err := result.Test(t.Context(), nil)
	if err != nil || len(table.Rows) != 1 || table.Rows[0].MeanCards == 0 {
		t.Fatalf("the table is %+v, %v", table, err)
	}

	before, err := readCheckpoint(filepath.Join(dir, trainrun.CheckpointFile))
	must(t, err)
	_, err = Run(t.Context(), Options{Dir: dir, Resume: true, Overrides: map[string]any{"steps": 2 * before.Steps}})
	must(t, err)
	after, err := readCheckpoint(filepath.Join(dir, trainrun.CheckpointFile))
	must(t, err)
	if last := len(before.Rows) - 1; after.Steps < 2*before.Steps || after.Rows[last].Validation != before.Rows[last].Validation {
		t.Errorf("from %d steps it went on to %d, with the rows %+v", before.Steps, after.Steps, after.Rows)
	}
}
