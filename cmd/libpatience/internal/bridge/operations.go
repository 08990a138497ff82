package bridge

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
)

// operations are all that the caller can ask, by name. Each acts on the object of a handle,
// or on the library for handle 0, and has its own type of request.
var operations = map[string]operation{
	"environments": typed((*Library).openEnvironments),
	"join":         typed((*Library).join),
	"evaluation":   typed((*Library).openEvaluation),
	"recordings":   typed((*Library).openRecordings),
	"valuer":       typed((*Library).openValuer),
	"policy":       typed((*Library).readPolicy),
	"value_model":  typed((*Library).readValue),
	"write_model":  typed((*Library).writeModel),

	"reset":    typed((*environments).reset),
	"observe":  typed((*environments).observe),
	"masks":    typed((*environments).masks),
	"limit":    typed((*environments).limit),
	"save":     typed((*environments).save),
	"restore":  typed((*environments).restore),
	"text":     ofSlot(render),
	"picture":  ofSlot(drawPicture),
	"position": ofSlot(position),
	"macros":   typed((*environments).macros),
	"value":    typed((*environments).value),
	"solve":    typed((*environments).solve),
	"act":      typed((*environments).act),

	"advance": typed((*evaluation).advance),
	"play":    typed((*evaluation).playAgent),
	"games":   typed((*evaluation).inProgress),
	"sample":  typed((*evaluation).sample),
	"finish":  typed((*evaluation).finish),

	"write": typed((*recordings).write),

	"tree": typed(openTree),

	"size":     typed((*tree).size),
	"expand":   typed((*tree).expand),
	"children": typed((*tree).listChildren),
	"nodes":    typed((*tree).observe),
	"actions":  typed((*tree).actions),
	"scores":   typed((*tree).scores),
	"line":     typed((*tree).line),

	"wait": typed((*job).wait),

	"show": typed((*relay).show),
	"tell": typed((*relay).tell),
	"next": typed((*relay).next),
}

// A call is what an operation has besides its request.
type call struct {
	ctx     context.Context
	library *Library
	memory  *Memory
}

// An operation reads its request from JSON, and answers it.
type operation func(object any, c call, request []byte) (any, error)

// none is the request of an operation that has no arguments.
type none struct{}

func typed[O, R any](method func(O, call, *R) (any, error)) operation {
	return func(object any, c call, text []byte) (any, error) {
		o, ok := object.(O)
		if !ok {
			return nil, fmt.Errorf("the operation is for %T, not %T", o, object)
		}
		var request R
		if err := decode(text, &request); err != nil {
			return nil, err
		}
		return method(o, c, &request)
	}
}

// embedded matches, in the path of a request's field, the structs that are no part of its JSON.
var embedded = regexp.MustCompile(`\w+Settings\.`)

// decode refuses a field that the request lacks. No text is a request with no fields.
func decode(text []byte, request any) error {
	if len(text) == 0 {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(request)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s must be of type %v, not %s", embedded.ReplaceAllString(wrong.Field, ""), wrong.Type, wrong.Value)
	}
	return err
}
