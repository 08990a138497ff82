package checkpoint

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/patience/patience/internal/files/userfile"
)

// A Checkpoint file is the magic text, the version in four bytes, three parts that
// each follow their length in eight, and the SHA-256 of all that. Numbers are
// little-endian.
const (
	checkpointMagic   = "patience checkpoint\n"
	checkpointVersion = 1
	maxCheckpoint     = 1 << 30
)

// A Checkpoint is all that the rest of a run depends on. It holds no reading of
// a clock, so that equal runs have equal checkpoints.
type Checkpoint struct {
	History
	Best    []byte // the file of the best model so far
	Learner []byte
}

// Encode writes the file.
func (c *Checkpoint) Encode(w io.Writer) error {
	history, err := json.Marshal(c.History)
	if err != nil {
		return err
	}
	if len(history)+len(c.Best)+len(c.Learner) > maxCheckpoint-1<<10 {
		return errCheckpointTooLarge
	}
	pieces := [][]byte{binary.LittleEndian.AppendUint32([]byte(checkpointMagic), checkpointVersion)}
	for _, part := range [][]byte{history, c.Best, c.Learner} {
		pieces = append(pieces, binary.LittleEndian.AppendUint64(nil, uint64(len(part))), part)
	}
	sum := sha256.New()
	for _, piece := range pieces {
		if _, err := io.MultiWriter(w, sum).Write(piece); err != nil {
			return err
		}
	}
	_, err = w.Write(sum.Sum(nil))
	return err
}

var errCheckpointTooLarge = fmt.Errorf("the checkpoint is larger than the limit of %d MB", maxCheckpoint>>20)

// Read reads the checkpoint at path. Its errors begin with the path.
func Read(path string) (*Checkpoint, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > maxCheckpoint {
		return nil, userfile.PathError(path, errCheckpointTooLarge)
	}
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, userfile.PathError(path, err)
	}
	c, err := decodeCheckpoint(file)
	return c, userfile.PathError(path, err)
}

func decodeCheckpoint(file []byte) (*Checkpoint, error) {
	rest, ok := bytes.CutPrefix(file, []byte(checkpointMagic))
	if !ok || len(rest) < 4+sha256.Size {
		return nil, errors.New("not a checkpoint, or one that was cut short")
	}
	if version := binary.LittleEndian.Uint32(rest); version != checkpointVersion {
		return nil, fmt.Errorf("the checkpoint has format version %d, and this build reads version %d", version, checkpointVersion)
	}
	end := len(file) - sha256.Size
	if sha256.Sum256(file[:end]) != [sha256.Size]byte(file[end:]) {
		return nil, errors.New("the checksum does not match: the checkpoint was altered or cut short")
	}

	rest = rest[4 : len(rest)-sha256.Size]
	var parts [3][]byte
	for i := range parts {
		if len(rest) < 8 || binary.LittleEndian.Uint64(rest) > uint64(len(rest)-8) {
			return nil, fmt.Errorf("part %d of the checkpoint runs past its end", i+1)
		}
		end := 8 + binary.LittleEndian.Uint64(rest)
		parts[i], rest = rest[8:end], rest[end:]
	}
	c := &Checkpoint{Best: parts[1], Learner: parts[2]}
	if err := cmp.Or(json.Unmarshal(parts[0], &c.History), c.check()); err != nil {
		return nil, fmt.Errorf("the checkpoint's history is damaged: %w", err)
	}
	return c, nil
}
