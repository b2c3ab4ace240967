package browser

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/cdproto/target"

	"approxima/internal/journey"
)

const (
	largestLogin = 8 << 20
	loginTimeout = 30 * time.Second
)

var (
	//go:embed storage/values.js
	valuesScript string
	//go:embed storage/storage.js
	storageScript string

	errLoginTooLarge = fmt.Errorf("the cookies and storage are larger than the %d MiB that a saved login holds; use an account with less data", largestLogin>>20)
	errSlowStorage   = fmt.Errorf("the browser's storage did not answer within %s", loginTimeout)
)

// loginState is a journey.Login's State.
type loginState struct {
	Cookies []*network.CookieParam `json:"cookies"`
	Origins []storedOrigin         `json:"origins,omitempty"`
}

// storedOrigin is a SavedOrigin of storage/storage.js.
type storedOrigin struct {
	Origin    string   `json:"origin"`
	Local     [][2]any `json:"local"`
	Session   [][2]any `json:"session"`
	Databases []any    `json:"databases"`
	LeftOut   []string `json:"left_out,omitempty"`
}

// noteOrigin remembers where storage may have been written. A frame of another
// site is left out: its storage is partitioned, and out of reach from a tab.
func (t *tab) noteOrigin(shown *cdp.Frame) {
	address, err := url.Parse(shown.SecurityOrigin)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" {
		return
	}
	site := shown.DomainAndRegistry
	if site == "" {
		site = address.Hostname()
	}
	if shown.ID == t.mainID() {
		t.site = site
	}
	if site == t.site && !slices.Contains(t.page.origins, shown.SecurityOrigin) {
		t.page.origins = append(t.page.origins, shown.SecurityOrigin)
	}
}

// SaveLogin reads the cookies of every host, and the local storage, session storage and IndexedDB of every origin that the page has been on.
// Session storage is that of the current tab. A record that no script may copy, such as a CryptoKey that is not extractable, is left out.
func (p *Page) SaveLogin(ctx context.Context) (journey.Login, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, loginTimeout, errSlowStorage)
	defer cancel()
	origins, err := p.readOrigins(ctx)
	for errors.Is(err, errInterrupted) {
		origins, err = p.readOrigins(ctx)
	}
	if err != nil {
		return journey.Login{}, fmt.Errorf("saving the login: %w", err)
	}
	jar, err := send(p.browser.root, storage.GetCookies, storage.GetCookiesParams{BrowserContextID: p.contextID}).wait(ctx)
	if err != nil {
		return journey.Login{}, fmt.Errorf("saving the login: %w", err)
	}
	state := loginState{Origins: origins}
	for _, c := range jar.Cookies {
		if c.PartitionKeyOpaque {
			continue
		}
		// A domain with no leading dot makes a host-only cookie, as it was.
		kept := &network.CookieParam{
			Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, Secure: c.Secure, HTTPOnly: c.HTTPOnly, SameSite: c.SameSite,
			Priority: c.Priority, SourceScheme: c.SourceScheme, SourcePort: c.SourcePort, PartitionKey: c.PartitionKey,
		}
		if !c.Session {
			kept.Expires = cdp.TimeSinceEpoch(c.Expires)
		}
		state.Cookies = append(state.Cookies, kept)
	}
	encoded, err := json.Marshal(state)
	if err == nil && len(encoded) > largestLogin {
		err = errLoginTooLarge
	}
	if err != nil {
		return journey.Login{}, fmt.Errorf("saving the login: %w", err)
	}
	return journey.Login{State: encoded, Secrets: state.tokens()}, nil
}

// IsEmptyLogin reports whether a login has no cookie and no storage.
func IsEmptyLogin(login journey.Login) bool {
	var state loginState
	return json.Unmarshal(login.State, &state) != nil || len(state.Cookies)+len(state.Origins) == 0
}

// LeftOutOfLogin describes what a login could not keep.
func LeftOutOfLogin(login journey.Login) []string {
	var state loginState
	_ = json.Unmarshal(login.State, &state) // What cannot be read tells of nothing.
	var all []string
	for _, stored := range state.Origins {
		for _, what := range stored.LeftOut {
			all = append(all, what+" of "+stored.Origin)
		}
	}
	return all
}

// readOrigins reads the origin that is shown in place, and the others backstage.
func (p *Page) readOrigins(ctx context.Context) ([]storedOrigin, error) {
	var shown *world
	var origins []string
	var address string
	var fault error
	err := p.await(ctx, func() bool {
		t := p.front()
		switch {
		case t == nil:
			fault = errNoTab
		case t.crashed:
			fault = errTabCrashed
		case p.dialog != nil:
			fault = errors.New("a dialog is open")
		case t.frame(t.mainID()).startedAt.IsZero():
			shown, origins, address = t.frame(t.mainID()).world, slices.Clone(p.origins), t.url
		}
		return fault != nil || shown != nil || len(p.origins) == 0
	})
	if err = errors.Join(err, fault); err != nil {
		return nil, err
	}
	var all []storedOrigin
	var stage *backstage
	room := largestLogin
	for _, origin := range origins {
		var read json.RawMessage
		if strings.HasPrefix(address, origin+"/") {
			read, err = callStorage(ctx, shown.session, shown.uniqueID, "readStorage", room)
		} else {
			if stage == nil {
				if stage, err = p.popBackstage(ctx, shown); stage != nil {
					defer func() {
						send(p.browser.root, target.CloseTarget, target.CloseTargetParams{TargetID: stage.target}).drop()
					}()
				}
			}
			if err == nil {
				err = stage.visit(ctx, origin)
			}
			if err == nil {
				read, err = callStorage(ctx, stage.session, "", "readStorage", room)
			}
		}
		if isRefusal(err) && peek(p, func() bool { return shown.gone || !shown.tab.frame(shown.frameID).startedAt.IsZero() }) {
			return nil, errInterrupted
		}
		var stored *storedOrigin
		if err == nil {
			err = json.Unmarshal(read, &stored)
		}
		if err != nil {
			return nil, fmt.Errorf("reading the storage of %s: %w", origin, err)
		}
		if stored == nil {
			return nil, errLoginTooLarge
		}
		if len(stored.Local)+len(stored.Session)+len(stored.Databases) > 0 {
			all, room = append(all, *stored), room-len(read)
		}
	}
	return all, nil
}

// popBackstage opens a pop-up, since only that gets a copy of its opener's session storage, for every origin.
func (p *Page) popBackstage(ctx context.Context, opener *world) (*backstage, error) {
	defer p.update(func() { p.since.tabAwaitedAt = time.Time{} })
	opening, refuse := context.WithCancelCause(ctx)
	defer refuse(nil)
	return p.openBackstage(opening, func() error {
		// The script ends only once the pop-up has been let run.
		go func() {
			answer, err := send(opener.session, runtime.Evaluate, runtime.EvaluateParams{Expression: "!!open()", UniqueContextID: opener.uniqueID}).wait(opening)
			if err == nil && string(answer.Result.Value) != "true" {
				err = errors.New("the page's sandbox allows no pop-up, which is needed for an origin that it has left")
			}
			if err != nil {
				refuse(err)
			}
		}()
		return nil
	})
}

// RestoreLogin puts a login into a page that has opened nothing yet. It is
// written once, so what the app then clears stays cleared.
func (p *Page) RestoreLogin(ctx context.Context, login journey.Login) error {
	ctx, cancel := context.WithTimeoutCause(ctx, loginTimeout, errSlowStorage)
	defer cancel()
	if len(login.State) > largestLogin {
		return fmt.Errorf("restoring the login: %w", errLoginTooLarge)
	}
	var state loginState
	// The decoder's own words may quote a token.
	if json.Unmarshal(login.State, &state) != nil || slices.Contains(state.Cookies, nil) {
		return errors.New("the saved login cannot be read; remove it with approxima credential forget")
	}
	var err error
	if len(state.Cookies) > 0 {
		_, err = send(p.browser.root, storage.SetCookies, storage.SetCookiesParams{Cookies: state.Cookies, BrowserContextID: p.contextID}).wait(ctx)
	}
	if err == nil && len(state.Origins) > 0 {
		err = p.writeOrigins(ctx, state.Origins)
	}
	if err != nil {
		return fmt.Errorf("restoring the login: %w", err)
	}
	return nil
}

// writeOrigins works in the page's own tab, to which session storage belongs.
func (p *Page) writeOrigins(ctx context.Context, origins []storedOrigin) error {
	t, err := p.currentTab()
	if err != nil {
		return err
	}
	p.update(func() { t.isBackstage = true })
	defer p.update(func() { t.isBackstage = false })
	stage, err := p.openBackstage(ctx, func() error {
		_, err := send(p.browser.root, target.AttachToTarget, target.AttachToTargetParams{TargetID: t.id, Flatten: new(true)}).wait(ctx)
		return err
	})
	if err != nil {
		return err
	}
	for _, stored := range origins {
		// A login may have been sent to a server by anyone who can edit a credential.
		if !strings.HasPrefix(stored.Origin, "http://") && !strings.HasPrefix(stored.Origin, "https://") {
			return fmt.Errorf("%s is no http or https origin", journey.Quote(stored.Origin))
		}
		if err = stage.visit(ctx, stored.Origin); err == nil {
			_, err = callStorage(ctx, stage.session, "", "writeStorage", stored)
		}
		if err != nil {
			return fmt.Errorf("writing the storage of %s: %w", stored.Origin, err)
		}
	}
	if err := stage.visit(ctx, "about:blank"); err != nil {
		return err
	}
	if err := p.await(ctx, func() bool { return t.url == "about:blank" }); err != nil {
		return err
	}
	// The browser refuses for the moment in which it swaps documents.
	for {
		if _, err = send(t.session, page.ResetNavigationHistory, cdp.Empty{}).wait(ctx); !isRefusal(err) {
			break
		}
	}
	if err == nil {
		_, err = send(p.browser.root, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: stage.session.id}).wait(ctx)
	}
	return err
}
