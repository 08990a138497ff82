package train

import (
	"fmt"
	"io"
	"math"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// The least time between two showings of progress, on a terminal and off one.
const (
	barPeriod  = 200 * time.Millisecond
	linePeriod = 10 * time.Second
)

// barSteps is the resolution of the progress bar.
const barSteps = 1000

// A meter shows a game's progress: as a bar on a terminal, else in plain lines.
// Progress that cannot be written is no reason to stop training.
type meter struct {
	w      io.Writer
	label  string
	bar    *progressbar.ProgressBar
	period time.Duration

	began, shown time.Time
	firstSpent   float64
	firstSteps   int64
}

func newMeter(w io.Writer, label string) *meter {
	m := &meter{w: w, label: label, period: linePeriod}
	if f, ok := w.(*os.File); ok && term.IsTerminal(int(f.Fd())) {
		m.period = barPeriod
		m.bar = progressbar.NewOptions(barSteps,
			progressbar.OptionSetWriter(w), progressbar.OptionFullWidth(), progressbar.OptionShowDescriptionAtLineEnd(),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false))
	}
	return m
}

// start gives the point from which rates are measured.
func (m *meter) start(spent float64, steps int64) {
	m.began, m.shown, m.firstSpent, m.firstSteps = time.Now(), time.Now(), spent, steps
}

func (m *meter) show(spent float64, steps int64, winRate float64) {
	if time.Since(m.shown) < m.period {
		return
	}
	m.shown = time.Now()
	seconds := m.shown.Sub(m.began).Seconds()
	text := short(float64(steps-m.firstSteps)/seconds) + " steps/s"
	if !math.IsNaN(winRate) {
		text += fmt.Sprintf(", winning %.0f%%", 100*winRate)
	}
	if left := seconds * (1 - spent) / (spent - m.firstSpent); left < math.MaxInt32 {
		text += fmt.Sprintf(", %v left", time.Duration(left)*time.Second)
	}
	if m.bar == nil {
		m.note(fmt.Sprintf("%.0f%%, %s", math.Floor(100*spent), text))
		return
	}
	m.bar.Describe(text)
	// A full bar could no longer be cleared.
	_ = m.bar.Set(min(int(spent*barSteps), barSteps-1))
}

// note writes a line that stays.
func (m *meter) note(text string) {
	m.clear()
	_, _ = fmt.Fprintf(m.w, "%s: %s\n", m.label, text)
}

func (m *meter) clear() {
	if m.bar != nil {
		_ = m.bar.Clear()
	}
}
