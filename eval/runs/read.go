package runs

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/files/output"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/progress"
)

const (
	manifestFile = output.EvalManifest
	episodesFile = output.EvalEpisodes

	maxManifestBytes = 16 << 20
	maxRowBytes      = 16 << 20
)

var (
	// ErrNoRun is wrapped by the error for a path that is no run's folder.
	ErrNoRun = errors.New("not the folder of an evaluation run")
	// ErrUnfinished is wrapped by the error for a run that lacks its last episodes.
	ErrUnfinished = errors.New("the run is unfinished")
	// ErrOtherSettings is wrapped by the error of [Resume] for a run that has another manifest.
	ErrOtherSettings = errors.New("cannot resume with other settings")

	errRowTooLong = fmt.Errorf("longer than the limit of %d bytes a row", maxRowBytes)
)

// A Run is an evaluation's folder, open for reading.
type Run struct {
	Manifest
	Dir   string
	games []*engine.Game
}

// Open reads the manifest of the run in dir.
func Open(dir string) (*Run, error) {
	path := filepath.Join(dir, manifestFile)
	switch info, err := os.Stat(dir); {
	case err != nil:
		return nil, fmt.Errorf("%w, so %w", userfile.PathError(dir, err), ErrNoRun)
	case !info.IsDir():
		return nil, fmt.Errorf("%s: %w", dir, ErrNoRun)
	}
	text, err := userfile.Read(path, maxManifestBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w: it has no %s", dir, ErrNoRun, manifestFile)
	}
	if err != nil {
		return nil, err
	}
	r := &Run{Dir: dir}
	err = json.Unmarshal(text, &r.Manifest)
	switch {
	// A later version may have changed any other field.
	case r.Version != Version && (err == nil || r.Version != 0):
		err = fmt.Errorf("this release reads version %d, not %d", Version, r.Version)
	case err != nil:
		err = fmt.Errorf("damaged: %w", err)
	default:
		r.migrate()
		r.games, err = r.Manifest.games()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}

// Game returns the game of a suite.
func (r *Run) Game(suite int) *engine.Game { return r.games[suite] }

// Episodes yields the episodes in the order of [Manifest.Slots], each checked by
// replay, and ends after the first error. The caller may keep them.
func (r *Run) Episodes() iter.Seq2[*Episode, error] {
	return func(yield func(*Episode, error) bool) {
		if _, err := r.scan(func(e *Episode, _ int64) bool { return yield(e, nil) }); err != nil {
			yield(nil, err)
		}
	}
}

// Each calls visit on the run's episodes in order, until the first error or the end of ctx. Its
// progress counts them as the given things.
func (r *Run) Each(ctx context.Context, things string, visit func(*Episode) error) error {
	next, end := progress.Counter(ctx, things, r.Len())
	defer end()
	for e, err := range r.Episodes() {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if err := visit(e); err != nil {
			return err
		}
		next()
	}
	return nil
}

// scan visits each episode with the offset at which its row ends, and returns the last such.
func (r *Run) scan(visit func(e *Episode, end int64) bool) (size int64, err error) {
	path := filepath.Join(r.Dir, episodesFile)
	var text io.Reader = &bytes.Reader{}
	// A run that was killed as it began has only its manifest.
	if f, err := os.Open(path); err == nil {
		defer f.Close()
		text = f
	} else if !errors.Is(err, fs.ErrNotExist) {
		return 0, userfile.PathError(path, err)
	}
	c, err := newCodec(&r.Manifest)
	if err != nil {
		return 0, err
	}
	lines := bufio.NewScanner(text)
	lines.Buffer(make([]byte, 32<<10), maxRowBytes)
	lines.Split(wholeLines)
	n := 0
	var last *Episode
	for slot := range r.Slots() {
		if !lines.Scan() {
			break
		}
		n++
		e, err := c.decode(lines.Bytes(), slot)
		if err == nil && last != nil && last.Suite == e.Suite && last.Deal == e.Deal && last.Start != e.Start {
			err = errors.New("not the deal that the agent before it played")
		}
		if err != nil {
			return size, fmt.Errorf("%s:%d: %w", path, n, err)
		}
		size += int64(len(lines.Bytes())) + 1
		if last = new(*e); !visit(e, size) {
			return size, nil
		}
	}
	switch {
	case errors.Is(lines.Err(), bufio.ErrTooLong):
		return size, fmt.Errorf("%s:%d: %w", path, n+1, errRowTooLong)
	case lines.Err() != nil:
		return size, userfile.PathError(path, lines.Err())
	case n < r.Len():
		return size, fmt.Errorf("%s: %w, with %d of %d episodes; eval --resume continues it", r.Dir, ErrUnfinished, n, r.Len())
	}
	for line := n + 1; lines.Scan(); line++ {
		if len(bytes.TrimSpace(lines.Bytes())) > 0 {
			return size, fmt.Errorf("%s:%d: more rows than the manifest's %d episodes", path, line, n)
		}
	}
	return size, nil
}

// wholeLines splits at newlines, and drops a last line that a kill cut short.
func wholeLines(data []byte, _ bool) (advance int, line []byte, err error) {
	if i := bytes.IndexByte(data, '\n'); i >= 0 {
		return i + 1, data[:i], nil
	}
	return 0, nil, nil
}
