package trainrun

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/patience/patience/internal/files/dirlock"
)

// The files of a sweep's folder, beside its runs. docs/sweep.md describes it.
const (
	SweepFile   = "sweep.toml"   // the config, as it was given
	SettingFile = "setting.toml" // in a setting's folder
	SweepTable  = "table"        // with each ending of SweepFormats
	SweepReport = "report.html"
	sweepPlots  = "report-plots"
)

// SweepFormats are the endings of a sweep's tables, with their formats.
var SweepFormats = [...][2]string{{".md", "markdown"}, {".csv", "csv"}, {".json", "json"}, {".tex", "latex"}}

// HoldsSweep reports whether a sweep made dir. A user's config may have the name of ours, but no
// lock beside it.
func HoldsSweep(dir string) bool {
	return exists(filepath.Join(dir, SweepFile)) && exists(filepath.Join(dir, dirlock.Name))
}

// IsOfSweep reports whether path is one of a sweep's own files. Some file systems ignore case, so it does too.
func IsOfSweep(path string) bool {
	path, _ = filepath.Abs(path)
	dir, name := filepath.Dir(path), strings.ToLower(filepath.Base(path))
	if name == SettingFile || strings.EqualFold(filepath.Base(dir), sweepPlots) {
		return HoldsSweep(filepath.Dir(dir))
	}
	isTable := slices.ContainsFunc(SweepFormats[:], func(f [2]string) bool { return name == SweepTable+f[0] })
	return (isTable || name == SweepFile || name == SweepReport || name == dirlock.Name) && HoldsSweep(dir)
}
