// Package suggest words the error for a name that is not among the valid ones.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// maxCompared bounds the work that a very long name can cause.
const maxCompared = 64

// Unknown reports that name is no valid kind of thing ("game", "agent", "key").
// It offers the nearest valid name, or all of them when none is near.
func Unknown(kind, name string, valid []string) error {
	if short := fmt.Sprintf("%.*s", maxCompared, name); short != name {
		name = short + "…"
	}
	best, least := "", len(name)/2+1
	for _, v := range valid {
		if d := levenshtein.ComputeDistance(strings.ToLower(name), v); d < least {
			best, least = v, d
		}
	}
	if best != "" {
		return fmt.Errorf("unknown %s %q; did you mean %q?", kind, name, best)
	}
	if len(valid) == 0 {
		return fmt.Errorf("unknown %s %q; there are none", kind, name)
	}
	return fmt.Errorf("unknown %s %q; choose from %s", kind, name, strings.Join(valid, ", "))
}

// OneOf returns the valid word that name spells, in any letter case and with any space around it.
func OneOf[T ~string](kind, name string, valid ...T) (T, error) {
	names := make([]string, len(valid))
	for i, word := range valid {
		names[i] = string(word)
		if strings.EqualFold(strings.TrimSpace(name), names[i]) {
			return word, nil
		}
	}
	if strings.TrimSpace(name) == "" {
		return "", fmt.Errorf("missing %s; choose from %s", kind, strings.Join(names, ", "))
	}
	return "", Unknown(kind, name, names)
}
