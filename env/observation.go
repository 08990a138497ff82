package env

import "github.com/patience/patience/internal/suggest"

// An Observation names a way to describe a position to a network.
type Observation string

// The observations.
const (
	// ObservationDense is the tensor of [Dense].
	ObservationDense Observation = "dense"
	// ObservationBuried is the tensor of [Buried].
	ObservationBuried Observation = "buried"
	// ObservationCards is the row of a [CardsSpace].
	ObservationCards Observation = "cards"
)

// ParseObservation returns the observation of the given name.
func ParseObservation(name string) (Observation, error) {
	return suggest.OneOf("observation", name, ObservationDense, ObservationBuried, ObservationCards)
}
