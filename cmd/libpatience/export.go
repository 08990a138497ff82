package main

// #include <stdint.h>
// #include <stdlib.h>
import "C"

import (
	"unsafe"

	"github.com/patience/patience/cmd/libpatience/internal/bridge"
)

var library bridge.Library

// patience_call answers a request in JSON. Buffers is NULL or a bridge.Memory. The
// caller frees the answer.
//
//export patience_call
func patience_call(handle C.int64_t, request *C.char, buffers unsafe.Pointer) *C.char {
	return C.CString(string(library.Call(int64(handle), []byte(C.GoString(request)), (*bridge.Memory)(buffers))))
}

// patience_step steps environments without the cost of JSON. It returns NULL, or a
// failed answer for the caller to free.
//
//export patience_step
func patience_step(handle C.int64_t, buffers unsafe.Pointer) *C.char {
	if failure := library.Step(int64(handle), (*bridge.Memory)(buffers)); failure != nil {
		return C.CString(string(failure))
	}
	return nil
}

//export patience_free
func patience_free(answer *C.char) { C.free(unsafe.Pointer(answer)) }
