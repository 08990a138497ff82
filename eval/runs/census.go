package runs

// A Census counts what keeps an agent's deals from being a fresh sample of the game's, and its
// illegal actions.
type Census struct {
	// Episodes is the number of deals played, and Distinct the number that differ.
	Episodes, Distinct int
	// Effective is the number of independent deals that the episodes are worth, if games on the
	// same deal end alike: Kish's effective sample size.
	Effective float64
	// Screened, Winnable and Mined count the episodes on such deals that came from a file.
	Screened, Winnable, Mined int
	// TrainedOn counts the episodes on deals that the agent's model was trained on, or may have
	// been. Unsure counts the latter, which a model or an ancestor with no record of its deals names.
	TrainedOn, Unsure int
	// Illegal sums [Episode.Illegal].
	Illegal int
}
