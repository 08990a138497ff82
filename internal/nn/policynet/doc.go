// Package policynet holds the networks that PPO trains: a policy and a value from an observation and the mask. Only
// the actions that the mask allows get a score, so no policy can run without one. Hidden layers end in a ReLU. A
// model file holds LAYER.weight, of shape inputs × outputs, and LAYER.bias.
//
// The layers of "piles" read:
//
//	encoder  one row of the tensor, for each pile, the waste and the stock; this gives the row's code
//	summary  the sum of the n codes over √n, the waste's code, the stock's code, and the global row
//	action   for each action: the rows of its source and destination, their codes, the summary, and three flags
//	         (to a pile, to a foundation, draw or redeal). The source stands in for a foundation
//	judge    action; and policy reads judge, to give the action's logit
//	critic   the summary; and value reads critic
//
// With macro actions the source is the destination too, and there are flags for run-home and for each of the first
// eight ways. On features, the places' codes are those of the piles' groups, and the global row is the sum of each kind's.
//
// On cards it is given no planes. What is built into it is which cards fit on which, and that piles and suits are
// alike. Each copy of a card has a site: home; unseen; its depth in the waste or the known stock; or, in a pile, the
// number of runs above it, what it lies on, and whether a child lies on it. Greater depths are grouped.
//
//	encoder  for each card on show, embeddings of its site; the sites of its twin, equals, parents, children and
//	         neighbours in suit; its rank; and how far that is above its foundations. This gives the card's code
//	place    for each pile, the waste and the stock: the sum of its cards' codes, and its top card's
//	global   embeddings of the redeals left, the stock's size in fours and the foundations' heights
//	action   the codes of the card that moves, the one that it uncovers and the one that it covers; those of
//	         its source and destination; the summary; the three flags
//
// In "flat", encoder reads the whole tensor, summary reads encoder, and policy, with an output for each action, and
// value read summary.
//
// In "afterstates", encoder embeds each group of a position's features, summary reads the sum of each kind of group's
// codes, and judge reads summary. Policy reads the judge of the position that an action leads to, and value that of
// the present one.
package policynet
