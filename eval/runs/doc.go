// Package runs is the folder that an evaluation leaves: a manifest of what was
// played, and a row for each episode with its deal and moves. A folder stands
// alone, and every row is replayed as it is read, so no outcome is taken on trust.
// docs/formats.md describes the format.
package runs
