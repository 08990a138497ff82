package train

import (
	"fmt"
	"io"
	"math"
	"time"

	"github.com/patience/patience/internal/progress"
	"github.com/patience/patience/internal/table"
)

// A meter shows the progress of training on one game.
type meter struct {
	*progress.Display
	// observe, unless it is nil, is told the share of the budget that is spent.
	observe func(spent float64)

	began      time.Time
	firstSpent float64
	firstSteps int64
}

func newMeter(w io.Writer, game string) *meter { return &meter{Display: progress.New(w, game+": ")} }

// start gives the point from which rates are measured.
func (m *meter) start(spent float64, steps int64) {
	m.began, m.firstSpent, m.firstSteps = time.Now(), spent, steps
}

func (m *meter) show(spent float64, steps int64, winRate float64) {
	if m.observe != nil {
		m.observe(spent)
	}
	m.Show(spent, func() string {
		seconds := time.Since(m.began).Seconds()
		text := table.Short(float64(steps-m.firstSteps)/seconds) + " steps/s"
		if !math.IsNaN(winRate) {
			text += fmt.Sprintf(", winning %.0f%%", 100*winRate)
		}
		return text + progress.TimeLeft(seconds*(1-spent)/(spent-m.firstSpent))
	})
}
