package learn

import (
	"slices"

	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/suggest"
)

// A Config is a struct of an algorithm's settings: its table in a training config.
type Config interface {
	// Check reports the first setting that is wrong. If the error is one of [InKey], [Within] or
	// [OneOf], the user is told the line of the config, or the flag, that holds the value.
	Check() error
}

// InKey returns err, unless it is nil, as a fault in the setting with that key.
func InKey(key string, err error) error { return userfile.InKey(key, err) }

// Within reports a setting whose value is not from least to most.
func Within[T ~int | ~int64 | ~float64](key string, value, least, most T) error {
	return userfile.Within(key, value, least, most)
}

// OneOf reports a setting whose value is none of the valid words.
func OneOf(key, value string, valid ...string) error {
	if slices.Contains(valid, value) {
		return nil
	}
	return InKey(key, suggest.Unknown(key, value, valid))
}
