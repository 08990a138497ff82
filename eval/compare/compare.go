// Package compare says whether one agent, or one training method, is better than
// another, from evaluation runs and CSV files of outcomes. Games are paired by the
// hash of their deal. docs/comparing.md describes the statistics.
//
// [Policies] and [Methods] return a [Comparison], which holds the figures as values and writes the tables.
package compare
