package learn_test

import (
	"cmp"
	"fmt"

	"github.com/patience/patience/train/learn"
)

type settings struct {
	Rate   float64 `toml:"rate"`
	Policy string  `toml:"policy"`
}

func (s settings) Check() error {
	return cmp.Or(learn.Within("rate", s.Rate, 0, 1), learn.OneOf("policy", s.Policy, "greedy", "softmax"))
}

// A check names the key at fault, so that the user can be told the config's line.
func ExampleConfig() {
	var c learn.Config = settings{Rate: 0.1, Policy: "sofmax"}
	fmt.Println(c.Check())
	// Output:
	// policy: unknown policy "sofmax"; did you mean "softmax"?
}
