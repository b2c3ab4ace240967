package browser

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/page"

	"approxima/internal/journey"
)

// Protect applies a guard to every document of the page, now and later. Texts that were hidden once stay hidden.
func (p *Page) Protect(guard journey.Guard) {
	var sessions []session
	p.update(func() {
		if !slices.Equal(guard.Hidden, p.guard.Hidden) {
			sessions = slices.Clone(p.sessions)
		}
		p.guard = guard
	})
	// A session runs its commands in order, so whatever is asked of it next finds the masks in place.
	for _, attached := range sessions {
		send(attached, page.AddScriptToEvaluateOnNewDocument, maskScript(guard.Hidden)).drop()
	}
}

func maskScript(hidden []string) page.AddScriptToEvaluateOnNewDocumentParams {
	texts, _ := json.Marshal(hidden) // Strings always encode.
	return page.AddScriptToEvaluateOnNewDocumentParams{Source: fmt.Sprintf("approxima('hide', %s)", texts), WorldName: worldName, RunImmediately: new(true)}
}

// mayType asks the guard before text is sent to the document at address.
func (a *attempt) mayType(text, address string, isPassword bool) error {
	if ask := a.page.guard.Typing; ask != nil && text != "" {
		if err := ask(text, address, isPassword); err != nil {
			return finalFault(journey.Unsure, "%s", err)
		}
	}
	lower := strings.ToLower(text)
	a.typesSecret = a.typesSecret || slices.ContainsFunc(a.page.guard.Hidden, func(hidden string) bool { return strings.Contains(lower, strings.ToLower(hidden)) })
	// A dropdown may have been opened before it turns out to need typing.
	a.lookAway()
	return nil
}

// lookAway keeps a secret out of frames and pictures while it is typed, since a mask knows it only once it is whole.
func (a *attempt) lookAway() {
	if a.typesSecret && a.hasLookedBefore {
		a.page.camera.shut()
	}
}

func (a *attempt) lookAgain() {
	if !a.typesSecret || !a.hasLookedBefore {
		return
	}
	// A screenshot draws the page anew, but a film, even one that begins later, may have a frame from before the last key.
	if a.page.illustrates.Load() {
		_, _ = a.page.capture(a.ctx, resultShot) // It returns once that key has been drawn, masked.
	}
	a.page.camera.reopen()
	if f := a.page.film.Load(); f != nil {
		f.catchUp()
	}
}
