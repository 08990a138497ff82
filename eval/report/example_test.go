package report_test

import (
	"context"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"

	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/eval"
	"github.com/patience/patience/eval/report"
)

// A page, and its plots, from a stored run.
func ExampleWrite() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Panic(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	suites, _, err := eval.LoadConfig("", eval.Overrides{
		Games: []string{"thieves-of-egypt"}, Agents: []string{"greedy"}, Split: deals.Validation, Episodes: new(5),
	})
	if err != nil {
		log.Panic(err)
	}
	ctx := context.Background()
	if _, err := eval.Run(ctx, suites, eval.Options{Out: dir}); err != nil {
		log.Panic(err)
	}
	page := filepath.Join(dir, "report.html")
	if err := report.Write(ctx, page, []string{dir}, report.Options{Title: "Greedy"}); err != nil {
		log.Panic(err)
	}
	plots, err := fs.Glob(os.DirFS(report.PlotsDir(page)), "*win-rate.svg")
	fmt.Println(plots, err)
	// Output:
	// [thieves-of-egypt-shuffled-win-rate.svg] <nil>
}
