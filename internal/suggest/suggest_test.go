package suggest

import (
	"strings"
	"testing"
)

func TestUnknown(t *testing.T) {
	agents := []string{"random", "greedy", "ppo"}
	for _, c := range []struct {
		name  string
		valid []string
		want  string
	}{
		{"gredy", agents, `unknown agent "gredy"; did you mean "greedy"?`},
		{"RANDOM", agents, `unknown agent "RANDOM"; did you mean "random"?`},
		{"oracle", agents, `unknown agent "oracle"; choose from random, greedy, ppo`},
		{"", agents, `unknown agent ""; choose from random, greedy, ppo`},
		{"a\nb", nil, `unknown agent "a\nb"; there are none`},
		{strings.Repeat("♠", 1e5), nil, `unknown agent "` + strings.Repeat("♠", maxCompared) + `…"; there are none`},
	} {
		if got := Unknown("agent", c.name, c.valid).Error(); got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}
