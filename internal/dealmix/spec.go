// Package dealmix mixes deal sources by weight, for training. A mix is written as
// "screened=3,winnable:hard=1", in configs, in flags and in a model's metadata.
package dealmix

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	maxParts  = 64
	maxWeight = 1e9
)

// A Part is one source of a mix, named as deals.Open takes it, and its weight.
type Part struct {
	Source string
	Weight float64
}

// A Spec is the checked parts of a mix, the heaviest first and then by name, so
// that the order in which they were written changes nothing.
type Spec []Part

// Parse reads a mix. A source's name may hold commas, but no equals sign.
func Parse(text string) (Spec, error) {
	var parts []Part
	for rest := text; strings.TrimSpace(rest) != ""; {
		source, after, ok := strings.Cut(rest, "=")
		if source = strings.TrimSpace(source); !ok {
			return nil, fmt.Errorf("%.64q has no weight; write a mix as screened=3,winnable:hard=1", source)
		}
		var number string
		number, rest, _ = strings.Cut(after, ",")
		weight, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
		if err != nil {
			return nil, fmt.Errorf("the weight of %.64q must be a number, not %.64q", source, number)
		}
		parts = append(parts, Part{source, weight})
	}
	return NewSpec(parts)
}

// Sources returns the names in the text of a mix, or the text itself if it is one source's name.
func Sources(text string) (names []string) {
	spec, err := Parse(text)
	if err != nil {
		return []string{text}
	}
	for _, p := range spec {
		names = append(names, p.Source)
	}
	return names
}

// NewSpec checks the parts and puts them in order.
func NewSpec(parts []Part) (Spec, error) {
	if len(parts) < 1 || len(parts) > maxParts {
		return nil, fmt.Errorf("a mix has from 1 to %d sources, not %d", maxParts, len(parts))
	}
	s := Spec(slices.SortedFunc(slices.Values(parts), func(a, b Part) int {
		return cmp.Or(cmp.Compare(b.Weight, a.Weight), cmp.Compare(a.Source, b.Source))
	}))
	for _, p := range s {
		switch {
		case p.Source == "":
			return nil, errors.New("a weight of the mix has no source")
		case strings.Contains(p.Source, "="):
			return nil, fmt.Errorf("%.64q: a name in a mix cannot hold an equals sign", p.Source)
		case !(p.Weight > 0 && p.Weight <= maxWeight): // also true of NaN
			return nil, fmt.Errorf("the weight of %.64q must be above 0 and at most %d, not %v", p.Source, int(maxWeight), p.Weight)
		}
	}
	if last := s[len(s)-1]; last.Weight*blockLen < s.total() {
		return nil, fmt.Errorf("the weight of %.64q gives it less than 1 deal in %d", last.Source, blockLen)
	}
	return s, nil
}

func (s Spec) total() (sum float64) {
	for _, p := range s {
		sum += p.Weight
	}
	return sum
}

// String writes the mix as [Parse] reads it.
func (s Spec) String() string {
	words := make([]string, len(s))
	for i, p := range s {
		words[i] = p.Source + "=" + strconv.FormatFloat(p.Weight, 'f', -1, 64)
	}
	return strings.Join(words, ",")
}
