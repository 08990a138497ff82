package asm

import (
	"go/constant"
	"go/types"
	"log"
	"strings"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"golang.org/x/tools/go/packages"
)

// A Source is the Go package that kernels are generated for. Kernels that work on its structs
// take their signatures, layouts and constants from it, so the two cannot drift apart.
type Source struct {
	pkg      *types.Package
	function *types.Func // the one that is being generated
}

// Open reads the package in a folder of the main module. Its errors are ignored, since it does not
// compile until its assembly is there.
func Open(dir string) *Source {
	found, err := packages.Load(&packages.Config{Dir: "..", Mode: packages.NeedTypes | packages.NeedSyntax}, "./"+dir)
	if err != nil {
		log.Fatal(err)
	}
	return &Source{pkg: found[0].Types}
}

// Func begins the function that the package declares under a name.
func (s *Source) Func(name string) {
	// The assembler needs only the parameters' names and sizes.
	plain := func(list *types.Tuple) string {
		var params []string
		for param := range list.Variables() {
			of := param.Type().Underlying().String()
			if strings.HasPrefix(of, "*") || of == "unsafe.Pointer" {
				of = "*byte"
			}
			params = append(params, param.Name()+" "+of)
		}
		return "(" + strings.Join(params, ", ") + ")"
	}
	s.function = s.lookUp(name).(*types.Func)
	declared := s.function.Signature()
	build.TEXT(name, build.NOSPLIT, "func"+plain(declared.Params())+plain(declared.Results()))
}

func (s *Source) lookUp(name string) types.Object {
	scope := s.pkg.Scope()
	for _, imported := range s.pkg.Imports() {
		if rest, ok := strings.CutPrefix(name, imported.Name()+"."); ok {
			scope, name = imported.Scope(), rest
		}
	}
	found := scope.Lookup(name)
	if found == nil {
		log.Fatalf("package %s has no %s", s.pkg.Name(), name)
	}
	return found
}

// Int returns the value of a constant, named as in the package.
func (s *Source) Int(name string) int {
	n, _ := constant.Int64Val(s.lookUp(name).(*types.Const).Val())
	return int(n)
}

var sizes = types.SizesFor("gc", "amd64")

// Size returns the bytes that one of the package's types takes.
func (s *Source) Size(name string) int { return int(sizes.Sizeof(s.lookUp(name).Type())) }

// Param returns the struct that a parameter of the present function points to.
func (s *Source) Param(name string) Struct {
	for param := range s.function.Signature().Params().Variables() {
		if param.Name() == name {
			return Struct{Pointer(name), param.Type().(*types.Pointer).Elem()}
		}
	}
	log.Fatalf("%s has no parameter %s", s.function.Name(), name)
	return Struct{}
}

// At returns the struct that lies in memory.
func (s *Source) At(memory operand.Mem, typeName string) Struct {
	return Struct{memory, s.lookUp(typeName).Type()}
}

// A Struct is memory that holds a value of a struct type.
type Struct struct {
	operand.Mem
	of types.Type
}

// Field returns the memory of a field, or of a field's field, as in "play.piles".
func (s Struct) Field(path string) operand.Mem { return s.Part(path).Mem }

// Part is [Struct.Field] for a field that is a struct itself.
func (s Struct) Part(path string) Struct {
next:
	for name := range strings.SplitSeq(path, ".") {
		var fields []*types.Var
		for field := range s.of.Underlying().(*types.Struct).Fields() {
			if fields = append(fields, field); field.Name() == name {
				s = Struct{s.Offset(int(sizes.Offsetsof(fields)[len(fields)-1])), field.Type()}
				continue next
			}
		}
		log.Fatalf("%v has no field %s", s.of, name)
	}
	return s
}
