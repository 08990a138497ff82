package runs

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// fixture is a run of format version 1, which every later release must open.
const fixture = "testdata/v1"

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func readAll(dir string) (episodes []*Episode, err error) {
	r, err := Open(dir)
	if err != nil {
		return nil, err
	}
	for e, err := range r.Episodes() {
		if err != nil {
			return nil, err
		}
		episodes = append(episodes, e)
	}
	return episodes, nil
}

func wantError(t *testing.T, err error, pattern string) {
	t.Helper()
	if err == nil || !regexp.MustCompile(pattern).MatchString(err.Error()) || strings.Contains(err.Error(), "\n") {
		t.Errorf("error %v, want one line like %q", err, pattern)
	}
}

func TestVersion1Opens(t *testing.T) {
	var got []string
	for _, e := range must(readAll(fixture)) {
		got = append(got, fmt.Sprint(e.Slot, " ", e.ID, " ", e.End, " ", e.Cards, " ", len(e.Moves)))
	}
	if want := []string{
		"{0 0 0} pysol:32001 won 104 251",
		"{0 1 0} pysol:32002 gave_up 73 209",
		"{1 0 0} shuffled/test/7/0 gave_up 15 29",
		"{1 0 1} shuffled/test/7/0 unknown 0 0",
		"{1 1 0} shuffled/test/7/1 gave_up 1 13",
		"{1 1 1} shuffled/test/7/1 unwinnable 0 0",
		"{1 2 1} shuffled/test/7/2 unwinnable 0 0",
	}; !slices.Equal(got, want) {
		t.Errorf("episodes:\n%s", strings.Join(got, "\n"))
	}
}

// edited returns a copy of the fixture with the first old in one file made new.
func edited(t *testing.T, file, old, replacement string) string {
	t.Helper()
	dir := t.TempDir()
	text := string(must(os.ReadFile(filepath.Join(fixture, file))))
	if !strings.Contains(text, old) {
		t.Fatalf("%s lacks %s", file, old)
	}
	if err := errors.Join(os.CopyFS(dir, os.DirFS(fixture)),
		os.WriteFile(filepath.Join(dir, file), []byte(strings.Replace(text, old, replacement, 1)), 0o644)); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestAnAlteredRunIsRefused(t *testing.T) {
	for _, c := range [][4]string{
		{episodesFile, `"end":"gave_up","cards":73`, `"end":"won","cards":104`, `episodes.jsonl:2: the row says "won" with 104 cards`},
		{episodesFile, `"end":"unknown"`, `"end":"won"`, `:4: the solver's line does not win`},
		{episodesFile, `"moves":"`, `"moves":"redeal `, `:1: move 1: illegal move redeal`},
		{episodesFile, `"moves":"`, `"moves":"jump `, `:1: move 1: "jump" is not a move`},
		{episodesFile, `"deal":"QD/8CAC`, `"deal":"QD/AC8C`, `:1: the deal does not match its hash`},
		{episodesFile, `"deal":"QD`, `"deal":"QH`, `:1: deal: wrong cards: missing QD; extra QH`},
		{episodesFile, `"index":1`, `"index":0`, `:2: expected agent "greedy" on deal 1 of suite 0, found "greedy" on deal 0`},
		{episodesFile, `"ms":`, `"ms":-`, `:1: ms: .* is out of range`},
		{episodesFile, "}\n", "\n", `:1: not an episode's row`},
		{manifestFile, `"version": 1`, `"version": 2, "shard": []`, `manifest.json: this release reads version 1, not 2`},
		{manifestFile, `"max_steps": 400`, `"max_steps": "x"`, `manifest.json: damaged`},
		{manifestFile, `"max_steps": 400`, `"max_steps": 200`, `:1: 251 moves are over the step limit of 200`},
		{manifestFile, `"redeals": 1`, `"redeals": 2`, `do not match their hash`},
		{manifestFile, `"episodes": 3`, `"episodes": 2`, `:7: more rows than the manifest's 6 episodes`},
		{manifestFile, `"episodes": 3`, `"episodes": 1000000000`, `unfinished, with 7 of 1000000004 episodes`},
	} {
		_, err := readAll(edited(t, c[0], c[1], c[2]))
		wantError(t, err, c[3])
	}
}

func TestShardsPartTheSlotsAndSpreadEachAgent(t *testing.T) {
	m := Manifest{Suites: []Suite{{Agents: []Agent{{Episodes: 2000}, {Episodes: 500}}}}}
	seen := map[Slot]int{}
	for i := range 7 {
		m.Shard = Shard{i + 1, 7}
		var played [2]int
		for slot := range m.Slots() {
			seen[slot]++
			played[slot.Agent]++
		}
		if played[0]+played[1] != m.Len() || played[1] != 71 && played[1] != 72 {
			t.Errorf("shard %v has %v episodes, and Len is %d", m.Shard, played, m.Len())
		}
	}
	m.Shard = Shard{}
	for slot := range m.Slots() {
		if seen[slot] != 1 {
			t.Fatalf("%v is in %d shards", slot, seen[slot])
		}
	}
}

func TestMergeRefusesWhatIsNotOneRun(t *testing.T) {
	shard := func(text string) string { return edited(t, manifestFile, `"1/1"`, text) }
	first := shard(`"1/2"`)
	for pattern, dirs := range map[string][]string{
		"shard 2/2 is missing":               {first},
		"are both shard 1/2":                 {first, shard(`"1/2"`)},
		"the number of shards is 3, not 2":   {first, shard(`"2/3"`)},
		"the step limit is 9, not 400":       {first, shard(`"2/2", "max_steps": 9`)},
		"the environment version is 9, not":  {first, shard(`"2/2", "env_version": 9`)},
		"the build is other, not":            {first, shard(`"2/2", "build": "other"`)},
		"seed of thirty-nine-steps-mini is":  {first, edited(t, manifestFile, `"seed": 7`, `"seed": 8`)},
		"not the folder of an evaluation ru": {first, t.TempDir()},
		"unfinished":                         {edited(t, manifestFile, `"episodes": 3`, `"episodes": 4`)},
	} {
		out := t.TempDir()
		wantError(t, Merge(t.Context(), dirs, out), pattern)
		if err := vacant(out); err != nil {
			t.Errorf("after %q: %v", pattern, err)
		}
	}
}

func TestAFailedWriteNamesTheFileAndTheRunResumes(t *testing.T) {
	m, episodes, dir := &must(Open(fixture)).Manifest, must(readAll(fixture)), t.TempDir()
	w := must(Create(dir, m))
	must(0, w.Write(episodes[0]))
	// A row reaches the file though no other follows it.
	for must(w.file.Stat()).Size() == 0 {
		time.Sleep(flushEvery / 4)
	}
	must(0, w.file.Close())
	_ = w.Write(episodes[1]) // it fails here or in Close, as the buffer is flushed
	wantError(t, w.Close(), `^writing .*episodes.jsonl: file already closed$`)

	kept := 0
	w = must(Resume(dir, m, func(*Episode) error { kept++; return nil }))
	for _, e := range episodes[kept:] {
		if err := w.Write(e); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil || kept != 1 || len(must(readAll(dir))) != len(episodes) {
		t.Errorf("kept %d episodes; error %v", kept, err)
	}
}

func FuzzRun(f *testing.F) {
	manifest, rows := must(os.ReadFile(filepath.Join(fixture, manifestFile))), must(os.ReadFile(filepath.Join(fixture, episodesFile)))
	f.Add(manifest, rows)
	f.Add(manifest, []byte(`{"agent":"greedy","deal":"Q////////////0"}`+"\n"))
	f.Add([]byte(`{"version":1,"max_steps":1,"suites":[{}]}`), []byte{})
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, manifest, rows []byte) {
		if err := errors.Join(os.WriteFile(filepath.Join(dir, manifestFile), manifest, 0o644),
			os.WriteFile(filepath.Join(dir, episodesFile), rows, 0o644)); err != nil {
			t.Fatal(err)
		}
		episodes, err := readAll(dir)
		if err != nil {
			wantError(t, err, "^"+regexp.QuoteMeta(dir))
		}
		for _, e := range episodes {
			if (e.End == Won) != (e.Cards == e.Start.NumCards()) {
				t.Errorf("%v with %d cards", e.End, e.Cards)
			}
		}
	})
}

func TestAgentsOnOtherDealsAreRefused(t *testing.T) {
	run, episodes := must(Open(fixture)), must(readAll(fixture))
	// The solver's row has no moves, so it replays on any deal.
	episodes[3].Start = episodes[4].Start
	dir := t.TempDir()
	w := must(Create(dir, &run.Manifest))
	for _, e := range episodes {
		must(0, w.Write(e))
	}
	must(0, w.Close())
	_, err := readAll(dir)
	wantError(t, err, ":4: not the deal that the agent before it played")
}

func TestReadingStopsWhereTheCallerDoes(t *testing.T) {
	for e := range must(Open(edited(t, episodesFile, `"index":1`, `"index":9`))).Episodes() {
		if e.ID != "pysol:32001" {
			t.Errorf("the first episode is %s", e.ID)
		}
		break
	}
}

func TestAFolderIsNotTakenOver(t *testing.T) {
	m := must(Open(fixture)).Manifest
	dir := t.TempDir()
	must(0, os.WriteFile(filepath.Join(dir, "notes.txt"), nil, 0o644))
	_, err := Create(dir, &m)
	wantError(t, err, "the folder is not empty")

	m.Shard = Shard{1, 2}
	_, err = Resume(edited(t, manifestFile, "{", "{"), &m, func(*Episode) error { return nil })
	wantError(t, err, "the shard is 1/1, not 1/2")
}
