// Package configs embeds the rules of the built-in games and the shipped
// training and evaluation configs, so that an installed binary has them.
package configs

import "embed"

// FS holds the TOML files of this directory: the games under games/, and every
// other config under the path that it has here.
//
//go:embed *.toml */*.toml
var FS embed.FS
