// Package search trains the value network on its own search and the solver's verdicts. The network has three sigmoid
// heads: the chance of a win, the share of the cards that will go home, and the share that will at least get out of
// the way, home or onto a parent. The agent maximises their sum, so it has an aim in games that are nearly always lost.
//
// In a round each worker plays whole games with the network.
//
//  1. While cards are unseen it plays the network's choices, and each position gets its λ-return as a target. With
//     noise, a return takes the best choice's value, and is not cut where another was played.
//  2. Once all is known it runs the planner's search. The first line is the network's own. If that loses, the search
//     may go on. Every position that it expands gets a target, backed up from the choice that the network would make
//     there, so the network also learns about the rivals of its line.
//  3. If no win was found, the solver may be asked, with this network as its guide. If it proves a loss, the game's
//     positions are labelled lost. If it finds a win, new games are begun along the winning line, each nearer to its
//     start than the last that was won.
//
// The workers then learn from all of these together, in minibatches whose gradients they share. Training games have
// no step limit, since macro moves always come to an end.
package search
