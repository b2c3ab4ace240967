package store

import (
	"context"
	"fmt"
	"time"

	"approxima/internal/catalog"
)

const (
	selectTokens = `SELECT id, name, created_at, last_used_at FROM tokens WHERE NOT revoked`
	// maxCookies is how many browsers one token keeps signed in.
	maxCookies = 100
)

func tokenColumns(t *catalog.Token) []any {
	return []any{&t.ID, &t.Name, inMillis{&t.CreatedAt}, ifEver{&t.LastUsedAt}}
}

// Tokens lists those that are not revoked, the oldest first.
func (s *Store) Tokens(ctx context.Context) ([]catalog.Token, error) {
	return listOf(ctx, s, "the tokens", tokenColumns, selectTokens+` ORDER BY rowid`)
}

// TokenByHash reads a token that is not revoked.
func (s *Store) TokenByHash(ctx context.Context, hash []byte) (catalog.Token, error) {
	return oneOf(ctx, s, "the token", tokenColumns, selectTokens+` AND hash = ?`, hash)
}

// TokenByCookie reads the token that a browser signed in with, while both are good.
func (s *Store) TokenByCookie(ctx context.Context, hash []byte, now time.Time) (catalog.Token, error) {
	return oneOf(ctx, s, "the token", tokenColumns,
		selectTokens+` AND id = (SELECT token_id FROM token_cookies WHERE hash = ? AND expires_at > ?)`, hash, now.UnixMilli())
}

// HadToken reports whether there ever was a token with a hash or, given nil, any token.
func (s *Store) HadToken(ctx context.Context, hash []byte) (bool, error) {
	return oneOf(ctx, s, "the tokens", itself[bool], `SELECT EXISTS (SELECT 1 FROM tokens WHERE ? OR hash = ?)`, hash == nil, hash)
}

// AddToken stores a token under the hash of its secret.
func (s *Store) AddToken(ctx context.Context, token catalog.Token, hash []byte) error {
	return s.alter(ctx, "the token", `INSERT INTO tokens (id, name, hash, created_at) VALUES (?, ?, ?, ?)`,
		token.ID, token.Name, hash, token.CreatedAt.UnixMilli())
}

// TouchToken notes that a token was used.
func (s *Store) TouchToken(ctx context.Context, id string, now time.Time) error {
	return s.alter(ctx, "the token", `UPDATE tokens SET last_used_at = ? WHERE id = ?`, now.UnixMilli(), id)
}

// RevokeToken ends a token, and so its cookies.
func (s *Store) RevokeToken(ctx context.Context, id string) error {
	return s.alter(ctx, "the token", `UPDATE tokens SET revoked = true WHERE id = ? AND NOT revoked`, id)
}

// AddCookie signs a browser in. Past maxCookies, the token's oldest is signed out.
func (s *Store) AddCookie(ctx context.Context, hash []byte, tokenID string, expires time.Time) error {
	err := s.withStatements(ctx, nil, func(db *statements) error {
		err := db.exec(ctx, `DELETE FROM token_cookies WHERE hash IN (
			SELECT hash FROM token_cookies WHERE token_id = ? ORDER BY expires_at DESC LIMIT -1 OFFSET ?)`, tokenID, maxCookies-1)
		if err != nil {
			return err
		}
		return db.exec(ctx, `INSERT INTO token_cookies (hash, token_id, expires_at) VALUES (?, ?, ?)`, hash, tokenID, expires.UnixMilli())
	})
	if err != nil {
		return fmt.Errorf("save a sign-in: %w", err)
	}
	return nil
}

// DeleteCookie signs a browser out.
func (s *Store) DeleteCookie(ctx context.Context, hash []byte) error {
	return s.alter(ctx, "the sign-in", `DELETE FROM token_cookies WHERE hash = ?`, hash)
}
