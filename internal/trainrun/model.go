package trainrun

import (
	"fmt"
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

// ReadModel returns the model that path stands for, as in [LocateModel], and the path of its file.
func ReadModel(path, game string) (m *model.Model, file string, err error) {
	if file, err = LocateModel(path, game); err != nil {
		return nil, "", err
	}
	if m, err = model.ReadFile(file); err != nil {
		return nil, file, userfile.UnusableError{Err: err}
	}
	if m.Algo == "ppo" && m.Mask == "" && filepath.Base(file) == ModelFile {
		m.Mask = configuredMask(filepath.Join(filepath.Dir(file), ConfigFile))
	}
	return m, file, nil
}

// configuredMask returns the mask of a PPO run, which the first release kept only in its config,
// or "" if there is no such config.
func configuredMask(path string) string {
	var config map[string]any
	if text, err := userfile.Read(path, userfile.MaxConfig); err != nil || userfile.DecodeTOML(path, text, &config) != nil {
		return ""
	}
	table, _ := config["ppo"].(map[string]any)
	mask, _ := table["mask"].(string)
	return mask
}
