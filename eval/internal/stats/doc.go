// Package stats holds the intervals and tests behind the tables. Every interval is at 95%, and every test two-sided.
//
// # Score intervals
//
// A score interval holds each value from which the observed mean is within 1.96 standard errors, where the error is that
// of the likeliest distribution with that value as its mean. That distribution may have deals of a kind that the sample
// missed. For a rate this is Wilson's interval, and for paired rates Tango's. Cards and methods have the same
// construction, with Owen's empirical likelihood for the distribution. So an interval for cards allows for an unseen deal
// that one agent clears and the other cannot begin: with 104 cards and 500 deals, about 0.8 cards either way.
//
// Each end of the interval of a product of two rates adds, in quadrature, what their intervals give on that side.
//
// # Methods
//
// Seeds and deals are both samples. The spread of the seeds' rates already holds the luck of single games, so resampling
// the deals as well would count that twice. The variance is therefore split as in a two-way analysis of variance:
//
//   - The seeds' part is the variance of their rates, over their number; for the IQM, of the winsorized rates (Yuen).
//   - The deals' part is the variance of the deals' rates, over their number, less the luck of single games (unless the
//     seeds tie, and so show none). For a difference it is of the deals' differences, so deals that are hard for both cancel.
//
// The seeds' part has Student's interval, with Satterthwaite's degrees of freedom, and the deals' part is widened on either
// side to the score interval. A difference adds the two in quadrature, since pooling them would let the many deals hide how
// little a few seeds say. Its p is the level at which that interval reaches zero, and no less than the chance that all the
// deals which part the methods go one way. Where only the seeds vary, that is Welch's test.
//
// A single method has Wilson's interval, for the number of independent games that would leave it as uncertain, and no
// narrower than the deals' part.
package stats
