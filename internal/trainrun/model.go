package trainrun

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/model"
)

// LocateModel returns the model file that path stands for. A training run's folder
// stands for its best model, that for the named game if it trained on several;
// any other path stands for itself.
func LocateModel(path, game string) (string, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return path, nil
	}
	own, ofGame := filepath.Join(path, ModelFile), filepath.Join(path, GameFolder(game))
	if exists(own) {
		return own, nil
	}
	if file := filepath.Join(ofGame, ModelFile); exists(file) || exists(filepath.Join(ofGame, ManifestFile)) {
		return file, nil
	}
	return "", fmt.Errorf("%s: the folder holds no %s for %s", path, ModelFile, game)
}

// IsModel reports whether path is a safetensors file, whole or not, or the folder of a model or of a
// training run.
func IsModel(path string) bool {
	return exists(filepath.Join(path, ModelFile)) || Holds(path) || userfile.Begins(path, func(r io.Reader) bool {
		var head [9]byte // the header's length, of which the last byte is 0, and its first byte
		_, err := io.ReadFull(r, head[:])
		return err == nil && string(head[7:]) == "\x00{"
	})
}

// ReadModel returns the model that path stands for, as in [LocateModel], and the path of its file.
func ReadModel(path, game string) (m *model.Model, file string, err error) {
	if file, err = LocateModel(path, game); err != nil {
		return nil, "", err
	}
	if m, err = model.ReadFile(file); err != nil {
		return nil, file, userfile.UnusableError{Err: err}
	}
	if m.Algo == "ppo" && m.Mask == "" {
		table, _ := Configured(file)["ppo"].(map[string]any)
		m.Mask, _ = table["mask"].(string)
	}
	return m, file, nil
}

// Configured returns the config of the run whose model is at path, or nil if there is none. It has
// the settings that a model may not record itself, such as the mask in the first release.
func Configured(path string) (config map[string]any) {
	if filepath.Base(path) != ModelFile {
		return nil
	}
	path = filepath.Join(filepath.Dir(path), ConfigFile)
	if text, err := userfile.Read(path, userfile.MaxConfig); err != nil || userfile.DecodeTOML(path, text, &config) != nil {
		return nil
	}
	return config
}
