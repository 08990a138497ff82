package bridge

import "errors"

func (e *environments) save(call, *none) (any, error) {
	state, err := e.vector.MarshalBinary()
	return string(state), err
}

type restoreRequest struct {
	State string `json:"state"`
}

func (e *environments) restore(_ call, r *restoreRequest) (any, error) {
	for i := range e.episodes {
		e.episodes[i]++
	}
	return nil, e.vector.UnmarshalBinary([]byte(r.State))
}

func (e *environments) clone() *environments {
	twin := environmentsOf(e.vector.Clone(), e.shape, e.autoreset)
	copy(twin.episodes, e.episodes)
	for i := range twin.indexes {
		twin.indexes[i] = e.dealIndex(i)
	}
	twin.finder = e.finder
	return twin
}

func (e *environments) exactCopy(c call, _ *none) (any, error) {
	return c.library.open(e.clone(), opened{}), nil
}

// fairCopy opens a clone that knows no more than the player does.
func (e *environments) fairCopy(c call, _ *none) (any, error) {
	twin := e.clone()
	for i := range twin.vector.Len() {
		if err := twin.vector.Env(i).ForgetUnseen(); err != nil {
			return nil, err
		}
	}
	return c.library.open(twin, opened{}), nil
}

type resampleRequest struct {
	Seed *uint64 `json:"seed"`
}

// resample opens a single environment as [env.Env.Resample] does.
func (e *environments) resample(c call, r *resampleRequest) (any, error) {
	if e.vector.Len() != 1 || r.Seed == nil {
		return nil, errors.New("a resample is of one environment, and needs a seed")
	}
	twin := e.clone()
	if err := twin.vector.ResampleSlot(0, *r.Seed); err != nil {
		return nil, err
	}
	return c.library.open(twin, opened{}), nil
}
