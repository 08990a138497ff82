// Package runs is the folder that an evaluation leaves: a manifest of what was
// played, and a row for each episode.
package runs
