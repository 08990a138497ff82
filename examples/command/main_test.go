package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"patience": main}) }

func TestScript(t *testing.T) { testscript.Run(t, testscript.Params{Dir: "testdata"}) }
