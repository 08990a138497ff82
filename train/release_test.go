package train

import (
	"archive/zip"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/engine/gamefile"
	"github.com/patience/patience/env"
	"github.com/patience/patience/internal/trainrun"
	"github.com/patience/patience/model"
	"github.com/patience/patience/train/internal/checkpoint"
)

// unpack returns a copy of a folder that release 26bca53 made. Only its pictures were left out.
func unpack(t *testing.T, name string) string {
	archive, err := zip.OpenReader(filepath.Join("testdata", "26bca53", name+".zip"))
	must(t, err)
	defer archive.Close()
	dir := filepath.Join(t.TempDir(), name)
	must(t, os.CopyFS(dir, archive))
	return dir
}

// testdata/v1 is a run of release 4b90c0c.
func TestRunOfTheFirstRelease(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "run")
	must(t, os.CopyFS(dir, os.DirFS(filepath.Join("testdata", "v1"))))
	checkResumes(t, dir)
}

// There is a run for each network and observation, with the games that the release played by its
// model. Those of td and search began from trained models, whose unused rows are zero and compress.
func TestRunsOfTheSecondRelease(t *testing.T) {
	for _, name := range []string{"td", "search", "ppo-piles-dense", "ppo-piles-buried", "ppo-piles-cards", "ppo-flat-dense", "ppo-flat-buried"} {
		t.Run(name, func(t *testing.T) {
			dir := unpack(t, name)
			checkPlays(t, dir)
			checkResumes(t, dir)
		})
	}
}

func TestSweepOfTheSecondRelease(t *testing.T) {
	dir := unpack(t, "sweep")
	left, err := PlanSweep(SweepOptions{Dir: dir})
	if err != nil || len(left) > 0 {
		t.Fatalf("the runs %v are to be trained again; error %v", left, err)
	}
	result, err := Sweep(t.Context(), SweepOptions{Dir: dir})
	if err != nil || len(result.Ranking) != 1 || result.Ranking[0].Seeds != 2 {
		t.Fatalf("the result is %+v, %v", result, err)
	}
}

// checkPlays holds a run's model to the moves of its games.jsonl.
func checkPlays(t *testing.T, dir string) {
	games := 0
	for record, err := range gamefile.ReadFile(filepath.Join(dir, "games.jsonl")) {
		must(t, err)
		factory, err := agents.Open(record.Game, dir)
		must(t, err)
		episode := agents.Episode{State: record.Start, StepsLeft: env.DefaultMaxSteps}
		moves, err := episode.Play(factory.New(), nil)
		if games++; err != nil || !slices.Equal(moves, record.Moves) {
			t.Fatalf("on %s it plays %v, and played %v; error %v", record.ID, moves, record.Moves, err)
		}
	}
	if games == 0 {
		t.Fatal("the fixture has no games")
	}
}

// checkResumes has a finished run keep its model, test it, and go on with a larger budget.
func checkResumes(t *testing.T, dir string) {
	old, err := model.ReadFile(filepath.Join(dir, trainrun.ModelFile))
	must(t, err)
	before, err := checkpoint.Read(filepath.Join(dir, trainrun.CheckpointFile))
	must(t, err)
	result, err := Run(t.Context(), Options{Dir: dir, Resume: true})
	must(t, err)
	kept, err := model.ReadFile(result.Models[0])
	if err != nil || kept.Hash != old.Hash {
		t.Fatalf("resuming the finished run changed its model: %v", err)
	}
	saved, err := checkpoint.Read(filepath.Join(dir, trainrun.CheckpointFile))
	if err != nil || !slices.Equal(saved.Learner, before.Learner) {
		t.Fatalf("the learner did not save the state that it was given: %v", err)
	}
	table, err := result.Test(t.Context(), nil)
	if err != nil || len(table.Rows) != 1 || table.Rows[0].MeanCards == 0 {
		t.Fatalf("the table is %+v, %v", table, err)
	}

	_, err = Run(t.Context(), Options{Dir: dir, Resume: true, Overrides: map[string]any{"steps": 2 * before.Steps}})
	must(t, err)
	after, err := checkpoint.Read(filepath.Join(dir, trainrun.CheckpointFile))
	must(t, err)
	if last := len(before.Rows) - 1; after.Steps < 2*before.Steps || after.Rows[last].Validation != before.Rows[last].Validation {
		t.Errorf("from %d steps it went on to %d, with the rows %+v", before.Steps, after.Steps, after.Rows)
	}
}
