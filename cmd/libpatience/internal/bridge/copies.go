package bridge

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
