package cli

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var flagName = regexp.MustCompile(`--[a-z][a-z-]*`)

func TestTheManualNamesEveryCommandAndFlag(t *testing.T) {
	page, err := os.ReadFile("../../../docs/cli.md")
	if err != nil {
		t.Fatal(err)
	}
	_, shared, _ := strings.Cut(string(page), "## Shared flags")
	for _, cmd := range newRoot().Commands() {
		if cmd.Hidden {
			continue
		}
		row := regexp.MustCompile("(?m)^\\| `" + cmd.Name() + "` .*").FindString(string(page))
		if row == "" {
			t.Errorf("docs/cli.md has no row for %s", cmd.Name())
		}
		for _, flag := range flagName.FindAllString(cmd.Flags().FlagUsages(), -1) {
			if !slices.Contains(flagName.FindAllString(row+shared, -1), flag) {
				t.Errorf("docs/cli.md does not name %s %s", cmd.Name(), flag)
			}
		}
		for _, flag := range flagName.FindAllString(row, -1) {
			if cmd.Flags().Lookup(flag[2:]) == nil {
				t.Errorf("docs/cli.md names %s %s, which does not exist", cmd.Name(), flag)
			}
		}
	}
}
