package userfile

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/patience/patience/configs"
	"github.com/patience/patience/internal/suggest"
	"github.com/patience/patience/internal/warn"
)

// A Shelf is the shipped configs that its patterns match in [configs.FS]. Each goes
// by the name of its file without ".toml".
type Shelf []string

// List returns the configs' names and their paths in [configs.FS].
func (s Shelf) List() (names, files []string) {
	for _, pattern := range s {
		matches, _ := fs.Glob(configs.FS, pattern) // only a malformed pattern is an error
		for _, file := range matches {
			names, files = append(names, strings.TrimSuffix(path.Base(file), ".toml")), append(files, file)
		}
	}
	return names, files
}

// Has reports whether a config of that name is shipped.
func (s Shelf) Has(name string) bool {
	names, _ := s.List()
	return slices.Contains(names, strings.ToLower(name))
}

// Read returns the text of the file at a path, or else of the shipped config of that name.
func (s Shelf) Read(nameOrPath string) ([]byte, error) {
	info, err := os.Stat(nameOrPath)
	if err == nil && !info.IsDir() || strings.ContainsAny(nameOrPath, `./\`) {
		if s.Has(nameOrPath) {
			warn.Printf("%s names both a file here and a shipped config. The file is used; rename it to use the shipped one", nameOrPath)
		}
		return Read(nameOrPath, MaxConfig)
	}
	names, files := s.List()
	i := slices.Index(names, strings.ToLower(nameOrPath))
	if i < 0 {
		return nil, suggest.Unknown("config", nameOrPath, names)
	}
	return configs.FS.ReadFile(files[i])
}
