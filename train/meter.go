package train

import (
	"fmt"
	"io"
	"math"
	"sync"
	"time"

	"github.com/patience/patience/internal/progress"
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
		text := short(float64(steps-m.firstSteps)/seconds) + " steps/s"
		if !math.IsNaN(winRate) {
			text += fmt.Sprintf(", winning %.0f%%", 100*winRate)
		}
		return text + timeLeft(seconds*(1-spent)/(spent-m.firstSpent))
	})
}

// timeLeft words an estimate in seconds, unless there is none yet.
func timeLeft(seconds float64) string {
	if !(seconds < math.MaxInt32) {
		return ""
	}
	return fmt.Sprintf(", %v left", time.Duration(seconds)*time.Second)
}

// A sweepMeter shows the progress of runs that train at once.
type sweepMeter struct {
	sync.Mutex
	display     *progress.Display
	runs        []SweepRun
	began       time.Time
	done, total int
	// spent holds the share of each run's budget that is spent, and resumed sums what was so before.
	spent   []float64
	resumed float64
}

func newSweepMeter(d *progress.Display, runs []SweepRun, total int) *sweepMeter {
	d.Note(fmt.Sprintf("%d of %d runs to train", len(runs), total))
	return &sweepMeter{display: d, runs: runs, began: time.Now(), done: total - len(runs), total: total, spent: make([]float64, len(runs))}
}

func (m *sweepMeter) show(run int, spent float64) {
	m.Lock()
	defer m.Unlock()
	if m.spent[run] == 0 {
		m.resumed += spent
	}
	m.spent[run] = spent
	var sum float64
	for _, x := range m.spent {
		sum += x
	}
	left := float64(len(m.runs)) - sum
	m.display.Show(1-left/float64(m.total), func() string {
		return fmt.Sprintf("%d of %d runs trained%s", m.done, m.total, timeLeft(time.Since(m.began).Seconds()*left/(sum-m.resumed)))
	})
}

func (m *sweepMeter) end(run int, err error) {
	m.Lock()
	defer m.Unlock()
	m.done, m.spent[run] = m.done+1, 1
	if err != nil {
		m.display.Note(fmt.Sprintf("%d of %d: %s failed: %v", m.done, m.total, m.runs[run].label(), err))
	} else {
		m.display.Note(fmt.Sprintf("%d of %d: %s is done", m.done, m.total, m.runs[run].label()))
	}
}
