package trainrun

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"time"

	"github.com/patience/patience/internal/files/userfile"
)

// Version is the version of the format that this release writes.
const Version = 1

// A Manifest is a run's run.json: what was run, by which build, and how far it got.
type Manifest struct {
	Version   int       `json:"version"`
	Game      string    `json:"game"`
	RulesHash string    `json:"rules_hash"`
	Algo      string    `json:"algo"`
	Deals     string    `json:"deals"`
	Seed      uint64    `json:"seed"`
	Workers   int       `json:"workers"`
	Budget    string    `json:"budget"`
	Build     string    `json:"build"`
	Kernel    string    `json:"kernel"`
	Started   time.Time `json:"started"`
	Steps     int64     `json:"steps"`
	Seconds   float64   `json:"seconds"`
	Finished  bool      `json:"finished"`
	Best      *Best     `json:"best,omitempty"`
	// ValidationDeals names the source of the validation deals, if the run has any. Older runs lack it.
	ValidationDeals string `json:"validation_deals,omitempty"`
	// ValidationPassShare is the share of shuffles that pass, if the validation deals are screened.
	ValidationPassShare float64 `json:"validation_pass_share,omitempty"`
	// TestDeals is set if test deals went into the model.
	TestDeals bool `json:"test_deals,omitempty"`
	// Changes says where a resumed run went on with another budget, build or kernel.
	Changes []string `json:"changes,omitempty"`
	// RowSeconds holds the time of each row of metrics, which a checkpoint lacks.
	RowSeconds []float64 `json:"row_seconds,omitempty"`
	// ValidationSeconds holds how much of that time each validation took, with its checkpoint. It may lack the last.
	ValidationSeconds []float64 `json:"validation_seconds,omitempty"`
	// Processor is the kind that the times are from. It is empty if that is not known, or they are from several.
	Processor string `json:"processor,omitempty"`
}

// Best is the validation that chose the model.
type Best struct {
	Steps     int64   `json:"steps"`
	Episodes  int     `json:"episodes"`
	WinRate   float64 `json:"win_rate"`
	MeanCards float64 `json:"mean_cards"`
}

// ReadManifest reads the manifest of the run in dir. Its errors begin with the file's path.
func ReadManifest(dir string) (m Manifest, err error) {
	path := filepath.Join(dir, ManifestFile)
	text, err := userfile.Read(path, userfile.MaxConfig)
	if err != nil {
		return m, err
	}
	// Another version's fields may not decode, and then the version is the fault.
	switch err := json.Unmarshal(text, &m); {
	case m.Version != Version && (err == nil || m.Version != 0):
		return m, fmt.Errorf("%s: this release reads version %d, not %d", path, Version, m.Version)
	case err != nil:
		return m, fmt.Errorf("%s: damaged: %w", path, err)
	}
	return m, nil
}

// Times returns the seconds of at least so many rows of the run in dir. Release 4b90c0c kept them in
// the metrics alone.
func (m *Manifest) Times(dir string, rows int) ([]float64, error) {
	seconds, from := m.RowSeconds, filepath.Join(dir, ManifestFile)
	if seconds == nil && rows > 0 {
		from = filepath.Join(dir, MetricsFile)
		t, err := ReadMetrics(from)
		if err != nil {
			return nil, err
		}
		_, seconds = t.Series(Steps, Seconds)
	}
	if len(seconds) < rows {
		return nil, fmt.Errorf("%s: has the times of %d rows, and the checkpoint needs %d", from, len(seconds), rows)
	}
	return seconds, nil
}
