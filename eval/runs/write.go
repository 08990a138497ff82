package runs

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/patience/patience/internal/files/atomicfile"
	"github.com/patience/patience/internal/files/dirlock"
	"github.com/patience/patience/internal/files/userfile"
)

// flushEvery bounds the work that a kill can lose.
const flushEvery = 100 * time.Millisecond

// A Writer appends episodes to a run's folder, which it holds locked. Whenever
// the process dies, the folder is a run that [Resume] can continue.
type Writer struct {
	codec  *codec
	file   *os.File
	unlock func()

	mu    sync.Mutex
	buf   *bufio.Writer // remembers a failed flush
	flush *time.Timer   // nil while buf is empty
}

// Create begins a run in dir, which must be new or empty.
func Create(dir string, m *Manifest) (*Writer, error) {
	return newWriter(dir, m, func() (int64, error) { return 0, begin(dir, m) })
}

// Resume continues the run in dir, which must have the manifest m, and first
// shows visit the episodes that it holds. Where no run has begun, it is [Create].
func Resume(dir string, m *Manifest, visit func(*Episode) error) (*Writer, error) {
	return newWriter(dir, m, func() (int64, error) {
		r, err := Open(dir)
		if errors.Is(err, ErrNoRun) {
			return 0, begin(dir, m)
		}
		if err != nil {
			return 0, err
		}
		if err = m.differs(&r.Manifest); err == nil && r.Shard.String() != m.Shard.String() {
			err = fmt.Errorf("the shard is %v, not %v", r.Shard, m.Shard)
		}
		if err != nil {
			return 0, fmt.Errorf("%s: %w: in that run %w", dir, ErrOtherSettings, err)
		}
		var stopped error
		size, err := r.scan(func(e *Episode, _ int64) bool {
			stopped = visit(e)
			return stopped == nil
		})
		if errors.Is(err, ErrUnfinished) {
			err = nil
		}
		return size, cmp.Or(stopped, err)
	})
}

// newWriter locks dir and writes after the bytes that prepare says to keep.
func newWriter(dir string, m *Manifest, prepare func() (keep int64, err error)) (_ *Writer, err error) {
	w := &Writer{}
	if w.codec, err = newCodec(m); err != nil {
		return nil, err
	}
	if w.unlock, err = lock(dir); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			w.unlock()
		}
	}()
	keep, err := prepare()
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, episodesFile)
	if err := os.Truncate(path, keep); err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, userfile.PathError(path, err)
	}
	if w.file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666); err != nil {
		return nil, userfile.PathError(path, err)
	}
	w.buf = bufio.NewWriterSize(w.file, 64<<10)
	return w, nil
}

// lock leaves no lock file in a folder that holds other things than a run.
func lock(dir string) (unlock func(), err error) {
	_, err = Open(dir)
	if errors.Is(err, ErrNoRun) {
		err = vacant(dir)
	}
	if err != nil {
		return nil, err
	}
	return dirlock.Lock(dir)
}

// vacant reports an error if dir holds anything but hidden files, such as the
// lock, or a temporary file that a kill left.
func vacant(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return userfile.PathError(dir, err)
	}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			return fmt.Errorf("%s: the folder is not empty; choose another", dir)
		}
	}
	return nil
}

func begin(dir string, m *Manifest) error {
	if _, err := Open(dir); err == nil {
		return fmt.Errorf("%s: already holds a run; choose another folder, or continue it with --resume", dir)
	}
	if err := vacant(dir); err != nil {
		return err
	}
	return writeManifest(dir, m)
}

func writeManifest(dir string, m *Manifest) error {
	text, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.WriteFile(filepath.Join(dir, manifestFile), append(text, '\n'))
}

// Write appends e, which must be settled, and the next of the manifest's slots.
func (w *Writer) Write(e *Episode) error {
	line, err := w.codec.encode(e)
	if err != nil {
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.flush == nil {
		w.flush = time.AfterFunc(flushEvery, func() { _ = w.save() })
	}
	_, err = w.buf.Write(line)
	return w.failure(err)
}

// save writes out the rows so far.
func (w *Writer) save() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.flush != nil {
		w.flush.Stop()
		w.flush = nil
	}
	return w.buf.Flush()
}

// Close saves what was written, and frees the folder.
func (w *Writer) Close() error {
	defer w.unlock()
	return w.failure(cmp.Or(w.save(), w.file.Sync(), w.file.Close()))
}

func (w *Writer) failure(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("writing %w", userfile.PathError(w.file.Name(), err))
}
