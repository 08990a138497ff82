package progress

import (
	"strings"
	"testing"
)

func TestOffATerminalOnlyLongWorkShowsLines(t *testing.T) {
	var text strings.Builder
	d := New(&text, "game: ")
	count := d.Count("deals")
	count(1, 8)
	d.Period = 0
	count(3, 8)
	d.Clear()
	if want := "game: 37%, 3 of 8 deals\n"; text.String() != want {
		t.Errorf("wrote %q, want %q", text.String(), want)
	}
}
