package model

import (
	"io"
	"os"

	"github.com/patience/patience/internal/files/atomicfile"
	"github.com/patience/patience/internal/files/userfile"
)

// ReadFile reads the model at path. Its errors begin with the path.
func ReadFile(path string) (*Model, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > maxFile {
		return nil, userfile.PathError(path, errTooLarge)
	}
	f, err := userfile.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	file, err := io.ReadAll(io.LimitReader(f, maxFile+1))
	if err != nil {
		return nil, userfile.PathError(path, err)
	}
	m, err := Decode(file)
	return m, userfile.PathError(path, err)
}

// WriteFile replaces the file at path with the model, atomically.
func (m *Model) WriteFile(path string) error {
	file, err := m.Encode()
	if err != nil {
		return userfile.PathError(path, err)
	}
	return atomicfile.WriteFile(path, file)
}
