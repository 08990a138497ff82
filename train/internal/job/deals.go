package job

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/internal/dealmix"
	"github.com/patience/patience/internal/files/userfile"
)

// dealsText returns the value of the key deals as text: a source's name as it is,
// and a mix, whether text or a table of weights, in its one spelling.
func dealsText(value any) (string, error) {
	var spec dealmix.Spec
	var err error
	switch v := value.(type) {
	case string:
		if !isMix(v) {
			return v, nil
		}
		spec, err = dealmix.Parse(v)
	case userfile.Table:
		spec, err = mixOfTable(v)
	default:
		err = errors.New("expected a source's name in quotes, or a mix such as { screened = 3, winnable = 1 }")
	}
	return spec.String(), err
}

// isMix tells a mix from a source's name. A file's path may hold an equals sign too.
func isMix(text string) bool {
	_, err := os.Stat(text)
	return err != nil && strings.Contains(text, "=")
}

func mixOfTable(weights userfile.Table) (dealmix.Spec, error) {
	var parts []dealmix.Part
	for _, source := range slices.Sorted(maps.Keys(weights)) {
		part := dealmix.Part{Source: strings.TrimSpace(source)}
		switch weight := weights[source].(type) {
		case int64:
			part.Weight = float64(weight)
		case float64:
			part.Weight = weight
		case userfile.Table: // TOML reads a.jsonl = 1 as a table a
			return nil, fmt.Errorf("the name that begins with %.64q holds a dot, so it needs quotes", source)
		default:
			return nil, fmt.Errorf("the weight of %.64q must be a number, without quotes", source)
		}
		parts = append(parts, part)
	}
	return dealmix.NewSpec(parts)
}

// openDeals returns the training deals, and the sources that they are made of.
func openDeals(text string, open func(string) (deals.Source, error)) (all deals.Source, members []deals.Source, err error) {
	if !isMix(text) {
		all, err = open(text)
		return all, []deals.Source{all}, err
	}
	spec, err := dealmix.Parse(text)
	if err != nil {
		return nil, nil, err
	}
	mix, err := dealmix.Open(spec, open)
	if err != nil {
		return nil, nil, err
	}
	if members = mix.Members(); len(members) == 1 {
		return members[0], members, nil
	}
	return mix, members, nil
}

// heldOutSources returns the sources to test on by default. The first is the one to
// validate on: real shuffles come before built deals, which teach another game.
func heldOutSources(members []deals.Source) []string {
	var shuffles, built []string
	finite := false
	for _, m := range members {
		switch kind := deals.OriginOf(m).Kind; {
		case !kind.Generated():
			finite = true
		case kind != deals.KindWinnable:
			shuffles = append(shuffles, m.Name())
		default:
			built = append(built, m.Name())
		}
	}
	// A list has no splits, so deals held out from it must come from elsewhere.
	if finite && shuffles == nil {
		shuffles = []string{"shuffled"}
	}
	return append(shuffles, built...)
}
