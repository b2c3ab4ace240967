package catalog

import "github.com/google/uuid"

// NewID sorts by time. It fails only if the system has no randomness.
func NewID() string { return uuid.Must(uuid.NewV7()).String() }
