package sweep

import (
	"fmt"
	"sync"
	"time"

	"github.com/patience/patience/internal/progress"
)

// A meter shows the progress of runs that train at once.
type meter struct {
	sync.Mutex
	display     *progress.Display
	runs        []Run
	began       time.Time
	done, total int
	// spent holds the share of each run's budget that is spent, and resumed sums what was so before.
	spent   []float64
	resumed float64
}

func newMeter(d *progress.Display, runs []Run, total int) *meter {
	d.Note(fmt.Sprintf("%d of %d runs to train", len(runs), total))
	return &meter{display: d, runs: runs, began: time.Now(), done: total - len(runs), total: total, spent: make([]float64, len(runs))}
}

func (m *meter) show(run int, spent float64) {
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
		return fmt.Sprintf("%d of %d runs trained%s", m.done, m.total, progress.TimeLeft(time.Since(m.began).Seconds()*left/(sum-m.resumed)))
	})
}

func (m *meter) end(run int) {
	m.Lock()
	defer m.Unlock()
	m.done, m.spent[run] = m.done+1, 1
	if err := m.runs[run].err; err != nil {
		m.display.Note(fmt.Sprintf("%d of %d: %s failed: %v", m.done, m.total, m.runs[run].Label(), err))
	} else {
		m.display.Note(fmt.Sprintf("%d of %d: %s is done", m.done, m.total, m.runs[run].Label()))
	}
}
