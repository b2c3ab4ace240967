package llm

// Offer describes a provider to someone who is choosing one.
type Offer struct {
	// Provider is the part of a model's name before the slash.
	Provider string
	// DefaultModel and DefaultURL are empty for a provider that has none.
	DefaultModel, DefaultURL string
	KeyVariable              string
}

// Offers lists the providers in order of preference.
func Offers() []Offer {
	var offers []Offer
	for _, p := range providers {
		offers = append(offers, Offer{p.name, p.defaultModel, p.defaultURL, p.keyVariables[0]})
	}
	return offers
}
