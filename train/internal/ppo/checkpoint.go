package ppo

import (
	"encoding"
	"encoding/binary"
	"errors"
	"fmt"
)

const stateVersion = 1

var errDamaged = errors.New("PPO's state is damaged")

// A header begins the state. The arrays follow it, then each part after its length
// as a uint64; all is little-endian. No decision outlives its round.
type header struct {
	Version, Params   uint32
	AdamSteps, Cloned int64
}

type part interface {
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

func (l *learner) arrays() []any { return []any{l.net.Params, l.optimizer.mean, l.optimizer.square} }

func (l *learner) parts() []part {
	parts := []part{l.source, l.rollout.envs}
	if l.teacher != nil {
		parts = append(parts, l.teacher.env)
	}
	return parts
}

func (l *learner) MarshalBinary() (data []byte, err error) {
	h := header{stateVersion, uint32(len(l.net.Params)), l.optimizer.steps, l.cloned}
	for _, fixed := range append([]any{h}, l.arrays()...) {
		if data, err = binary.Append(data, binary.LittleEndian, fixed); err != nil {
			return nil, err
		}
	}
	for _, p := range l.parts() {
		saved, err := p.MarshalBinary()
		if err != nil {
			return nil, err
		}
		data = append(binary.LittleEndian.AppendUint64(data, uint64(len(saved))), saved...)
	}
	return data, nil
}

// UnmarshalBinary leaves the learner unfit for use if it fails.
func (l *learner) UnmarshalBinary(data []byte) error {
	read := func(dst any) bool {
		n, err := binary.Decode(data, binary.LittleEndian, dst)
		data = data[n:]
		return err == nil
	}
	var h header
	switch {
	case !read(&h) || h.AdamSteps < 0 || h.Cloned < 0:
		return errDamaged
	case h.Version != stateVersion:
		return fmt.Errorf("this release reads version %d of PPO's state, not %d", stateVersion, h.Version)
	case int(h.Params) != len(l.net.Params):
		return fmt.Errorf("the state is not of a %s network of width %d", l.Network, l.Hidden)
	}
	l.optimizer.steps, l.cloned = h.AdamSteps, h.Cloned
	for _, array := range l.arrays() {
		if !read(array) {
			return errDamaged
		}
	}
	for _, p := range l.parts() {
		var size uint64
		if !read(&size) || size > uint64(len(data)) {
			return errDamaged
		}
		if err := p.UnmarshalBinary(data[:size]); err != nil {
			return err
		}
		data = data[size:]
	}
	if len(data) > 0 {
		return errDamaged
	}
	for i := range l.rollout.actors {
		if err := l.rollout.actors[i].countIdle(); err != nil {
			return err
		}
	}
	return nil
}
