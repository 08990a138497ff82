package train

import "testing"

func TestOnlyStepZeroHasNoTraining(t *testing.T) {
	trained := row{Steps: 10, Training: span{Rounds: 1}}
	for name, c := range map[string]struct {
		rows []row
		ok   bool
	}{
		"step 0 first": {[]row{{}, trained}, true},
		"step 0 later": {[]row{trained, {}}, false},
		"a later step": {[]row{{Steps: 10}}, false},
	} {
		h := history{Rows: c.rows}
		if err := h.check(); (err == nil) != c.ok {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
