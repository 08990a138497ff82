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
	for _, cmd := range newRoot().Commands() {
		if cmd.Hidden {
			continue
		}
		_, section, found := strings.Cut(strings.ReplaceAll(string(page), "\r", ""), "\n## "+cmd.Name()+"\n")
		if !found {
			t.Errorf("docs/cli.md has no section on %s", cmd.Name())
			continue
		}
		section, _, _ = strings.Cut(section, "\n## ")
		named := flagName.FindAllString(section, -1)
		for _, flag := range flagName.FindAllString(cmd.Flags().FlagUsages(), -1) {
			if !slices.Contains(named, flag) {
				t.Errorf("docs/cli.md does not name %s %s", cmd.Name(), flag)
			}
		}
		for _, flag := range named {
			if cmd.Flags().Lookup(flag[2:]) == nil {
				t.Errorf("docs/cli.md names %s %s, which does not exist", cmd.Name(), flag)
			}
		}
	}
}
