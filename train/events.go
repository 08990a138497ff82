package train

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"time"

	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/trainrun"
	"github.com/patience/patience/train/internal/checkpoint"
	"github.com/patience/patience/train/internal/tfevents"
)

const eventsName = trainrun.EventsPrefix + "%d.patience"

// An eventLog shows the rows of metrics to TensorBoard. That follows a folder's event files in
// the order of their names and never goes back, so a resumed run leaves them and adds one.
type eventLog struct {
	file   *os.File
	logged int // the rows that the files have
}

// log appends the rows that are new.
func (l *eventLog) log(dir string, started time.Time, h *checkpoint.History) error {
	if l.file == nil {
		if err := l.begin(dir, started, h); err != nil {
			return err
		}
	}
	if l.logged == len(h.Rows) {
		return nil
	}
	var records []byte
	table := h.Table(l.logged)
	for i, r := range h.Rows[l.logged:] {
		var scalars []tfevents.Scalar
		for column, name := range table.Names {
			if x := table.Rows[i][column]; name != trainrun.Steps && name != trainrun.Seconds && !math.IsNaN(x) {
				scalars = append(scalars, tfevents.Scalar{Tag: name, Value: float32(x)})
			}
		}
		records = tfevents.AppendScalars(records, started.Add(time.Duration(r.Seconds*float64(time.Second))), r.Steps, scalars)
	}
	l.logged = len(h.Rows)
	return l.write(records)
}

// begin makes a new file, unless those in dir have every row.
func (l *eventLog) begin(dir string, started time.Time, h *checkpoint.History) (err error) {
	last, records := lastEventFile(dir), tfevents.AppendHeader(nil, started)
	switch {
	case last == 0:
		l.logged = 0
	case l.logged == len(h.Rows):
		return nil
	default: // A killed run may have logged rows after its checkpoint.
		kept := checkpoint.History{Rows: h.Rows[:l.logged]}
		records = tfevents.AppendRestart(records, time.Now(), kept.LastRow().Steps+int64(min(l.logged, 1)))
	}
	path := filepath.Join(dir, fmt.Sprintf(eventsName, max(time.Now().Unix(), last+1)))
	if l.file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); err != nil {
		return userfile.PathError(path, err)
	}
	return l.write(records)
}

func (l *eventLog) write(records []byte) error {
	_, err := l.file.Write(records)
	return userfile.PathError(l.file.Name(), err)
}

// lastEventFile returns the time in the name of our latest event file in dir, or 0 if there is none.
func lastEventFile(dir string) (last int64) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		var at int64
		if _, err := fmt.Sscanf(e.Name(), eventsName, &at); err == nil {
			last = max(last, at)
		}
	}
	return last
}

func (l *eventLog) close() error {
	if l.file == nil {
		return nil
	}
	return l.file.Close()
}
