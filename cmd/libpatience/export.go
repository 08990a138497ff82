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

// patience_quick does a [bridge.Quick] operation, without the cost of JSON. It returns NULL, or a
// failed answer for the caller to free.
//
//export patience_quick
func patience_quick(handle C.int64_t, op C.int, buffers unsafe.Pointer) *C.char {
	if failure := library.Quick(int64(handle), bridge.Quick(op), (*bridge.Memory)(buffers)); failure != nil {
		return C.CString(string(failure))
	}
	return nil
}

//export patience_free
func patience_free(answer *C.char) { C.free(unsafe.Pointer(answer)) }
