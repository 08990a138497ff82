package runs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/patience/patience/internal/files/atomicfile"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/progress"
)

// Merge writes to the new folder out the run of which dirs, in any order, are all
// the shards. It is the run that one process would have made, timings aside.
func Merge(ctx context.Context, dirs []string, out string) error {
	first, dirs, err := orderShards(dirs)
	if err != nil {
		return err
	}
	whole := first.Manifest
	whole.Shard = Shard{}
	unlock, err := lock(out)
	if err != nil {
		return err
	}
	defer unlock()
	if err := vacant(out); err != nil {
		return err
	}
	// The manifest comes last, so that a failure leaves out as good as empty.
	if err := atomicfile.Write(filepath.Join(out, episodesFile), func(w io.Writer) error {
		return interleave(ctx, w, first, dirs)
	}); err != nil {
		return err
	}
	return writeManifest(out, &whole)
}

// orderShards returns one of the shards, and the folders of all in order, if they are all of one run's.
func orderShards(dirs []string) (first *Run, ordered []string, err error) {
	if len(dirs) == 0 {
		return nil, nil, errors.New("no shards to merge")
	}
	for _, dir := range dirs {
		r, err := Open(dir)
		if err != nil {
			return nil, nil, err
		}
		if first == nil {
			first, ordered = r, make([]string, max(r.Shard.Count, 1))
		}
		if err = first.differs(&r.Manifest); err == nil && r.Shard.Count != first.Shard.Count {
			err = fmt.Errorf("the number of shards is %d, not %d", max(r.Shard.Count, 1), len(ordered))
		}
		if err != nil {
			return nil, nil, fmt.Errorf("%s is not of the same run as %s: %w", dir, first.Dir, err)
		}
		i := max(r.Shard.Index, 1) - 1
		if ordered[i] != "" {
			return nil, nil, fmt.Errorf("%s and %s are both shard %v", ordered[i], dir, r.Shard)
		}
		ordered[i] = dir
	}
	if i := slices.Index(ordered, ""); i >= 0 {
		return nil, nil, fmt.Errorf("shard %v is missing", Shard{i + 1, len(ordered)})
	}
	return first, ordered, nil
}

// interleave writes the rows of the shards of a run, of which like is one, in the whole run's
// order. It has one file open at a time, however many shards there are.
func interleave(ctx context.Context, w io.Writer, like *Run, dirs []string) error {
	next, end := progress.Counter(ctx, "shards checked", len(dirs))
	defer end()
	blocks := like.blocks()
	offsets := make([][]int64, len(dirs))
	for i, dir := range dirs {
		shard := *like
		shard.Dir, shard.Shard = dir, Shard{i + 1, len(dirs)}
		var err error
		if offsets[i], err = shard.blockOffsets(ctx, blocks); err != nil {
			return err
		}
		next()
	}
	for b := range blocks {
		for i, dir := range dirs {
			if err := cmp.Or(ctx.Err(), copyRows(w, filepath.Join(dir, episodesFile), offsets[i][b], offsets[i][b+1])); err != nil {
				return err
			}
		}
	}
	return nil
}

// blockOffsets checks every episode, and returns where the rows of each block begin, and where the last end.
func (r *Run) blockOffsets(ctx context.Context, blocks []block) ([]int64, error) {
	offsets, b, rows := make([]int64, len(blocks)+1), 0, 0
	_, err := r.scan(func(_ *Episode, end int64) bool {
		for rows == blocks[b].len(r.Shard) {
			b, rows = b+1, 0
		}
		offsets[b+1], rows = end, rows+1
		return ctx.Err() == nil
	})
	for b := range blocks { // some have no rows in this shard
		offsets[b+1] = max(offsets[b+1], offsets[b])
	}
	return offsets, cmp.Or(err, ctx.Err())
}

func copyRows(w io.Writer, path string, from, to int64) error {
	if from == to {
		return nil
	}
	f, err := os.Open(path)
	if err == nil {
		defer f.Close()
		_, err = io.CopyN(w, io.NewSectionReader(f, from, to-from), to-from)
	}
	if err != nil {
		return userfile.PathError(path, err)
	}
	return nil
}
