package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
)

// backstage is a session in which every address gives an empty page, so that
// an origin's storage can be reached without a request to it.
type backstage struct {
	session session
	target  target.ID
	loaded  chan struct{}
}

// The icon keeps the browser from asking for one.
const emptyPage = `<!doctype html><link rel="icon" href="data:,">`

// openBackstage takes the session that attach brings about, which is thus never one of the page's tabs.
func (p *Page) openBackstage(ctx context.Context, attach func() error) (*backstage, error) {
	stage := &backstage{loaded: make(chan struct{}, 1)}
	p.update(func() { p.awaitedStage = stage })
	defer p.update(func() { p.awaitedStage = nil })
	if err := attach(); err != nil {
		return nil, err
	}
	if err := p.await(ctx, func() bool { return p.awaitedStage == nil }); err != nil {
		return nil, err
	}
	stage.session.listen(func(message *cdproto.Message) {
		on(message, fetch.RequestPaused, func(event fetch.EventRequestPaused) {
			go func() {
				send(stage.session, fetch.FulfillRequest, fetch.FulfillRequestParams{
					RequestID: event.RequestID, ResponseCode: http.StatusOK, Body: []byte(emptyPage),
					ResponseHeaders: []*fetch.HeaderEntry{{Name: "Content-Type", Value: "text/html"}, {Name: "Cache-Control", Value: "no-store"}},
				}).drop()
			}()
		})
		on(message, page.FrameNavigated, func(page.EventFrameNavigated) {
			select {
			case stage.loaded <- struct{}{}:
			default:
			}
		})
	})
	b := &batch{session: stage.session}
	add(b, page.Enable, page.EnableParams{})
	add(b, network.Enable, network.EnableParams{})
	add(b, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true})
	add(b, fetch.Enable, fetch.EnableParams{})
	add(b, runtime.RunIfWaitingForDebugger, cdp.Empty{})
	return stage, b.wait(ctx)
}

// claimsBackstage reports whether a new session is the one that openBackstage awaits.
func (p *Page) claimsBackstage(attached session, id target.ID) bool {
	stage := p.awaitedStage
	if stage == nil {
		return false
	}
	stage.session, stage.target, p.awaitedStage = attached, id, nil
	p.sessions = append(p.sessions, attached)
	return true
}

func (s *backstage) visit(ctx context.Context, address string) error {
	select {
	case <-s.loaded:
	default:
	}
	arrived, err := send(s.session, page.Navigate, page.NavigateParams{URL: address}).wait(ctx)
	if err != nil {
		return err
	}
	if arrived.ErrorText != "" {
		return errors.New(arrived.ErrorText)
	}
	select {
	case <-s.loaded:
		return nil
	case <-s.session.conn.lost:
		return errBrowserGone
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// callStorage runs a function of storage/storage.js in a world, or with none in the session's own.
func callStorage(ctx context.Context, in session, worldID, function string, argument any) (json.RawMessage, error) {
	encoded, err := json.Marshal(argument)
	if err != nil {
		return nil, err
	}
	// As text, since the protocol refuses values that are nested deep.
	quoted, _ := json.Marshal(string(encoded)) // Strings always encode.
	answer, err := send(in, runtime.Evaluate, runtime.EvaluateParams{
		Expression:      fmt.Sprintf("(async () => {\n'use strict';\n%s%sreturn JSON.stringify(await %s(JSON.parse(%s)) ?? null);\n})()", valuesScript, storageScript, function, quoted),
		UniqueContextID: worldID, AwaitPromise: new(true), ReturnByValue: new(true), Silent: new(true),
	}).wait(ctx)
	if err != nil {
		return nil, err
	}
	if answer.ExceptionDetails != nil {
		reason, _, _ := strings.Cut(exceptionText(answer.ExceptionDetails), "\n")
		return nil, errors.New(reason)
	}
	var text string
	err = json.Unmarshal(answer.Result.Value, &text)
	return json.RawMessage(text), err
}
