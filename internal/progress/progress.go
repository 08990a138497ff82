// Package progress shows how far long work has got: as a bar on a terminal, and elsewhere as
// a plain line now and then. Short work shows nothing, and progress that cannot be written is
// no reason to stop.
package progress

import (
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// The least time between two showings, on a terminal and off one.
const (
	barPeriod  = 200 * time.Millisecond
	linePeriod = 10 * time.Second
)

// barSteps is the resolution of the bar.
const barSteps = 1000

// A Display is for one goroutine at a time.
type Display struct {
	// Period is the least time between two showings.
	Period time.Duration

	w      io.Writer
	prefix string
	bar    *progressbar.ProgressBar // nil off a terminal
	shown  time.Time
	drawn  bool // whether the bar is on the screen
}

// New returns a display on w, each of whose lines begins with prefix.
func New(w io.Writer, prefix string) *Display {
	d := &Display{Period: linePeriod, w: w, prefix: prefix, shown: time.Now()}
	if f, ok := w.(*os.File); ok && term.IsTerminal(int(f.Fd())) {
		d.Period = barPeriod
		d.bar = progressbar.NewOptions(barSteps,
			progressbar.OptionSetWriter(w), progressbar.OptionFullWidth(), progressbar.OptionShowDescriptionAtLineEnd(),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false))
	}
	return d
}

// Show shows the share of the work that is done, and the text that describe returns,
// unless the last showing is too recent.
func (d *Display) Show(done float64, describe func() string) {
	if time.Since(d.shown) < d.Period {
		return
	}
	d.shown = time.Now()
	if d.bar == nil {
		d.Note(fmt.Sprintf("%d%%, %s", int(100*done), describe()))
		return
	}
	d.bar.Describe(describe())
	// A full bar could no longer be cleared.
	_ = d.bar.Set(min(int(done*barSteps), barSteps-1))
	d.drawn = true
}

// Count returns a function that shows how many things are done.
func (d *Display) Count(things string) func(done, total int) {
	return func(done, total int) {
		d.Show(float64(done)/float64(total), func() string { return fmt.Sprintf("%d of %d %s", done, total, things) })
	}
}

// Note writes a line that stays.
func (d *Display) Note(text string) {
	d.Clear()
	_, _ = fmt.Fprintln(d.w, d.prefix+text)
}

// Clear takes the bar off the terminal.
func (d *Display) Clear() {
	if d.drawn {
		_ = d.bar.Clear()
		d.drawn = false
	}
}

type displayKey struct{}

// With returns a context whose work is shown on d.
func With(ctx context.Context, d *Display) context.Context {
	return context.WithValue(ctx, displayKey{}, d)
}

// Counter returns a function to call as each of so many things is done, which shows them on the
// context's display if it has one, and a function to call after the last.
func Counter(ctx context.Context, things string, total int) (next, end func()) {
	d, ok := ctx.Value(displayKey{}).(*Display)
	if !ok {
		return func() {}, func() {}
	}
	done, show := 0, d.Count(things)
	return func() {
		done++
		show(done, total)
	}, d.Clear
}

// TimeLeft words an estimate in seconds, unless there is none yet.
func TimeLeft(seconds float64) string {
	if !(seconds < math.MaxInt32) {
		return ""
	}
	return fmt.Sprintf(", %v left", time.Duration(seconds)*time.Second)
}
