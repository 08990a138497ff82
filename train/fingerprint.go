package train

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/internal/seen"
)

// fingerprint returns the config's identity, and hashes of the inputs that it names.
func (j *job) fingerprint() ([]string, error) {
	settings, badSettings := j.identity()
	inputs, badInputs := j.inputs()
	return append(settings, inputs...), cmp.Or(badSettings, badInputs)
}

// inputs returns hashes of the rules, deals and teacher, which may be files that have changed.
func (j *job) inputs() (parts []string, err error) {
	parts = append(parts, "rules of hash "+j.game.Hash())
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
			hash, err = seen.Digest(j.game, source, n)
			parts = append(parts, fmt.Sprintf("%d %s deals of hash %s in %s", n, use, hash, source.Name()))
		}
	}
	for _, source := range j.finiteSources() {
		note("training", source, source.Len())
	}
	note("validation", j.validationDeals, j.Validation.Episodes)
	return parts, err
}

// finiteSources returns the training deals and the members of their mix, if they have an end.
func (j *job) finiteSources() []deals.Source {
	sources := []deals.Source{j.deals}
	if j.mix != nil {
		sources = append(sources, j.members...)
	}
	return slices.DeleteFunc(sources, func(s deals.Source) bool { return s.Len() == 0 })
}

// checkFingerprint reports the first part of a checkpoint's fingerprint that no longer holds.
// That of a later release may have more parts.
func (j *job) checkFingerprint(then, now []string) error {
	if slices.ContainsFunc(then, sampledHash.MatchString) {
		for _, source := range j.finiteSources() {
			hash, err := sampleDeals(source)
			if err != nil {
				return err
			}
			now = append(slices.Clip(now), hash)
		}
	}
	for _, part := range then {
		if !slices.Contains(now, part) {
			return fmt.Errorf("it was saved with %s, which has changed since", part)
		}
	}
	return nil
}

var sampledHash = regexp.MustCompile(`^\d+ deals of hash `)

// sampleDeals describes a finite source as the first release's checkpoints do, by some of its deals.
func sampleDeals(source deals.Source) (string, error) {
	const mostDeals = 1000 // spread over a longer list
	n, h := source.Len(), sha256.New()
	for i := 0; i < n; i += 1 + n/mostDeals {
		deal, err := source.Deal(i)
		if err != nil {
			return "", err
		}
		h.Write([]byte(deal.DealHash()))
	}
	return fmt.Sprintf("%d deals of hash %.8x", n, h.Sum(nil)), nil
}
