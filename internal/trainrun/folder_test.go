package trainrun

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestLocateModel(t *testing.T) {
	run := t.TempDir()
	dir := filepath.Join(run, "---my-game")
	file := filepath.Join(dir, ModelFile)
	if err := errors.Join(os.Mkdir(dir, 0o755), os.WriteFile(file, nil, 0o644)); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{run, dir, file} {
		if got, err := LocateModel(path, "../My game"); got != file || err != nil {
			t.Errorf("LocateModel(%q) = %q, %v", path, got, err)
		}
	}
	if _, err := LocateModel(run, "other"); err == nil || !strings.Contains(err.Error(), "holds no model.safetensors for other") {
		t.Errorf("for another game: error %v", err)
	}
}
