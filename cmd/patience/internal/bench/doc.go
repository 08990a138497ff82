// Package bench measures the speed of each part of Patience, and takes the
// signature by which a speed-up shows that it changed nothing else.
//
// All deals are shuffles of the train split, and allocations are counted for each unit of work.
//
//	moves          listing the legal moves, in positions from random play
//	step           writing the legal mask, choosing an action from it at random, Step, and Reset when the episode ends
//	step-useful    the same with the useful mask
//	step-cards     as step, and writing the cards observation; step-dense and step-sparse write theirs
//	step-macro     as step-cards, with macro actions
//	vector         256 environments with tensors and useful masks, playing actions that were chosen beforehand
//	value          a network of td on the position after each choice, features included
//	choices        listing the choices and valuing the position after each, with a network of search
//	tree-cards     making a tree of the same positions, expanding them in one call, and observing the children
//	tree-features  the same with features
//	policy         PPO's piles network on batches of 256 tensors
//	search         the rounds of a training run with default settings, from random weights; so are td and ppo
//	eval           greedy in the evaluator, with the replay of every game
//	solver         deal after deal, each with a budget of 200,000 nodes
package bench
