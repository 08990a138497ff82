package main

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var checkout = os.DirFS("../..")

// pages returns the text of the files that match, by their paths in the checkout.
func pages(t *testing.T, patterns ...string) map[string]string {
	t.Helper()
	texts := map[string]string{}
	for _, pattern := range patterns {
		names, _ := fs.Glob(checkout, pattern)
		for _, name := range names {
			text, err := fs.ReadFile(checkout, name)
			if err != nil {
				t.Fatal(err)
			}
			texts[name] = strings.ReplaceAll(string(text), "\r", "")
		}
	}
	return texts
}

// edit replaces each pattern in turn by the text that follows it.
func edit(text string, edits ...string) string {
	for pair := range slices.Chunk(edits, 2) {
		text = regexp.MustCompile("(?m)"+pair[0]).ReplaceAllString(text, pair[1])
	}
	return text
}

// TestThePagesCommands runs each page's commands in turn, on tiny budgets and beside the files that it shows.
// Its Go is checked by .ci/steps/05-release.sh, and its Python by python/tests.
func TestThePagesCommands(t *testing.T) {
	const (
		tinyTraining = " --steps 100 --max-steps 30 --episodes 2 --set validation={episodes=2,count=1,early=0}"
		tinySweep    = "steps = 100\nmax_steps = 30\nvalidation = {episodes = 2, count = 1, early = 0}\nppo = {envs = 8, horizon = 8, minibatch = 32}\n"
	)
	dir, commands := t.TempDir(), 0
	for name, page := range pages(t, "README.md", "docs/*.md") {
		var script string
		for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(page, -1) {
			lines := regexp.MustCompile(`(?m)^patience [^#\n]*`).FindAllString(edit(block[1], `^go run ./cmd/`, ""), -1)
			script, commands = script+strings.Join(lines, "\n")+"\n", commands+len(lines)
		}
		script = edit(script,
			` +$`, "", ` --(minutes|steps|count|seconds|repeats) \d+`, "", `--episodes \d+`, "--episodes 2", ` > (\S+)`, "\ncp stdout $1",
			`^patience train (\w|--game|--init).*`, "$0"+tinyTraining,
			`^patience eval (--game|baselines|\S+toml).*`, "$0 --episodes 2 --max-steps 300",
			`^patience tune .*`, "$0 --generations 1 --population 8 --episodes 2",
			`^patience (analyze|report) .*`, "$0 --nodes 100",
			`^patience analyze runs/rate/.*`, "$0\nstdout 'learning_rate=0.002/seed-0 +2 '",
			`^patience mine .*`, "$0 --count 1 --nodes 20000",
			`^patience bench .*`, "$0 --seconds 0.01",
			`^patience (sweep|compare) runs/rate/test$|^patience sweep .*`, "$0\nstdout '^On .*(is better than|is worse than|are not separable)'",
			`^patience (play.*)`, "exits 1 $1\nstderr 'needs a terminal'",
			`^patience`, "exec patience")
		if name == "docs/comparing.md" {
			script += "grep '^slow PPO & 5 & 2 & ' paper.tex\ngrep '^heuristic & fixed & 2 & ' paper.tex\n! grep 'fewer than 5' paper.tex\n" +
				"grep 'learning_rate=0.008' runs/rate/report.html\ngrep '^ppo.learning\\\\_rate=0.008 & 5 & 2 & ' runs/rate/table.tex\n"
		}
		// A block is a file if the sentence before it names one.
		for _, file := range regexp.MustCompile("`([\\w-]+\\.\\w+)`[^`\\n]*:\n\n```\\w+\n((?s).*?)```").FindAllStringSubmatch(page, -1) {
			text := file[2]
			if strings.Contains(text, "[sweep]") {
				text = tinySweep + edit(text, `^steps = .*|^\[test\]\n.*\n.*`, "", `^seeds`, `test = {episodes = 2, agents = ["greedy", "heuristic"]}`+"\nseeds")
			}
			script += fmt.Sprintf("-- %s --\n%s", file[1], text)
		}
		if err := os.WriteFile(filepath.Join(dir, path.Base(name)+".txtar"), []byte(script), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if commands < 40 {
		t.Errorf("only %d commands were found", commands)
	}
	testscript.Run(t, scriptParams(t, dir))
}

func TestThePagesLinks(t *testing.T) {
	texts := pages(t, "*.md", "docs/*.md", "results/*.md")
	if texts["results/README.md"] == "" {
		t.Skip("a downloaded module has no results or examples")
	}
	for name, page := range texts {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`).FindAllStringSubmatch(page, -1) {
			target := name
			if link[1] != "" {
				target = path.Join(path.Dir(name), link[1])
			}
			_, err := fs.Stat(checkout, target)
			headings := regexp.MustCompile(`(?m)^#+ .*`).FindAllString(texts[target], -1)
			if err != nil || link[2] != "" && !slices.ContainsFunc(headings, func(heading string) bool {
				return edit(strings.ToLower(heading), `^#+ |[^\pL\d -]`, "", " ", "-") == link[2]
			}) {
				t.Errorf("%s: %s leads nowhere", name, link[0])
			}
		}
	}
}
