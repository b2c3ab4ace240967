package catalog

import "time"

// Token admits its holder to a server. Its secret is not kept.
type Token struct {
	ID         string    `json:"id"`
	Name       string    `json:"name"`
	CreatedAt  time.Time `json:"created_at"`
	LastUsedAt time.Time `json:"last_used_at,omitzero" doc:"To the minute. Left out if it was never used"`
}

// TokenFields ask for a new token.
type TokenFields struct {
	Name string `json:"name" doc:"Who or what will use it"`
}

// NewToken is a token as it is shown once, when it is made.
type NewToken struct {
	Token
	Secret string `json:"token"`
}
