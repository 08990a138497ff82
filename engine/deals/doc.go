// Package deals makes the deals that games start from: shuffles, shuffles less those that are plainly lost, deals built
// to be winnable, PySolFC's game numbers, and the deals of a game file.
//
// Each index of a screened source has a random stream of its own, and its deal is the first shuffle of that stream to
// pass. So every shuffle that passes is as likely as any other, and every index costs the same. The share that passes is
// counted on a sample that the rules fix, apart from every split and seed; see [ScreenSample].
//
// Winnable deals are made by playing backwards from the won game. Each foundation gets a random rate: a number from 1 to
// 16, raised to the level's skew. Each step either undoes a tableau move, by sending a card that lies on a parent to a pile
// with room, or takes a card off a foundation chosen by the rates. That card lands on a free parent 85% of the time if
// there is one, and otherwise on a pile with room. With more skew the last Kings land higher, and with more moves undone
// more cards must be moved before they can go home. From easy to hard the skew is 1, 2 and 3, and the chance of undoing a
// move 14%, 25% and 40%.
package deals
