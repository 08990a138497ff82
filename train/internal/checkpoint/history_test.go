package checkpoint

import "testing"

func TestOnlyStepZeroHasNoTraining(t *testing.T) {
	trained := Row{Steps: 10, Training: Span{Rounds: 1}}
	for name, c := range map[string]struct {
		rows []Row
		ok   bool
	}{
		"step 0 first": {[]Row{{}, trained}, true},
		"step 0 later": {[]Row{trained, {}}, false},
		"a later step": {[]Row{{Steps: 10}}, false},
	} {
		h := History{Rows: c.rows}
		if err := h.check(); (err == nil) != c.ok {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
