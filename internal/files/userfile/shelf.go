package userfile

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/patience/patience/configs"
	"github.com/patience/patience/internal/suggest"
)

// A Shelf is the shipped configs that its patterns match in [configs.FS]. Each goes
// by the name of its file without ".toml".
type Shelf []string

// The shelves of the two kinds of config.
var (
	TrainConfigs = Shelf{"quickstart.toml", "train/*.toml"}
	EvalConfigs  = Shelf{"eval/*.toml"}
)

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

// Has reports whether a word names a shipped config.
func (s Shelf) Has(word string) bool {
	names, _ := s.List()
	return slices.Contains(names, strings.ToLower(Bare(word)))
}

// Read returns the text of the shipped config of that name, or else of the file at that path.
func (s Shelf) Read(nameOrPath string) ([]byte, error) {
	names, files := s.List()
	if i := slices.Index(names, strings.ToLower(Bare(nameOrPath))); i >= 0 {
		if err := CheckWord(nameOrPath, "config", IsText); err != nil {
			return nil, err
		}
		return configs.FS.ReadFile(files[i])
	}
	if info, err := os.Stat(nameOrPath); (err != nil || info.IsDir()) && !strings.ContainsAny(nameOrPath, `./\`) {
		return nil, suggest.Unknown("config", nameOrPath, names)
	}
	return Read(nameOrPath, MaxConfig)
}
