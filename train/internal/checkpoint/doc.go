// Package checkpoint is a training run's checkpoint file, and the history that it holds. Numbers are little-endian.
//
//	20 bytes  "patience checkpoint" and a newline
//	4         the format's version: 1
//	8 + n     the history, in JSON: the first settings, the counters, the deals reached, the rows of metrics, what is inherited
//	8 + n     the file of the best model so far
//	8 + n     the algorithm's state: weights, optimizer, generators and the games in progress
//	32        the SHA-256 of all the bytes before
//
// Each of the three parts follows its length. None holds a reading of a clock, so equal runs have equal checkpoints.
package checkpoint
