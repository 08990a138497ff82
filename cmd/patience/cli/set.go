package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// parseSetting reads KEY=VALUE. The value is as in a config, but text needs no quotes, which a
// shell would take away.
func parseSetting(text string) (key string, value any, err error) {
	key, text, ok := strings.Cut(text, "=")
	key, text = strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(text)
	if !ok || key == "" {
		return "", nil, errors.New("write KEY=VALUE, as in ppo.learning_rate=0.001")
	}
	var parsed map[string]any
	switch err := toml.Unmarshal([]byte("value = "+text), &parsed); {
	case err == nil && len(parsed) == 1:
		value = parsed["value"]
	case strings.IndexAny(text, "[{") == 0:
		return "", nil, fmt.Errorf(`write a list or a table as in a config, as in '%s=["a", "b"]'`, key)
	default:
		value = text
	}
	// In a config, a budget of 0 stands for none given.
	if (key == "steps" || key == "minutes") && (value == int64(0) || value == 0.0) {
		return "", nil, errors.New("a budget must be above 0")
	}
	return key, value, nil
}
