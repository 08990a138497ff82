// Package atomicfile replaces a file in one step: after a crash or a full disk
// it holds either all of its old content or all of the new.
package atomicfile

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/rogpeppe/go-internal/robustio"

	"github.com/patience/patience/internal/files/userfile"
)

// WriteFile replaces the file at path with data.
func WriteFile(path string, data []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Write replaces the file at path with what fill writes. If fill fails, the file is left as it
// was and fill's error is returned. A symbolic link is followed. What cannot be replaced is
// appended to: a device, a pipe, or a file that the process was given open, as /dev/stdout.
func Write(path string, fill func(io.Writer) error) error {
	target, inherited := Resolve(path)
	info, err := os.Stat(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return failure(path, err)
	}
	if stream := standardStream(info); stream != nil {
		return buffered(stream, path, fill)
	}
	if inherited || info != nil && !info.Mode().IsRegular() {
		return appendTo(path, fill)
	}

	tmp, err := newTemporary(target)
	if err != nil {
		return failure(path, err)
	}
	defer discard(tmp)
	if info != nil {
		if err := tmp.Chmod(info.Mode().Perm()); err != nil {
			return failure(path, err)
		}
	}
	if err := buffered(tmp, path, fill); err != nil {
		return err
	}
	if err := errors.Join(tmp.Sync(), tmp.Close()); err != nil {
		return failure(path, err)
	}
	// On Windows a rename fails while a reader has the file open. This tries for two seconds.
	return failure(path, robustio.Rename(tmp.Name(), target))
}

// descriptors matches the folders in which a process finds its open files by number.
var descriptors = regexp.MustCompile(`^(/dev|/proc/.+)/fd$`)

// Resolve follows symbolic links to the file that [Write] would write, which need not exist.
// It also reports whether the way there leads through one of the process's open files.
func Resolve(path string) (target string, inherited bool) {
	const mostLinks = 255
	for range mostLinks {
		// Cleaning the path first would take "link/.." for ".".
		dir, name := filepath.Split(path)
		dir, err := filepath.EvalSymlinks(dir + ".")
		if err != nil {
			break
		}
		path, inherited = filepath.Join(dir, name), inherited || descriptors.MatchString(dir)
		next, err := os.Readlink(path)
		if err != nil {
			break
		}
		if path = next; !filepath.IsAbs(next) {
			path = dir + string(filepath.Separator) + next
		}
	}
	return path, inherited
}

// standardStream returns standard output or error, if it is the file. Writing through it keeps
// the text in order with what else the process prints.
func standardStream(file fs.FileInfo) *os.File {
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if info, err := stream.Stat(); err == nil && os.SameFile(info, file) {
			return stream
		}
	}
	return nil
}

func appendTo(path string, fill func(io.Writer) error) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return failure(path, err)
	}
	return cmp.Or(buffered(f, path, fill), failure(path, f.Close()))
}

func buffered(f *os.File, path string, fill func(io.Writer) error) error {
	w := bufio.NewWriter(f)
	err := fill(w)
	// The writer remembers a failed write, which is then the cause of fill's error.
	if flushErr := w.Flush(); flushErr != nil {
		return failure(path, flushErr)
	}
	return err
}

// failure names the user's path in place of the temporary file's.
func failure(path string, err error) error { return userfile.PathError("writing "+path, err) }

// Update replaces a file, unless it has that text already.
func Update(path string, text []byte) error {
	if old, _ := os.ReadFile(path); bytes.Equal(old, text) {
		return nil
	}
	return WriteFile(path, text)
}
