package userfile

import (
	"cmp"
	"encoding"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-viper/mapstructure/v2"

	"github.com/patience/patience/internal/suggest"
)

// Decode sets the fields of the struct that dst points to from the layer's keys, and leaves the
// others alone. A key of elsewhere, in lower case, goes to what that has for it. Any other key is an
// error, which says where it stands.
func (l Layer) Decode(dst any, elsewhere map[string]any) error {
	own := Table{}
	for _, key := range slices.Sorted(maps.Keys(l.values)) {
		if other := elsewhere[strings.ToLower(key)]; other == nil {
			own[key] = l.values[key]
		} else if err := l.decode(strings.ToLower(key), l.values[key], other, nil); err != nil {
			return err
		}
	}
	return l.decode("", own, dst, slices.Sorted(maps.Keys(elsewhere)))
}

// decode decodes the value of a key, or "" for the whole layer, which may have more keys than dst.
func (l Layer) decode(key string, value, dst any, more []string) error {
	decoder, err := mapstructure.NewDecoder(&mapstructure.DecoderConfig{
		Result: dst, TagName: "toml", Squash: true,
		DecodeHook: mapstructure.ComposeDecodeHookFunc(checkType, mapstructure.TextUnmarshallerHookFunc()),
	})
	if err != nil {
		return err
	}
	err = decoder.Decode(value)
	if bad, ok := errors.AsType[*mapstructure.DecodeError](err); ok {
		key = joinKeys(key, brackets.Replace(bad.Name()))
		return l.at(key, &KeyError{oneLine.Replace(index.ReplaceAllString(key, "")), bad.Unwrap()})
	} else if err != nil {
		return l.at(key, err)
	}
	if key, err := unknownKey(key, value, reflect.TypeOf(dst), more); err != nil {
		return l.at(key, err)
	}
	return nil
}

var (
	// brackets turns the decoder's names, such as "runs[0].deals", into keys; a message leaves out their indexes.
	brackets = strings.NewReplacer("[", ".", "]", "")
	index    = regexp.MustCompile(`\.\d+\b`)
)

func joinKeys(outer, inner string) string { return strings.Trim(outer+"."+inner, ".") }

// checkType refuses a value that the decoder would bend to fit, such as 1.5 for a whole number. It
// also has a list, or a value of any type, replace the old one and not merge with it.
func checkType(from, to reflect.Value) (any, error) {
	fits := from.Kind() == to.Kind()
	switch _, isText := to.Addr().Interface().(encoding.TextUnmarshaler); {
	case to.Kind() == reflect.Pointer, isText && from.Kind() == reflect.String:
		fits = true
	case to.Kind() == reflect.Interface:
		to.SetZero()
		fits = true
	case to.Kind() == reflect.Slice, to.Kind() == reflect.Array:
		to.SetZero()
		fits = from.Kind() == reflect.Slice
	case to.Kind() == reflect.Struct && from.Kind() == reflect.Map:
		return flatten(from.Interface().(Table), to.Type()), nil
	case to.Kind() == reflect.Struct:
		fits = from.Type() == to.Type()
	case from.CanInt() && (to.CanInt() && to.OverflowInt(from.Int()) || to.CanUint() && (from.Int() < 0 || to.OverflowUint(uint64(from.Int())))):
		return nil, fmt.Errorf("%d is out of range", from.Int())
	case from.CanInt():
		fits = to.CanInt() || to.CanUint() || to.CanFloat()
	case from.CanFloat():
		fits = to.CanFloat()
	}
	if !fits {
		return nil, Expected(to.Type(), "a TOML "+cmp.Or(tomlTypes[from.Kind()], "date"))
	}
	return from.Interface(), nil
}

// flatten adds to a table the keys of those in it that stand for embedded structs, since the decoder
// looks for an embedded struct's keys beside its owner's even where a tag makes it a table.
func flatten(table Table, t reflect.Type) Table {
	all := maps.Clone(table)
	for f := range t.Fields() {
		tag, _, _ := strings.Cut(f.Tag.Get("toml"), ",")
		if inner, ok := lookUp(table, tag).(Table); ok && f.Anonymous {
			maps.Copy(all, inner)
		}
	}
	return all
}

var tomlTypes = map[reflect.Kind]string{
	reflect.Bool: "boolean", reflect.Int64: "integer", reflect.Float64: "float", reflect.String: "string", reflect.Slice: "array", reflect.Map: "table",
}

// Expected words a value of the wrong type for someone who writes a file, and does not know Go.
func Expected(want reflect.Type, found string) error {
	text := "another kind of value"
	switch zero := reflect.Zero(want); {
	case zero.CanInt(), zero.CanUint():
		text = "a whole number"
	case zero.CanFloat():
		text = "a number"
	case want.Kind() == reflect.Bool:
		text = "true or false"
	case want.Kind() == reflect.String:
		text = "text in quotes"
	case want.Kind() == reflect.Slice:
		text = "a list in [brackets]"
	case want.Kind() == reflect.Struct, want.Kind() == reflect.Map:
		text = "an object in {braces}"
	}
	return fmt.Errorf("expected %s, found %s", text, found)
}

// unknownKey returns the first key, in the value of a key, that type t has no place for. The decoder
// can list those, but not the valid ones to suggest.
func unknownKey(key string, value any, t reflect.Type, more []string) (string, error) {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if list, ok := value.([]any); ok && t.Kind() != reflect.Interface {
		for i, item := range list {
			if key, err := unknownKey(joinKeys(key, strconv.Itoa(i)), item, t.Elem(), nil); err != nil {
				return key, err
			}
		}
	}
	table, _ := value.(Table)
	for _, name := range slices.Sorted(maps.Keys(table)) {
		inner := t
		switch t.Kind() {
		case reflect.Map:
			inner = t.Elem()
		case reflect.Struct:
			keys, types := FieldKeys(t)
			i := slices.IndexFunc(keys, func(k string) bool { return strings.EqualFold(k, name) })
			if i < 0 {
				return joinKeys(key, name), suggest.Unknown("key", name, append(keys, more...))
			}
			inner = types[i]
		}
		if key, err := unknownKey(joinKeys(key, name), table[name], inner, nil); err != nil {
			return key, err
		}
	}
	return "", nil
}

// FieldKeys returns the keys that a struct has in TOML, and their types.
func FieldKeys(t reflect.Type) (keys []string, types []reflect.Type) {
	for _, f := range reflect.VisibleFields(t) {
		tag, _, _ := strings.Cut(f.Tag.Get("toml"), ",")
		if f.IsExported() && tag != "-" && (tag != "" || !f.Anonymous) {
			keys, types = append(keys, cmp.Or(tag, f.Name)), append(types, f.Type)
		}
	}
	return keys, types
}
