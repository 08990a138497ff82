package train

import (
	"math"
	"regexp"
	"strings"
	"testing"
	"time"
)

func TestProgressOffATerminalIsPlainLines(t *testing.T) {
	var text strings.Builder
	m := newMeter(&text, "game")
	m.Period = 0
	// A resumed run's rates leave out what it did before.
	m.start(0.2, 1e9)
	m.began = m.began.Add(-1000 * time.Hour)
	m.show(0.6, 1e9+3.6e9, 0.815)
	m.show(0.2, 1e9, math.NaN())
	want := regexp.MustCompile(`^game: 60%, 1k steps/s, winning 8[12]%, 1000h\S+ left\ngame: 20%, 0 steps/s\n$`)
	if !want.MatchString(text.String()) {
		t.Errorf("wrote %q", text.String())
	}
}
