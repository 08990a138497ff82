//go:build unix

package main

import (
	"bufio"
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// The tests here do to a running command what a script cannot.

// tinyTraining holds a config for each algorithm, of many short rounds.
var tinyTraining = map[string]string{
	"td":     "steps = 12000\ntd.round_steps = 200\n",
	"search": "steps = 6000\nalgo = 'search'\nsearch = {round_steps = 100, positions = 1500, solver_nodes = 2000, solve = 0.5}\n",
	"ppo":    "steps = 3000\nalgo = 'ppo'\nppo = {envs = 8, horizon = 8, minibatch = 32}\n",
}

func tinyConfig(t *testing.T, algo string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "tiny.toml")
	const shared = "workers = 2\nmax_steps = 150\nvalidation = {episodes = 2, count = 8}\ntest.episodes = 0\n"
	if err := os.WriteFile(path, []byte(shared+tinyTraining[algo]), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// patience returns the command, which testscript has put on the path.
func patience(t *testing.T, args ...string) *exec.Cmd {
	return exec.CommandContext(t.Context(), "patience", args...)
}

func succeed(t *testing.T, args ...string) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd := patience(t, args...)
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s", args, err, &stderr)
	}
	return string(stdout)
}

// trained returns what a training run left in dir, timings aside.
func trained(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	for _, name := range []string{"config.toml", "model.safetensors", "checkpoint.bin", "metrics.csv"} {
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		files[name] = string(data)
	}
	files["metrics.csv"] = withoutColumn(files["metrics.csv"], "seconds")
	return files
}

func withoutColumn(csv, name string) string {
	var kept strings.Builder
	at := slices.Index(strings.Split(csv, ","), name)
	for line := range strings.Lines(csv) {
		kept.WriteString(strings.Join(slices.Delete(strings.Split(line, ","), at, at+1), ","))
	}
	return kept.String()
}

func TestCtrlCSavesARunThatResumesToTheSameBytes(t *testing.T) {
	for algo := range tinyTraining {
		config, unbroken, broken := tinyConfig(t, algo), t.TempDir(), t.TempDir()
		succeed(t, "train", config, "--out", unbroken)

		cmd := patience(t, "train", config, "--out", broken)
		stderr, err := cmd.StderrPipe()
		if err != nil {
			t.Fatal(err)
		}
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		var last string
		for lines, signalled := bufio.NewScanner(stderr), false; lines.Scan(); {
			if last = lines.Text(); !signalled && strings.Contains(last, "validation deals") {
				signalled = cmd.Process.Signal(os.Interrupt) == nil
			}
		}
		// On a busy machine the run may end before the signal comes.
		if err := cmd.Wait(); err != nil && (cmd.ProcessState.ExitCode() != 1 || !strings.HasSuffix(last, broken+" --resume")) {
			t.Errorf("%s: %v, after %q", algo, err, last)
		}
		succeed(t, "train", "--out", broken, "--resume")
		if !cmp.Equal(trained(t, unbroken), trained(t, broken)) {
			t.Errorf("%s: the resumed run differs from the unbroken one", algo)
		}
	}
}

var printingCommands = [][]string{
	{"games"},
	{"deal", "--game", "thieves-of-egypt", "--episodes", "3"},
	{"eval", "--game", "thieves-of-egypt", "--agent", "greedy", "--episodes", "1"},
	{"solve", "--game", "thirty-nine-steps-mini", "--episodes", "1", "--nodes", "100"},
	{"bench", "--signature", "--game", "thirty-nine-steps-mini"},
}

func TestAFullDiskEndsInOneLine(t *testing.T) {
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Skip("this system has no /dev/full")
	}
	defer full.Close()
	for _, args := range append(printingCommands, []string{"train", tinyConfig(t, "td"), "--steps=1", "--episodes=1", "--out", t.TempDir()}) {
		var stderr strings.Builder
		cmd := patience(t, args...)
		cmd.Stdout, cmd.Stderr = full, &stderr
		_ = cmd.Run()
		if cmd.ProcessState.ExitCode() != 1 || !strings.HasSuffix(stderr.String(), "no space left on device\n") {
			t.Errorf("%v: %v, after %q", args, cmd.ProcessState, &stderr)
		}
	}
}

// As other Unix commands do, it ends by SIGPIPE, without a word.
func TestAClosedPipeEndsQuietly(t *testing.T) {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	r.Close()
	defer w.Close()
	for _, args := range printingCommands {
		var stderr strings.Builder
		cmd := patience(t, args...)
		cmd.Stdout, cmd.Stderr = w, &stderr
		_ = cmd.Run()
		if cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() != syscall.SIGPIPE || stderr.Len() > 0 {
			t.Errorf("%v: %v, after %q", args, cmd.ProcessState, &stderr)
		}
	}
}

// Each of these would take minutes, or wait for ever.
func TestCtrlCStopsWhateverIsGoingOn(t *testing.T) {
	dir := t.TempDir()
	pipe := filepath.Join(dir, "pipe")
	if err := syscall.Mkfifo(pipe, 0o666); err != nil {
		t.Fatal(err)
	}
	deal := succeed(t, "deal", "--game=thirty-nine-steps", "--deals=screened", "--split=validation")
	for _, c := range []struct{ command, input string }{
		{"replay " + pipe, ""},
		{"compare " + pipe, ""},
		{"solve --game=thirty-nine-steps --record=record --deals=" + pipe, ""},
		{"tune --game=thirty-nine-steps --generations=10000 --deals=" + pipe, deal},
		{"eval --agent=planner:budget=1000000,solver=false --record=record --deals=" + pipe, deal},
	} {
		var stderr strings.Builder
		cmd := patience(t, strings.Fields(c.command)...)
		cmd.Dir, cmd.Stderr = dir, &stderr
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		// Opening the pipe waits until the command has begun to read it.
		w, err := os.OpenFile(pipe, os.O_WRONLY, 0)
		if err != nil {
			t.Fatal(err)
		}
		if c.input != "" {
			_, _ = w.WriteString(c.input)
			w.Close()
			time.Sleep(100 * time.Millisecond)
		}
		_ = cmd.Process.Signal(os.Interrupt)
		_ = cmd.Wait()
		w.Close()
		// A busy machine may send the signal only after some generations of tune.
		said := regexp.MustCompile(`(?m)^generation \d+ of .*\n`).ReplaceAllString(stderr.String(), "")
		if left, _ := os.ReadDir(dir); cmd.ProcessState.ExitCode() != 1 || said != "patience: interrupted\n" || len(left) != 1 {
			t.Errorf("%s: %v, after %q, and left %v", c.command, cmd.ProcessState, &stderr, left)
		}
	}
}
