package userfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"
)

// inputs are what the process has opened since [Remember].
var inputs struct {
	sync.Mutex
	remember bool
	files    []fs.FileInfo
	paths    []string // of the files
	pipes    []*pipe
}

// Remember is for a process that does one command. From then on [WasRead] knows its inputs,
// and a pipe gives the same bytes each time that it is opened, as for each of several games.
func Remember() {
	inputs.Lock()
	defer inputs.Unlock()
	inputs.remember = true
}

// WasRead reports whether the process has opened a file since [Remember], by any path.
func WasRead(file fs.FileInfo) bool {
	inputs.Lock()
	defer inputs.Unlock()
	return slices.ContainsFunc(inputs.files, func(read fs.FileInfo) bool { return os.SameFile(read, file) })
}

// Paths returns, in order, the paths by which the process has opened plain files since [Remember].
func Paths() []string {
	inputs.Lock()
	defer inputs.Unlock()
	return slices.Compact(slices.Sorted(slices.Values(inputs.paths)))
}

// Open opens an input. Its errors begin with the path.
func Open(path string) (io.ReadCloser, error) {
	info, err := os.Stat(path)
	if err != nil || info.Mode()&fs.ModeNamedPipe == 0 {
		return Stream(path)
	}
	inputs.Lock()
	remember, i := inputs.remember, slices.IndexFunc(inputs.pipes, func(p *pipe) bool { return os.SameFile(p.info, info) })
	if i >= 0 {
		defer inputs.Unlock()
		return &pipeReader{pipe: inputs.pipes[i]}, nil
	}
	inputs.Unlock()
	f, err := Stream(path)
	if err != nil || !remember {
		return f, err
	}
	p := &pipe{info: info, rest: f}
	inputs.Lock()
	defer inputs.Unlock()
	inputs.pipes = append(inputs.pipes, p)
	return &pipeReader{pipe: p}, nil
}

// Stream is [Open] for an input that is read only once, so nothing of a pipe is kept.
func Stream(path string) (io.ReadCloser, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, PathError(path, err)
	}
	inputs.Lock()
	defer inputs.Unlock()
	if info, err := f.Stat(); err == nil && inputs.remember && info.Mode().IsRegular() {
		inputs.files, inputs.paths = append(inputs.files, info), append(inputs.paths, path)
	}
	return f, nil
}

// A pipe keeps what has been read of it.
type pipe struct {
	info fs.FileInfo
	mu   sync.Mutex
	kept []byte
	rest io.Reader
}

type pipeReader struct {
	*pipe
	offset int
}

func (r *pipeReader) Read(dst []byte) (n int, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if n = copy(dst, r.kept[r.offset:]); n == 0 {
		n, err = r.rest.Read(dst)
		r.kept = append(r.kept, dst[:n]...)
	}
	r.offset += n
	return n, err
}

func (r *pipeReader) Close() error { return nil }

// PathError words err, unless it is nil, as "path: cause", without the name of the system call.
func PathError(path string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	} else if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkErr.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}

// An UnusableError is of an input that is damaged, missing or ambiguous, not one that is for another
// game. A caller that tries every game must not pass over it.
type UnusableError struct{ Err error }

func (e UnusableError) Error() string { return e.Err.Error() }
func (e UnusableError) Unwrap() error { return e.Err }
