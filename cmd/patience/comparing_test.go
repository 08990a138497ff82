package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestComparingPage runs the commands of docs/comparing.md, on tiny budgets.
func TestComparingPage(t *testing.T) {
	page, err := os.ReadFile(filepath.Join("..", "..", "docs", "comparing.md"))
	if err != nil {
		t.Fatal(err)
	}
	var script string
	for _, block := range regexp.MustCompile("(?s)```sh\r?\n(.*?)```").FindAllSubmatch(page, -1) {
		script += string(block[1])
	}
	for _, edit := range [][2]string{
		{`--steps \d+`, "--steps 500"},
		{`--episodes [1-9]\d*`, "--episodes 6"},
		{`patience train`, "patience train tiny.toml"},
		{`(?m)^patience compare [^>\n]*$`, "$0\nstdout '^On .*(is better than|is worse than|are not separable)'"},
		{` > (\S+)`, "\ncp stdout $1"},
		{`(?m)^patience`, "exec patience"},
	} {
		script = regexp.MustCompile(edit[0]).ReplaceAllString(script, edit[1])
	}
	script += strings.Join([]string{
		`grep '^runs/ppo & 6 & ' rates.tex`,
		`grep '^On thieves-of-egypt .*runs/td.* points of win rate' differences.tex`,
		`grep 'runs/ppo' report.html`,
		"-- tiny.toml --",
		"validation = {episodes = 2, count = 2}",
		"ppo = {envs = 8, horizon = 8, minibatch = 32}",
	}, "\n")

	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "page.txtar"), []byte(script), 0o644); err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, scriptParams(t, dir))
}
