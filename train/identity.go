package train

import (
	"fmt"
	"strings"
)

// identity returns the settings that must not change when a run is resumed, each
// as "key = value": all but the budget and the closing table.
func (c config) identity() ([]string, error) {
	c.StepBudget, c.Minutes, c.Test = 0, 0, test{}
	text, err := encodeConfigs(c)
	var settings []string
	var prefix string
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "[") {
			prefix = strings.Trim(line, "[]") + "."
		} else if line != "" {
			settings = append(settings, prefix+line)
		}
	}
	return settings, err
}

// sameRun reports the first setting by which now cannot continue the run of then.
func sameRun(then, now []config) error {
	if len(then) != len(now) {
		return fmt.Errorf("the number of its games is %d, not %d", len(then), len(now))
	}
	for i := range then {
		was, err := then[i].identity()
		if err != nil {
			return err
		}
		is, err := now[i].identity()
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
