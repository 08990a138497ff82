// Command patience trains, evaluates and compares solitaire agents.
package main

import "github.com/patience/patience/cmd/patience/cli"

func main() { cli.Main() }
