package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// existing returns a file that holds "old", alone in its folder.
func existing(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func expect(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); string(got) != want {
		t.Errorf("the file holds %q, %v; want %q", got, err, want)
	}
}

func TestReplacesInOneStep(t *testing.T) {
	path, long := existing(t), strings.Repeat("new", 10_000)
	if err := Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, long)
		expect(t, path, "old")
		return err
	}); err != nil {
		t.Fatal(err)
	}
	expect(t, path, long)
	if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the permissions changed: %v, %v", info, err)
	}
}

func TestFailureLeavesOnlyTheOldFile(t *testing.T) {
	path, broken := existing(t), errors.New("broken")
	if err := Write(path, func(w io.Writer) error {
		_, _ = io.WriteString(w, "half")
		return broken
	}); !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
	expect(t, path, "old")
	if files, err := os.ReadDir(filepath.Dir(path)); len(files) != 1 {
		t.Errorf("the folder holds %v, %v", files, err)
	}
}

func TestFollowsSymbolicLink(t *testing.T) {
	path := existing(t)
	link := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(path, link); err != nil {
		t.Skip(err)
	}
	if err := WriteFile(link, []byte("new")); err != nil {
		t.Fatal(err)
	}
	expect(t, path, "new")
}

func TestErrorsNameTheUsersPath(t *testing.T) {
	paths := []string{filepath.Join(t.TempDir(), "absent", "file"), t.TempDir()}
	if runtime.GOOS == "linux" {
		paths = append(paths, "/dev/full")
	}
	for _, path := range paths {
		err := WriteFile(path, []byte("new"))
		if err == nil || !strings.HasPrefix(err.Error(), "writing "+path+": ") || strings.Contains(err.Error(), ".tmp") {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

func TestADanglingLinkIsFollowedToo(t *testing.T) {
	dir := t.TempDir()
	if err := os.Symlink("target", filepath.Join(dir, "link")); err != nil {
		t.Skip(err)
	}
	if err := WriteFile(filepath.Join(dir, "link"), []byte("new")); err != nil {
		t.Fatal(err)
	}
	expect(t, filepath.Join(dir, "target"), "new")
}

func TestWhatAKillLeftIsClearedAndNothingElse(t *testing.T) {
	path := existing(t)
	dir := filepath.Dir(path)
	for _, name := range []string{".file.123.tmp", ".file.notes.tmp", ".other.123.tmp"} {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	// The inner write must leave alone the temporary file of the outer.
	if err := Write(path, func(io.Writer) error { return WriteFile(path, nil) }); err != nil {
		t.Fatal(err)
	}
	left, _ := filepath.Glob(filepath.Join(dir, ".*"))
	if want := []string{filepath.Join(dir, ".file.notes.tmp"), filepath.Join(dir, ".other.123.tmp")}; !slices.Equal(left, want) {
		t.Errorf("left %q", left)
	}
}
