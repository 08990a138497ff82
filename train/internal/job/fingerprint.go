package job

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/internal/seen"
)

// Fingerprint returns the config's identity, and hashes of the inputs that it names.
func (j *Job) Fingerprint() ([]string, error) {
	settings, badSettings := j.FixedSettings()
	inputs, badInputs := j.Inputs()
	return append(settings, inputs...), cmp.Or(badSettings, badInputs)
}

// Inputs returns hashes of the rules, deals and teacher, which may be files that have changed.
func (j *Job) Inputs() (parts []string, err error) {
	parts = append(parts, "rules of hash "+j.Game.Hash())
	// A shipped teacher may change with a release, which a run outlasts.
	switch t := j.teacher; {
	case t.Options["weights"] != "":
		parts = append(parts, "a teacher's weights of hash "+t.Options["weights_hash"])
	case t.Model != nil && (t.Options["model"] != "" || !slices.Contains(agents.Names(), strings.ToLower(strings.Split(t.Name, ":")[0]))):
		parts = append(parts, "a teacher's model of hash "+t.Model.Hash)
	}
	note := func(use string, source deals.Source, n int) {
		if err == nil && n > 0 && deals.OriginOf(source).Kind == deals.KindFile {
			var hash string
			hash, err = seen.Digest(j.Game, source, n)
			parts = append(parts, fmt.Sprintf("%d %s deals of hash %s in %s", n, use, hash, source.Name()))
		}
	}
	for _, source := range j.finiteSources() {
		note("training", source, source.Len())
	}
	note("validation", j.ValidationDeals, j.Validation.Episodes)
	return parts, err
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
