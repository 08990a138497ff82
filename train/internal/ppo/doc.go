// Package ppo trains a policy from the environment's Reset, Step, observations and mask, with no search. The
// algorithm is in ppo.go. It follows Schulman, Wolski, Dhariwal, Radford and Klimov, "Proximal policy optimization
// algorithms" (2017), whose equations the comments number.
//
//   - A move that the mask forces is played without asking the network, and its reward goes to the decision before
//     it. The budget counts forced actions too.
//   - An episode that the step limit cuts short is bootstrapped from its last position. One that is won, stalled or
//     out of moves is not.
//   - Under the legal mask, a policy can shift cards back and forth until the step limit, and the bootstrap there hides
//     the loss. It then sees few games end, and its win rate collapses. So in training, idling is a loss.
//   - Advantages are normalised over each round. One pass over a round is the default, since a new decision costs
//     little more than a second pass.
//   - The optimizer sees each layer with the mean of its inputs taken out, measured in every round (Schraudolph,
//     "Centering neural network gradient factors", 1998). No input is negative, and without this most units soon end
//     up always on or always off. The saved network has plain weights and biases.
//   - With a teacher, the first rounds fit the policy to its moves and the value to its returns; policy_loss is then
//     the cross-entropy. A move outside the mask is played but not learned.
//   - Batches are spread over the workers in shards of a fixed size, so their number changes no weight.
package ppo
