package train

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/patience/patience/internal/trainrun"
	"github.com/patience/patience/train/internal/job"
)

func names(t *testing.T, dir string) []string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	must(t, err)
	var list []string
	for _, e := range entries {
		list = append(list, e.Name())
	}
	return list
}

func TestAFolderHasOneRun(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "run")
	unlock, err := claim(dir, false)
	must(t, err)
	for _, name := range []string{trainrun.ConfigFile, ".checkpoint.bin.123.tmp"} {
		must(t, os.WriteFile(filepath.Join(dir, name), nil, 0o644))
	}
	for _, resume := range []bool{false, true} {
		_, err = claim(dir, resume)
		wantError(t, err, "another run is using this folder")
	}
	unlock()

	_, err = claim(dir, false)
	wantError(t, err, "already holds a run")
	unlock, err = claim(dir, true)
	must(t, err)
	unlock()
	if diff := cmp.Diff([]string{".lock", trainrun.ConfigFile}, names(t, dir)); diff != "" {
		t.Error(diff)
	}
}

func TestAnotherFolderIsLeftAsItWas(t *testing.T) {
	for _, files := range [][]string{
		{"thesis.tex"},
		{trainrun.ConfigFile},
		{".lock", trainrun.ConfigFile, "notes.txt"},
		{trainrun.ConfigFile, "events.out.tfevents.1.host", trainrun.MetricsFile, trainrun.ModelFile},
		{trainrun.CheckpointFile, trainrun.ConfigFile, trainrun.ManifestFile},
	} {
		dir := t.TempDir()
		for _, file := range files {
			must(t, os.WriteFile(filepath.Join(dir, file), []byte(`{"version": 1}`), 0o644))
		}
		for _, resume := range []bool{false, true} {
			_, err := claim(dir, resume)
			wantError(t, err, "holds no training run; choose another folder")
		}
		if diff := cmp.Diff(files, names(t, dir)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestNewFoldersAreFresh(t *testing.T) {
	t.Chdir(t.TempDir())
	jobs, err := job.Prepare(job.Request{})
	must(t, err)
	for _, config := range []string{"", "configs/Quick start.toml", "configs/Quick start.toml"} {
		_, err := newDir(config, jobs[0])
		must(t, err)
	}
	if diff := cmp.Diff([]string{"quick-start-1", "quick-start-2", "thieves-of-egypt-td-1"}, names(t, "runs")); diff != "" {
		t.Error(diff)
	}
}
