package train

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// gamesKey is the key of the list of tables that each give one game's settings.
const gamesKey = "games"

// document returns a pointer to a struct that is the config as TOML has it: the common
// settings, then each algorithm's table. The tables are shared with c. The struct's type is
// made at run time, since algorithms are registered then, and it is what lets the decoder name
// a wrong key or value in any table, with its line.
func (c *config) document(more ...reflect.StructField) reflect.Value {
	fields := []reflect.StructField{{Name: "Common", Type: reflect.TypeFor[common](), Anonymous: true}}
	values := []any{c.common}
	for i, name := range slices.Sorted(maps.Keys(c.tables)) {
		fields = append(fields, field(fmt.Sprint("Table", i), name, reflect.TypeOf(c.tables[name])))
		values = append(values, c.tables[name])
	}
	doc := reflect.New(reflect.StructOf(append(fields, more...)))
	for i, v := range values {
		doc.Elem().Field(i).Set(reflect.ValueOf(v))
	}
	return doc
}

// fileDocument is [config.document] for a whole file, with its list of games and a sweep's keys.
func fileDocument() reflect.Value {
	c := defaults()
	return c.document(field("Games", gamesKey, reflect.SliceOf(c.document().Type().Elem())),
		field("Seeds", seedsKey, reflect.TypeFor[[]uint64]()), field("Sweep", sweepKey, reflect.TypeFor[tomlTable]()))
}

func field(name, key string, t reflect.Type) reflect.StructField {
	return reflect.StructField{Name: name, Type: t, Tag: reflect.StructTag(fmt.Sprintf("toml:%q", key))}
}

// commonOf returns the common settings of the struct of a document.
func commonOf(doc reflect.Value) common { return doc.Field(0).Interface().(common) }

func commonKeys() (keys []string) {
	for f := range reflect.TypeFor[common]().Fields() {
		key, _, _ := strings.Cut(f.Tag.Get("toml"), ",")
		keys = append(keys, key)
	}
	return keys
}
