package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"patience": main})
}

// TestScript runs the command as a user does, by the scripts in testdata/script.
// Beside testscript's own commands they have
//
//	exits N ARG...   run patience, and require the exit status N
//
// and $ROOT, the repository. The condition [pysolfc] holds when $PATIENCE_PYSOLFC
// names the folder of PySolFC's reference data.
func TestScript(t *testing.T) {
	testscript.Run(t, scriptParams(t, filepath.Join("testdata", "script")))
}

func scriptParams(t *testing.T, dir string) testscript.Params {
	root, err := filepath.Abs(filepath.Join("..", ".."))
	if err != nil {
		t.Fatal(err)
	}
	pysolfc := os.Getenv("PATIENCE_PYSOLFC")
	return testscript.Params{
		Dir:                 dir,
		RequireExplicitExec: true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
		Setup: func(env *testscript.Env) error {
			env.Setenv("ROOT", root)
			env.Setenv("PATIENCE_PYSOLFC", pysolfc)
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name != "pysolfc" {
				return false, errors.New("unknown condition " + name)
			}
			return pysolfc != "", nil
		},
	}
}

func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) == 0 {
		ts.Fatalf("usage: exits N ARG...")
	}
	status := 0
	err := ts.Exec("patience", args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}
