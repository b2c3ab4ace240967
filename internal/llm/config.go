package llm

import (
	"context"
	"time"
)

// Config chooses a model.
type Config struct {
	// Model is "PROVIDER/NAME". Empty picks the default model of the first
	// provider whose key is set.
	Model string
	// BaseURL replaces the provider's address. local/ needs it.
	BaseURL string
	// Price replaces the listed price.
	Price *Price
	// Getenv reads keys and base URLs. With nil, none is set.
	Getenv func(string) string
	// Sleep waits between attempts. With nil, real time passes.
	Sleep func(context.Context, time.Duration) error
}

// New returns the configured model. It sends nothing.
func New(Config) (Model, error) { return nil, ErrNoModel }
