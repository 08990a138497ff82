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
	"strings"

	"github.com/go-viper/mapstructure/v2"

	"github.com/patience/patience/internal/suggest"
)

// Decode sets the fields of the struct that dst points to from the layer's keys, and leaves the
// others alone. A key of elsewhere, in lower case, goes to what that has for it. Any other key is an
// error, which says where it stands.
func (l Layer) Decode(dst any, elsewhere map[string]any) error {
	return l.locate(decodeTable(l.values, reflect.ValueOf(dst).Elem(), elsewhere))
}

// locate says where a fault stands in the layer.
func (l Layer) locate(err error) error {
	if bad, ok := errors.AsType[*fault](err); ok {
		if bad.unknown {
			return l.at(bad.key, bad.error)
		}
		return l.at(bad.key, &KeyError{oneLine.Replace(index.ReplaceAllString(bad.key, "")), bad.error})
	}
	return err
}

// A fault is an error at a key, which has the names and indexes of its tables before it.
type fault struct {
	error
	key     string
	unknown bool // the key is at fault, not its value
}

// decodeTable gives each key's value to its field. The decoder could match them itself, but it cannot
// suggest a valid key, and mixes an embedded struct's keys with its owner's even where a tag makes it a table.
// It goes on past a fault, so that a later release's file still gives its version.
func decodeTable(table Table, to reflect.Value, elsewhere map[string]any) error {
	keys, paths := FieldKeys(to.Type())
	var bad, unknown error
	for _, name := range slices.Sorted(maps.Keys(table)) {
		key := strings.ToLower(name)
		dst := elsewhere[key]
		if dst == nil {
			i := slices.IndexFunc(keys, func(k string) bool { return strings.EqualFold(k, name) })
			if i < 0 {
				if unknown == nil {
					unknown = &fault{suggest.Unknown("key", name, append(keys, slices.Sorted(maps.Keys(elsewhere))...)), name, true}
				}
				continue
			}
			key, dst = keys[i], fieldAt(to, paths[i]).Addr().Interface()
		}
		bad = cmp.Or(bad, decodeValue(key, table[name], dst))
	}
	return cmp.Or(bad, unknown)
}

// fieldAt is FieldByIndex, but makes the embedded structs on the way that are nil pointers.
func fieldAt(v reflect.Value, path []int) reflect.Value {
	for _, i := range path {
		if v.Kind() == reflect.Pointer && v.IsNil() {
			v.Set(reflect.New(v.Type().Elem()))
		}
		v = reflect.Indirect(v).Field(i)
	}
	return v
}

// decodeValue decodes the value of a key into what dst points to.
func decodeValue(key string, value, dst any) error {
	decoder, err := mapstructure.NewDecoder(&mapstructure.DecoderConfig{
		Result:     dst,
		DecodeHook: mapstructure.ComposeDecodeHookFunc(checkType, mapstructure.TextUnmarshallerHookFunc()),
	})
	if err != nil {
		return err
	}
	if err = decoder.Decode(value); err == nil {
		return nil
	}
	if bad, ok := errors.AsType[*mapstructure.DecodeError](err); ok {
		key, err = key+brackets.Replace(bad.Name()), bad.Unwrap()
	}
	if inner, ok := errors.AsType[*fault](err); ok {
		return &fault{inner.error, joinKeys(key, inner.key), inner.unknown}
	}
	return &fault{err, key, false}
}

var (
	// brackets turns the decoder's names, such as "[0][deals]", into keys; a message leaves out their indexes.
	brackets = strings.NewReplacer("[", ".", "]", "")
	index    = regexp.MustCompile(`\.\d+\b`)
)

func joinKeys(outer, inner string) string { return strings.Trim(outer+"."+inner, ".") }

// checkType refuses a value that the decoder would bend to fit, such as 1.5 for a whole number. It
// also has a list, or a value of any type, replace the old one and not merge with it,
// and leaves the decoder nothing of a table that is for a struct.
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
		return Table{}, decodeTable(from.Interface().(Table), to, nil)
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

// FieldKeys returns the keys that a struct has in TOML, and the index path of each one's field.
func FieldKeys(t reflect.Type) (keys []string, paths [][]int) {
	for _, f := range reflect.VisibleFields(t) {
		tag, _, _ := strings.Cut(f.Tag.Get("toml"), ",")
		inTable := slices.ContainsFunc(paths, func(p []int) bool { return len(p) < len(f.Index) && slices.Equal(p, f.Index[:len(p)]) })
		if f.IsExported() && tag != "-" && (tag != "" || !f.Anonymous) && !inTable {
			keys, paths = append(keys, cmp.Or(tag, f.Name)), append(paths, f.Index)
		}
	}
	return keys, paths
}
