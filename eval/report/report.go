// Package report writes evaluation and training runs as one HTML page that needs
// no other file and no network: tables, plots, and games to watch.
package report

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"fmt"
	"html/template"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/patience/patience/internal/files/atomicfile"
	"github.com/patience/patience/internal/files/output"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/limit"
	"github.com/patience/patience/internal/progress"
)

// MaxSamples is the largest value of [Options.Samples].
const MaxSamples = 20

// DefaultNodes is the default of [Options.Nodes].
const DefaultNodes = 50_000

// Options are the settings of a report. The zero value has the defaults.
type Options struct {
	// Title heads the page.
	Title string
	// Lead is a paragraph to stand under the title.
	Lead string
	// Samples is the number of games to show of each kind: each agent's wins, its losses, the
	// games that it threw, and its disagreements with the next agent in rank. The default is 1.
	Samples int
	// Nodes is the most that the solver examines of one position, as it looks for the move that
	// lost each game that is shown. The default is [DefaultNodes].
	Nodes int
	// Apart lists more folders of runs. The learning curves of each have sections of their own.
	Apart []string
	// Workers is the number of such games that are worked on at once; by default one a core.
	Workers int
}

// Write reports on the runs in dirs, or in the folders below them. It writes the
// page to path, and each plot as SVG and PNG in the folder that [PlotsDir] names.
// The same runs give the same bytes.
func Write(ctx context.Context, path string, dirs []string, opts Options) error {
	if opts.Samples < 0 || opts.Samples > MaxSamples {
		return fmt.Errorf("samples must be from 1 to %d, not %d", MaxSamples, opts.Samples)
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s: is a folder or a device, and the report needs a file's name", path)
	}
	if err := output.Check(path); err != nil {
		return err
	}
	p, err := gather(ctx, dirs, opts)
	if err != nil {
		return err
	}
	html, err := p.render()
	if err != nil {
		return err
	}
	plots := PlotsDir(path)
	if err := os.MkdirAll(plots, 0o777); err != nil {
		return userfile.PathError(plots, err)
	}
	for _, f := range p.figures() {
		if err := cmp.Or(ctx.Err(), f.save(plots)); err != nil {
			return err
		}
	}
	return atomicfile.WriteFile(path, html)
}

// PlotsDir returns the folder for the plots of the report at path: "report-plots"
// for "report.html".
func PlotsDir(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) + "-plots" }

// A page is what the template shows.
type page struct {
	Options
	Overview  *overview // nil if there is no evaluation
	Sections  []*section
	Trainings []*training
	Runs      []evaluation
	// colours gives an agent's name one colour throughout the page.
	colours palette
	slugs   map[string]bool
}

func gather(ctx context.Context, dirs []string, o Options) (*page, error) {
	found, err := findRuns(dirs, o.Apart)
	if err != nil {
		return nil, err
	}
	o.Title, o.Samples, o.Nodes = cmp.Or(o.Title, "Patience report"), max(o.Samples, 1), cmp.Or(max(o.Nodes, 0), DefaultNodes)
	p := &page{Options: o, colours: palette{}, slugs: map[string]bool{"overview": true}}
	for _, dir := range found.evaluations {
		if err := p.addEvaluation(ctx, dir, o.Samples); err != nil {
			return nil, err
		}
	}
	for _, s := range p.Sections {
		s.enter(p.colours)
	}
	for _, dir := range found.trainings {
		if err := p.addTraining(dir, found.apart[dir]); err != nil {
			return nil, err
		}
	}
	for _, t := range p.Trainings {
		t.nameMethods(p.colours)
		t.Figures = t.plot()
	}
	next, end := progress.Counter(ctx, "sections' games analyzed", len(p.Sections))
	defer end()
	// A section's games are analyzed a few at a time, so sections share the cores better than games do.
	var sections errgroup.Group
	var counting sync.Mutex
	workers := cmp.Or(max(o.Workers, 0), limit.DefaultWorkers())
	o.Workers = max(1, workers/max(len(p.Sections), 1))
	sections.SetLimit(workers / o.Workers)
	for _, s := range p.Sections {
		sections.Go(func() (err error) {
			s.Replays, err = s.replays(ctx, o)
			counting.Lock()
			defer counting.Unlock()
			next()
			return err
		})
	}
	if err := sections.Wait(); err != nil {
		return nil, err
	}
	for _, s := range p.Sections {
		s.Figures = s.plot()
	}
	if p.Sections != nil {
		p.Overview = newOverview(p.Sections)
	}
	return p, ctx.Err()
}

func (p *page) figures() []*figure {
	var all []*figure
	for _, s := range p.Sections {
		all = append(all, s.Figures...)
	}
	for _, t := range p.Trainings {
		all = append(all, t.Figures...)
	}
	return all
}

// slug returns a new name for an anchor and for files, made of the words.
func (p *page) slug(words ...string) string {
	const most = 80
	parts := strings.FieldsFunc(strings.ToLower(strings.Join(words, " ")), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	})
	base := fmt.Sprintf("%.*s", most, cmp.Or(strings.Join(parts, "-"), "game"))
	slug := base
	for n := 2; p.slugs[slug]; n++ {
		slug = fmt.Sprintf("%s-%d", base, n)
	}
	p.slugs[slug] = true
	return slug
}

//go:embed page.html style.css *.js
var assets embed.FS

func (p *page) render() ([]byte, error) {
	t, err := template.New("page.html").Funcs(template.FuncMap{
		"pieces": pieces,
		"png":    func() any { return map[string]any{"dpi": pngDPI, "chunk": dpiChunk(), "at": pngHeaderSize} },
		"style": func() (template.CSS, error) {
			text, err := assets.ReadFile("style.css")
			return template.CSS(text), err
		},
		"script": func(name string) (template.JS, error) {
			text, err := assets.ReadFile(name)
			return template.JS(text), err
		},
	}).ParseFS(assets, "page.html")
	if err != nil {
		return nil, err
	}
	var html bytes.Buffer
	err = t.Execute(&html, p)
	return html.Bytes(), err
}
