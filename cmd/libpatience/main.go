// Command libpatience is the C library behind the Python package, which is its only
// client. It needs cgo:
//
//	go build -buildmode=c-shared -o libpatience.so ./cmd/libpatience
package main

func main() {}
