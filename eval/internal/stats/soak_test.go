//go:build soak

package stats

import "testing"

// These give the coverage in results/checks.md:
//
//	go test -tags soak -run Soak -timeout 0 -v ./eval/internal/stats

func TestSoakPolicies(t *testing.T) { surveyPolicies(200, 500, 1000, 2000).check(t) }

func TestSoakOneTask(t *testing.T) { soakMethods(t, 1, 200, 500, 1000, 2000) }

func TestSoakThreeTasks(t *testing.T) { soakMethods(t, 3, 200) }

func soakMethods(t *testing.T, tasks int, sizes ...int) {
	t.Helper()
	s := survey{}
	for _, w := range worlds {
		for _, rate := range rates {
			for _, deals := range sizes {
				for _, seeds := range []int{1, 2, 3, 5, 10} {
					s.addMethods(w, rate, tasks, deals, seeds)
				}
			}
		}
	}
	s.check(t)
}
