//go:build torch

package torch

// #include <stdlib.h>
// void at_set_num_threads(int); // gotch links it, but has no Go function for it
import "C"

import (
	"fmt"
	"runtime"
	"strings"
	"sync"
	"unsafe"

	"github.com/sugarme/gotch/libtch"
)

// libtorch's numbers for the processor, the first GPU and two types of element.
const (
	cpu      = -1
	firstGPU = 0
	long     = 4
	float    = 6
)

type tensor = libtch.Ctensor

// thread returns the channel to the one thread that calls libtorch. The last error
// and the pool of workers belong to a thread, so a goroutine that moved among
// threads would lose the one and multiply the other.
var thread = sync.OnceValue(func() chan<- func() {
	jobs := make(chan func())
	go func() {
		runtime.LockOSThread()
		for job := range jobs {
			job()
		}
	}()
	return jobs
})

// A pass owns the tensors of one computation. After an error it does nothing more.
type pass struct {
	device  int32
	tensors []tensor
	err     error
}

// run does a computation on libtorch's thread, and frees its tensors.
func run(device int32, threads int, compute func(p *pass)) error {
	done := make(chan error)
	thread() <- func() {
		C.at_set_num_threads(C.int(threads))
		p := pass{device: device}
		compute(&p)
		for _, t := range p.tensors {
			libtch.AtFree(t)
		}
		done <- p.err
	}
	return <-done
}

// do makes a call into libtorch, and notes its error.
func (p *pass) do(call func()) {
	if p.err != nil {
		return
	}
	call()
	if text := unsafe.Pointer(libtch.GetAndResetLastErr()); text != nil {
		cause, _, _ := strings.Cut(C.GoString((*C.char)(text)), "\n") // a stack trace follows
		p.err = fmt.Errorf("libtorch: %s", cause)
		C.free(text)
	}
}

// result makes a call that gives a tensor.
func (p *pass) result(call func(out *tensor)) (t tensor) {
	if p.do(func() { call(&t) }); t != nil {
		p.tensors = append(p.tensors, t)
	}
	return t
}

// exchange returns the last result, which then outlasts the pass, and gives the pass another tensor, or nil, to free in its place.
func (p *pass) exchange(last, other tensor) tensor {
	p.tensors[len(p.tensors)-1] = other
	return last
}

// upload copies data, which must not be empty, to the device.
func upload[T float32 | int64](p *pass, data []T, shape ...int64) tensor {
	kind := float
	if _, ok := any(data).([]int64); ok {
		kind = long
	}
	t := p.result(func(out *tensor) {
		*out = libtch.AtTensorOfData(unsafe.Pointer(&data[0]), shape, uint(len(shape)), uint(unsafe.Sizeof(data[0])), kind)
	})
	return p.result(func(out *tensor) { libtch.AtgTo(out, t, p.device) })
}

// download fills dst from t.
func (p *pass) download(dst []float32, t tensor) {
	p.do(func() { libtch.AtCopyData(t, unsafe.Pointer(&dst[0]), uint(len(dst)), uint(unsafe.Sizeof(dst[0]))) })
}

// reshape gives t the shape, in which one size may be -1 for what is left.
func (p *pass) reshape(t tensor, shape ...int64) tensor {
	return p.result(func(out *tensor) { libtch.AtgReshape(out, t, shape, len(shape)) })
}

func (p *pass) multiply(a, b tensor) tensor {
	return p.result(func(out *tensor) { libtch.AtgMul(out, a, b) })
}

// concat joins tensors along a dimension.
func (p *pass) concat(ts []tensor, dim int64) tensor {
	if len(ts) == 1 {
		return ts[0]
	}
	return p.result(func(out *tensor) { libtch.AtgCat(out, ts, len(ts), dim) })
}
