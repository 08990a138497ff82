package job

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/seen"
)

// Fingerprint returns the config's identity, and hashes of the inputs that it names.
func (j *Job) Fingerprint() ([]string, error) {
	settings, err := j.fixedSettings()
	return append(settings, j.inputs...), err
}

// hashInputs notes hashes of the rules, deals and teacher, which may be files that have changed.
func (j *Job) hashInputs() (err error) {
	j.inputs = append(j.inputs, "rules of hash "+j.Game.Hash())
	// A shipped teacher may change with a release, which a run outlasts.
	switch t := j.teacher; {
	case t.Options["weights"] != "":
		j.inputs = append(j.inputs, "a teacher's weights of hash "+t.Options["weights_hash"])
	case t.Model != nil && (t.Options["model"] != "" || !slices.Contains(agents.Names(), strings.ToLower(strings.Split(t.Name, ":")[0]))):
		j.inputs = append(j.inputs, "a teacher's model of hash "+t.Model.Hash)
	}
	note := func(use string, source deals.Source, n int) {
		if err == nil && n > 0 && deals.OriginOf(source).Kind == deals.KindFile {
			var hash string
			hash, err = seen.Digest(j.Game, source, n)
			j.inputs = append(j.inputs, fmt.Sprintf("%d %s deals of hash %s in %s", n, use, hash, source.Name()))
		}
	}
	for _, source := range j.finiteSources() {
		note("training", source, source.Len())
	}
	note("validation", j.ValidationDeals, j.Validation.Episodes)
	return err
}

// finiteSources returns the training deals and the members of their mix, if they have an end.
func (j *Job) finiteSources() []deals.Source {
	sources := []deals.Source{j.Source}
	if j.mix != nil {
		sources = append(sources, j.members...)
	}
	return slices.DeleteFunc(sources, func(s deals.Source) bool { return s.Len() == 0 })
}

// CheckFingerprint reports the first part of a checkpoint's fingerprint that no longer holds.
// That of a later release may have more parts.
func CheckFingerprint(then, now []string) error {
	for _, part := range then {
		if !slices.Contains(now, part) {
			return fmt.Errorf("it was saved with %s, which has changed since", part)
		}
	}
	return nil
}

// fixedSettings returns the settings that must not change when a run is resumed, each
// as "key = value": all but the budget, the closing table and the leave to use test deals.
func (c Config) fixedSettings() ([]string, error) {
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
		was, badThen := then[i].fixedSettings()
		is, badNow := now[i].fixedSettings()
		if err := cmp.Or(badThen, badNow); err != nil {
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
