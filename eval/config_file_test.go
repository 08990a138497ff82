package eval

import (
	"strings"
	"testing"
)

func FuzzConfig(f *testing.F) {
	f.Add([]byte("agents = ['greedy']\nepisodes_for = {greedy = 5}\n[[games]]\ngame = 'x'\nsplit = 'train'"))
	f.Add([]byte("games = [{episodes = -1, game = 'x'}]\n[labels]\na = 'b'"))
	f.Fuzz(func(t *testing.T, text []byte) {
		if _, err := parseConfig("c.toml", text); err != nil && !strings.HasPrefix(err.Error(), "c.toml:") {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}
