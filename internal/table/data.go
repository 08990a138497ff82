package table

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

func (t *Table) csv(b *strings.Builder) error {
	records := make([][]string, 1+len(t.Rows))
	for i, c := range t.Columns {
		if c.Key == "" || c.Flag && !slices.ContainsFunc(t.Rows, func(row []Cell) bool { return row[i].Value == true }) {
			continue
		}
		records[0] = append(records[0], csvField(c.Key))
		for r, row := range t.Rows {
			records[1+r] = append(records[1+r], csvField(row[i].Value))
		}
	}
	return csv.NewWriter(b).WriteAll(records)
}

func csvField(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case float64:
		return strconv.FormatFloat(v, 'g', -1, 64)
	case string:
		// A spreadsheet would take this for a formula, but for the apostrophe.
		if strings.IndexAny(strings.TrimLeft(v, " \t\r\n"), "=+-@") == 0 {
			return "'" + v
		}
	}
	return fmt.Sprint(value)
}

// Objects returns the rows as JSON objects, their keys in the columns' order.
func (t *Table) Objects() ([]json.RawMessage, error) {
	objects := make([]json.RawMessage, len(t.Rows))
	for r, row := range t.Rows {
		var fields [][]byte
		for i, c := range t.Columns {
			if c.Key == "" || row[i].Value == nil {
				continue
			}
			field, err := json.Marshal(map[string]any{c.Key: row[i].Value})
			if err != nil {
				return nil, err
			}
			fields = append(fields, field[1:len(field)-1])
		}
		objects[r] = fmt.Appendf(nil, "{%s}", bytes.Join(fields, []byte(",")))
	}
	return objects, nil
}

// MarshalJSON returns the list of [Table.Objects].
func (t *Table) MarshalJSON() ([]byte, error) {
	rows, err := t.Objects()
	if err != nil {
		return nil, err
	}
	return json.Marshal(rows)
}

func (t *Table) json(b *strings.Builder) error {
	return WriteJSON(b, struct {
		Rows  *Table   `json:"rows"`
		Notes []string `json:"notes,omitempty"`
	}{t, t.Notes})
}

// WriteJSON writes a value, which may hold tables, as indented JSON.
func WriteJSON(w io.Writer, value any) error {
	enc := json.NewEncoder(w)
	enc.SetIndent("", "  ")
	return enc.Encode(value)
}
