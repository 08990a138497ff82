// Package env is the reinforcement-learning environment: Reset and Step as in
// Gymnasium, action masks, observations, rewards, and a vector of environments.
package env

// Version rises whenever the same deals and legal moves would give other results.
const Version = 0

// DefaultMaxSteps is the step limit of an episode unless another is given.
const DefaultMaxSteps = 1000
