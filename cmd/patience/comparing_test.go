package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestComparingPage runs the experiment of docs/comparing.md, on tiny budgets.
func TestComparingPage(t *testing.T) {
	page, err := os.ReadFile(filepath.Join("..", "..", "docs", "comparing.md"))
	if err != nil {
		t.Fatal(err)
	}
	// blocks returns the page's code of a language, edited.
	blocks := func(language string, edits ...[2]string) (text string) {
		for _, block := range regexp.MustCompile("(?s)```"+language+"\r?\n(.*?)```").FindAllSubmatch(page, -1) {
			text += string(block[1])
		}
		for _, edit := range edits {
			text = regexp.MustCompile(edit[0]).ReplaceAllString(text, edit[1])
		}
		return text
	}
	script := blocks("sh",
		[2]string{`(?m)^patience (sweep|compare) [^>\n]*$`, "$0\nstdout '^On .*(is better than|is worse than|are not separable)'"},
		[2]string{`(?m)^patience analyze [^\r\n]*`, "$0 --nodes 100\nstdout 'learning_rate=0.002/seed-0 +2 '"},
		[2]string{` > (\S+)`, "\ncp stdout $1"},
		[2]string{`(?m)^patience`, "exec patience"},
	) + strings.Join([]string{
		`grep '^ppo.learning\\_rate=0.008 & 5 & 2 & ' runs/rate/table.tex`,
		`grep '^slow PPO & 5 & 2 & ' paper.tex`,
		`grep '^heuristic & fixed & 2 & ' paper.tex`,
		`! grep 'fewer than 5' paper.tex`,
		`grep 'learning_rate=0.008' runs/rate/report.html`,
		"-- rate.toml --",
		blocks("toml",
			[2]string{`steps = \S+`, "steps = 100\nmax_steps = 30\nvalidation = {episodes = 2, count = 1}\nppo = {envs = 8, horizon = 8, minibatch = 32}"},
			[2]string{`episodes = 2000`, "episodes = 2"}),
	}, "\n")

	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "page.txtar"), []byte(script), 0o644); err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, scriptParams(t, dir))
}
