// Package access makes, checks and revokes the tokens that admit people and programs to a server.
package access

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/google/uuid"

	"approxima/internal/catalog"
	"approxima/store"
)

const (
	maxTokens = 1000
	maxName   = 100
	// secretPrefix lets people and scanners tell a token that has strayed.
	secretPrefix = "apx_"
)

// Shape matches what can be a token: one that is made here, or one that an operator supplies.
var Shape = regexp.MustCompile(`^[!-~]{24,200}$`)

// Tokens are those of one data folder, which other processes may change too.
type Tokens struct {
	store *store.Store
	now   func() time.Time

	mutex sync.Mutex
	// ended is closed, and replaced, whenever this process ends a token or a cookie.
	ended chan struct{}
	// touched is when each token's use was last written.
	touched map[string]time.Time
	// failures have been counted since failuresSince.
	failures      int
	failuresSince time.Time
}

// New takes a clock, or nil for the real one.
func New(s *store.Store, now func() time.Time) *Tokens {
	if now == nil {
		now = time.Now
	}
	return &Tokens{store: s, now: now, ended: make(chan struct{}), touched: map[string]time.Time{}}
}

// hashOf needs no salt or stretching, since no secret is chosen from a small set.
func hashOf(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}

// Tokens lists those that are not revoked.
func (t *Tokens) Tokens(ctx context.Context) ([]catalog.Token, error) { return t.store.Tokens(ctx) }

// CreateToken is the only time that a token's secret is known.
func (t *Tokens) CreateToken(ctx context.Context, name string) (catalog.NewToken, error) {
	return t.add(ctx, strings.TrimSpace(name), secretPrefix+rand.Text())
}

func (t *Tokens) add(ctx context.Context, name, secret string) (catalog.NewToken, error) {
	if name == "" || utf8.RuneCountInString(name) > maxName || strings.ContainsFunc(name, unicode.IsControl) {
		return catalog.NewToken{}, catalog.Invalid{"name": fmt.Sprintf("Name who or what will use it, in one line of at most %d characters.", maxName)}
	}
	token := catalog.Token{ID: uuid.NewString(), Name: name, CreatedAt: t.now().UTC().Truncate(time.Millisecond)}
	err := t.store.Atomically(ctx, func(s *store.Store) error {
		others, err := s.Tokens(ctx)
		switch {
		case err != nil:
			return err
		case len(others) >= maxTokens:
			return catalog.Refused(fmt.Sprintf("There are %d tokens already. Revoke one first.", maxTokens))
		case slices.ContainsFunc(others, func(other catalog.Token) bool { return strings.EqualFold(other.Name, name) }):
			return catalog.Invalid{"name": "Another token has this name. Choose a new name, or revoke that token."}
		}
		return s.AddToken(ctx, token, hashOf(secret))
	})
	if err != nil {
		return catalog.NewToken{}, err
	}
	return catalog.NewToken{Token: token, Secret: secret}, nil
}

// Prepare gives a server that requires tokens a way in. It adds supplied, unless that is empty or was added
// before. Otherwise, in a folder that has never had a token, it makes one and returns its secret.
func (t *Tokens) Prepare(ctx context.Context, supplied string) (first string, err error) {
	var hash []byte
	if supplied != "" {
		hash = hashOf(supplied)
	}
	if had, err := t.store.HadToken(ctx, hash); err != nil || had {
		return "", err
	}
	if supplied != "" {
		_, err := t.add(ctx, "From the server's variable ("+rand.Text()[:4]+")", supplied)
		return "", err
	}
	token, err := t.CreateToken(ctx, "First token")
	return token.Secret, err
}

// RevokeToken ends a token, with its cookies and streams.
func (t *Tokens) RevokeToken(ctx context.Context, id string) error {
	defer t.announceEnd()
	return t.store.RevokeToken(ctx, id)
}

func (t *Tokens) announceEnd() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	close(t.ended)
	t.ended = make(chan struct{})
}
