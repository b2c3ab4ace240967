package access

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"time"

	"approxima/internal/catalog"
)

const (
	// CookieLife is how long a browser stays signed in.
	CookieLife = 30 * 24 * time.Hour
	// MaxFailures is how many wrong tokens a minute get an ordinary refusal.
	MaxFailures = 30
	// recheckInterval is how soon a stream notices that another process revoked its token.
	recheckInterval = time.Second
	// touchPatience keeps a read from waiting long behind a large write.
	touchPatience = 200 * time.Millisecond
)

// Pass is what a request presents: a token's secret, or else a cookie.
type Pass struct{ Secret, Cookie string }

// Check returns the token behind a pass, or catalog.ErrNotFound.
func (t *Tokens) Check(ctx context.Context, pass Pass) (catalog.Token, error) {
	token, err := t.find(ctx, pass)
	if now := t.now(); err == nil && t.dueForTouch(token.ID, now) {
		ctx, cancel := context.WithTimeout(ctx, touchPatience)
		defer cancel()
		_ = t.store.TouchToken(ctx, token.ID, now) // A full disk must not lock out those who could clear it.
	}
	return token, err
}

func (t *Tokens) find(ctx context.Context, pass Pass) (catalog.Token, error) {
	if pass.Cookie != "" {
		return t.store.TokenByCookie(ctx, hashOf(pass.Cookie), t.now())
	}
	return t.store.TokenByHash(ctx, hashOf(pass.Secret))
}

func (t *Tokens) dueForTouch(id string, now time.Time) bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	due := now.Sub(t.touched[id]) >= time.Minute
	if due {
		t.touched[id] = now
	}
	return due
}

// Fail counts a wrong token, and returns how many there were in the current minute.
func (t *Tokens) Fail() int {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if now := t.now(); now.Sub(t.failuresSince) >= time.Minute {
		t.failures, t.failuresSince = 0, now
	}
	t.failures++
	return t.failures
}

// SignIn starts a browser's session. A browser sends the cookie to every port of the host, and so to any app
// under test there. The proof stays in the dashboard's own origin, and no change is made without it.
func (t *Tokens) SignIn(ctx context.Context, token catalog.Token) (cookie, proof string, err error) {
	proof = rand.Text()
	cookie = CookieOf(proof)
	return cookie, proof, t.store.AddCookie(ctx, hashOf(cookie), token.ID, t.now().Add(CookieLife))
}

// CookieOf is the cookie that a proof goes with. The proof cannot be worked out from it.
func CookieOf(proof string) string { return hex.EncodeToString(hashOf(proof)) }

// SignOut ends a cookie, with its streams.
func (t *Tokens) SignOut(ctx context.Context, cookie string) error {
	defer t.announceEnd()
	if err := t.store.DeleteCookie(ctx, hashOf(cookie)); !errors.Is(err, catalog.ErrNotFound) {
		return err
	}
	return nil
}

// While returns a context that ends once the pass is no longer good.
func (t *Tokens) While(ctx context.Context, pass Pass) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	ended := t.nextEnd()
	go func() {
		defer cancel()
		for {
			select {
			case <-ctx.Done():
				return
			case <-ended:
				ended = t.nextEnd()
			case <-time.After(recheckInterval):
			}
			if _, err := t.find(ctx, pass); errors.Is(err, catalog.ErrNotFound) {
				return
			}
		}
	}()
	return ctx, cancel
}

func (t *Tokens) nextEnd() <-chan struct{} {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.ended
}

type holderKey struct{}

// WithHolder notes the token that admitted a request.
func WithHolder(ctx context.Context, token catalog.Token) context.Context {
	return context.WithValue(ctx, holderKey{}, token)
}

// Holder is the token that admitted a request. Its ID is empty where none was required.
func Holder(ctx context.Context) catalog.Token {
	token, _ := ctx.Value(holderKey{}).(catalog.Token)
	return token
}
