package agents

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
	"github.com/patience/patience/internal/suggest"
	"github.com/patience/patience/internal/trainrun"
	"github.com/patience/patience/model"
)

// Options are those that follow the colon of a spec, as an [Opener] reads them. Keys are in
// lower case. A getter that meets a bad value returns the default, and [Open] then fails with
// the cause, as it does for an option that no getter asked for. The values that were read
// become [Factory.Options], by which a stored run knows its agents.
type Options struct {
	given map[string]string
	known []string
	used  map[string]string // with defaults
	err   error             // the first bad value

	modelFile []byte          // given to [OpenWith]
	guide     value.Evaluator // given to [OpenGuided]
	model     *model.Model
	modelPath string
}

func newOptions() *Options { return &Options{given: map[string]string{}, used: map[string]string{}} }

// Text returns an option's value, or "" if it was not given.
func (o *Options) Text(key string) string {
	if !slices.Contains(o.known, key) {
		o.known = append(o.known, key)
	}
	value, ok := o.given[key]
	if ok {
		o.used[key] = value
	}
	return value
}

// Int returns an option that is a whole number from least to most.
func (o *Options) Int(key string, standard, least, most int) int {
	return number(o, key, "a whole number", standard, least, most, strconv.Atoi)
}

// Float returns an option that is a number from least to most.
func (o *Options) Float(key string, standard, least, most float64) float64 {
	return number(o, key, "a number", standard, least, most, func(text string) (float64, error) { return strconv.ParseFloat(text, 64) })
}

func number[T int | uint64 | float64](o *Options, key, kind string, value, least, most T, parse func(string) (T, error)) T {
	if text := o.Text(key); text != "" {
		if n, err := parse(text); err == nil && n >= least && n <= most {
			value = n
		} else {
			o.fail("%s must be %s from %v to %v, not %q", key, kind, least, most, text)
		}
	}
	o.used[key] = fmt.Sprint(value)
	return value
}

// Bool returns an option that is true or false.
func (o *Options) Bool(key string, standard bool) bool {
	value := o.parseBool(key, standard)
	o.used[key] = strconv.FormatBool(value)
	return value
}

func (o *Options) parseBool(key string, standard bool) bool {
	text := o.Text(key)
	value, err := strconv.ParseBool(text)
	if err == nil {
		return value
	}
	if text != "" {
		o.fail("%s must be true or false, not %q", key, text)
	}
	return standard
}

// mask returns the option "mask".
func (o *Options) mask(standard env.Mask) env.Mask {
	text := o.Text("mask")
	if text == "" {
		return standard
	}
	mask, err := env.ParseMask(text)
	if err != nil {
		o.fail("%w", err)
		return standard
	}
	o.used["mask"] = string(mask)
	return mask
}

// Model returns the model that the option "model" names, by its file or its run's folder; or
// else the one given to [OpenWith]; or else that of the bytes in standard; or else nil. The
// model is checked to be for game's rules, unless the option "transfer" is true, and becomes
// [Factory.Model].
func (o *Options) Model(game *engine.Game, standard []byte) (m *model.Model, err error) {
	if o.modelFile != nil {
		standard = o.modelFile
	}
	if path := o.Text("model"); path != "" {
		m, o.modelPath, err = trainrun.ReadModel(path, game.Name())
	} else if standard != nil {
		m, err = model.Decode(standard)
	}
	if m == nil {
		return nil, err
	}
	o.model = m
	return m, o.checkGame(m, game)
}

// transfer returns the option that lets a model play under other rules. Stored runs know it only where it is given.
func (o *Options) transfer() bool { return o.parseBool("transfer", false) }

func (o *Options) checkGame(m *model.Model, game *engine.Game) error {
	if err := m.CheckGame(game); !o.transfer() && err != nil {
		return cmp.Or(o.err, fmt.Errorf("%w; to play it there all the same, add the option transfer=true", err))
	}
	return nil
}

func (o *Options) fail(format string, args ...any) {
	if o.err == nil {
		o.err = fmt.Errorf(format, args...)
	}
}

// finish reports an option that the agent does not know, or a bad value.
func (o *Options) finish() error {
	for _, key := range slices.Sorted(maps.Keys(o.given)) {
		if !slices.Contains(o.known, key) {
			return suggest.Unknown("option", key, o.known)
		}
	}
	return o.err
}
