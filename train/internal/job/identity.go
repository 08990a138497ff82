package job

import (
	"fmt"
	"strings"

	"github.com/patience/patience/internal/files/userfile"
)

// FixedSettings returns the settings that must not change when a run is resumed, each
// as "key = value": all but the budget, the closing table and the leave to use test deals.
func (c Config) FixedSettings() ([]string, error) {
	c.StepBudget, c.Minutes, c.Test, c.AllowTestDeals = 0, 0, TestSettings{}, false
	text, err := Encode(c)
	var settings []string
	var prefix string
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "[") {
			prefix = strings.Trim(line, "[]") + "."
		} else if line != "" {
			settings = append(settings, prefix+strings.ReplaceAll(line, userfile.Shipped, ""))
		}
	}
	return settings, err
}

// SameRun reports the first setting by which now cannot continue the run of then.
func SameRun(then, now []Config) error {
	if len(then) != len(now) {
		return fmt.Errorf("the number of its games is %d, not %d", len(then), len(now))
	}
	for i := range then {
		was, err := then[i].FixedSettings()
		if err != nil {
			return err
		}
		is, err := now[i].FixedSettings()
		if err != nil {
			return err
		}
		was, is = append(was, "no more settings"), append(is, "no more settings")
		for j := range min(len(was), len(is)) {
			if was[j] != is[j] {
				return fmt.Errorf("it began with %s, not %s", was[j], is[j])
			}
		}
	}
	return nil
}
