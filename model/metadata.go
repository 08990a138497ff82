package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
)

// formatVersion is the version of our metadata.
const formatVersion = "1"

// metadataFields visits the fields of info that a model's file holds, by their keys. Safetensors
// allows only text there, so any other value stands as its JSON.
func metadataFields(info *Info, visit func(key string, optional bool, value reflect.Value) error) error {
	for field, value := range reflect.ValueOf(info).Elem().Fields() {
		key, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.Tag.Get("file") == "-" {
			continue
		}
		if err := visit(key, options != "", value); err != nil {
			return fmt.Errorf("the metadata's %s is damaged: %w", key, err)
		}
	}
	return nil
}

// encodeMetadata returns the header's object for info, with the keys in the order of its fields.
func encodeMetadata(info *Info) (json.RawMessage, error) {
	object := fmt.Appendf(nil, `{"patience_model":%q,"checksum":%q`, formatVersion, blankSum)
	err := metadataFields(info, func(key string, optional bool, value reflect.Value) error {
		if optional && value.IsZero() {
			return nil
		}
		text, err := json.Marshal(value.Interface())
		if err == nil && value.Kind() != reflect.String {
			text, err = json.Marshal(string(text))
		}
		object = fmt.Appendf(object, ",%q:%s", key, text)
		return err
	})
	return append(object, '}'), err
}

// decodeMetadata returns the info and the checksum that the header's object holds.
func decodeMetadata(object json.RawMessage) (info Info, sum string, err error) {
	// The version is judged first, since another version's fields may not decode.
	var fields map[string]string
	damaged := json.Unmarshal(object, &fields)
	switch version := fields["patience_model"]; {
	case version == "":
		return info, "", errors.New("a safetensors file, but not a Patience model: its metadata has no patience_model")
	case version != formatVersion:
		return info, "", fmt.Errorf("the model has format version %.20q, and this build reads version %s", version, formatVersion)
	case damaged != nil:
		return info, "", fmt.Errorf("the metadata is damaged: %w", damaged)
	}
	err = metadataFields(&info, func(key string, _ bool, value reflect.Value) error {
		if value.Kind() == reflect.String {
			value.SetString(fields[key])
			return nil
		}
		return json.Unmarshal([]byte(cmp.Or(fields[key], "null")), value.Addr().Interface())
	})
	return info, fields["checksum"], err
}
