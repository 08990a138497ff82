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

	"github.com/patience/patience/internal/files/atomicfile"
	"github.com/patience/patience/internal/files/output"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/table"
)

// MaxSamples is the largest value of [Options.Samples].
const MaxSamples = 20

// Options are the settings of a report. The zero value has the defaults.
type Options struct {
	// Title heads the page.
	Title string
	// Samples is the number of games to show of each kind: each agent's wins, its
	// losses, and its disagreements with the next agent in rank. The default is 1.
	Samples int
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
	p, err := gather(ctx, dirs, max(opts.Samples, 1))
	if err != nil {
		return err
	}
	p.Title = cmp.Or(opts.Title, "Patience report")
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
	Title     string
	Sections  []*section
	Trainings []*training
	Runs      []evaluation
	// colours gives an agent's name one colour throughout the page.
	colours palette
	slugs   map[string]bool
}

func gather(ctx context.Context, dirs []string, samples int) (*page, error) {
	found, err := findRuns(dirs)
	if err != nil {
		return nil, err
	}
	p := &page{colours: palette{}, slugs: map[string]bool{}}
	for _, dir := range found.evaluations {
		if err := p.addEvaluation(ctx, dir, samples); err != nil {
			return nil, err
		}
	}
	for _, dir := range found.trainings {
		if err := p.addTraining(dir); err != nil {
			return nil, err
		}
	}
	for _, s := range p.Sections {
		s.Replays, s.Figures = s.replays(ctx, samples), s.plot()
	}
	for _, t := range p.Trainings {
		t.nameMethods(p.colours)
		t.Figures = t.plot()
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

//go:embed page.html style.css viewer.js
var assets embed.FS

func (p *page) render() ([]byte, error) {
	t, err := template.New("page.html").Funcs(template.FuncMap{
		"percent":  func(rate float64) string { return table.Percent(rate).Text },
		"interval": func(low, high float64) string { return table.Interval(low, high).Text },
		"short":    short,
		"style": func() (template.CSS, error) {
			text, err := assets.ReadFile("style.css")
			return template.CSS(text), err
		},
		"script": func() (template.JS, error) {
			text, err := assets.ReadFile("viewer.js")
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
