package heuristic

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/suggest"
)

const (
	fileVersion = 1
	maxWeight   = 1e6
)

// Untuned returns the weights that tuning starts from.
func Untuned() *Weights {
	var w Weights
	for i, t := range terms {
		w[i] = t.start
	}
	return &w
}

// A File is what a weights file holds.
type File struct {
	*Weights
	// TestDeals is set if they were tuned on test deals.
	TestDeals bool
}

// Parse reads a weights file, which name stands for in errors. A term that it leaves
// out weighs nothing.
func Parse(name string, text []byte) (*File, error) {
	var file struct {
		Version   int                `toml:"version"`
		TestDeals bool               `toml:"test_deals"`
		Weights   map[string]float64 `toml:"weights"`
	}
	if err := userfile.DecodeTOML(name, text, &file); err != nil {
		return nil, err
	}
	if file.Version < 0 || file.Version > fileVersion {
		return nil, fmt.Errorf("%s: version: this release reads version %d, not %d", name, fileVersion, file.Version)
	}
	if len(file.Weights) == 0 {
		return nil, fmt.Errorf("%s: no [weights] table", name)
	}
	var names []string
	for _, t := range terms {
		names = append(names, t.name)
	}
	var w Weights
	for _, key := range slices.Sorted(maps.Keys(file.Weights)) {
		i, weight := slices.Index(names, strings.ToLower(key)), file.Weights[key]
		if i < 0 {
			return nil, fmt.Errorf("%s: weights: %w", name, suggest.Unknown("term", key, names))
		}
		if !(math.Abs(weight) <= maxWeight) {
			return nil, fmt.Errorf("%s: weights.%s must be within ±%g, not %v", name, key, maxWeight, weight)
		}
		w[i] = float32(weight)
	}
	return &File{&w, file.TestDeals}, nil
}

// Format returns the file's text under a comment, with the weights to three decimals.
func (f File) Format(comment string) []byte {
	text := fmt.Appendf(nil, "# %s\nversion = %d\n", strings.Join(strings.Fields(comment), " "), fileVersion)
	if f.TestDeals {
		text = append(text, "test_deals = true\n"...)
	}
	text = append(text, "\n[weights]\n"...)
	for i, t := range terms {
		text = fmt.Appendf(text, "%-15s = %7.3f # %s\n", t.name, f.Weights[i], t.meaning)
	}
	return text
}
