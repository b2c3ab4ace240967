package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"approxima/internal/journey"
)

// leastLoadTime keeps a short step timeout from giving up on an app that is warming up.
const leastLoadTime = 30 * time.Second

// beginLeaving lets what the last action sent arrive before the page is left.
func (a *attempt) beginLeaving() (*tab, error) {
	t, err := a.page.currentTab()
	if err != nil {
		return nil, err
	}
	if peek(a.page, func() bool { return t.unreachable != "" || a.page.since.at.IsZero() }) {
		return t, a.begin()
	}
	if err := a.until(a.begin); err != nil {
		return nil, err
	}
	return a.root.tab, nil
}

func (a *attempt) open() error {
	address, err := url.Parse(a.op.Value())
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return finalFault(journey.Unsure, "%s is no http or https address", journey.Quote(a.op.Value()))
	}
	t, err := a.beginLeaving()
	if err != nil {
		return err
	}
	limit := max(a.timeout, leastLoadTime)
	ctx, cancel := context.WithTimeoutCause(a.ctx, limit, finalFault(journey.Broken, "%s did not answer within %s; check that the app is running", address, limit))
	defer cancel()
	if a.op.How == journey.InNewTab {
		if t, err = a.page.openTab(ctx); err != nil {
			return err
		}
		a.page.update(func() { t.unannounced, t.frame(t.mainID()).requestedAt = false, time.Time{} })
	}
	arrived, err := send(t.session, page.Navigate, page.NavigateParams{URL: a.op.Value()}).wait(ctx)
	if err != nil || arrived.IsDownload {
		return err
	}
	if err := a.page.await(ctx, func() bool {
		return t.frame(t.mainID()).startedAt.IsZero() || t.closed || t.crashed || a.page.dialog != nil
	}); err != nil {
		return err
	}
	if barrier := peek(a.page, func() string {
		return cmp.Or(t.barrier, a.page.connection.barrierBehind(address.String(), arrived.ErrorText))
	}); barrier != "" {
		return finalFault(journey.Broken, "%s", barrier)
	}
	// An answer with an error status and no body is still the app's answer.
	if arrived.ErrorText != "" && arrived.ErrorText != "net::ERR_HTTP_RESPONSE_CODE_FAILURE" {
		return finalFault(journey.Broken, "could not reach %s (%s); check that the app is running and that --url names it", address, arrived.ErrorText)
	}
	status := peek(a.page, func() int { return t.status })
	a.outcome.Evidence.Seen = fmt.Sprint("HTTP ", status)
	if status >= 502 && status <= 504 {
		return finalFault(journey.Broken, "could not reach the app behind %s (HTTP %d); check that it is running", address, status)
	}
	return nil
}

// unreachable is the fault of a tab that shows the browser's error page.
func (a *attempt) unreachable(t *tab, address string) error {
	if barrier := peek(a.page, func() string { return t.barrier }); barrier != "" {
		return finalFault(journey.Broken, "%s", barrier)
	}
	if status := peek(a.page, func() int { return t.status }); status >= 400 {
		return finalFault(journey.Mismatch, "%s answered HTTP %d with no page", address, status)
	}
	return finalFault(journey.Broken, "could not reach %s; check that the app is running", address)
}

func (a *attempt) travel() error {
	t, err := a.beginLeaving()
	if err != nil {
		return err
	}
	ctx, cancel := t.watching(a.ctx, a.answerTime(), nil)
	defer cancel()
	b := &batch{session: t.session}
	// The browser answers before it begins, and until then the old page must not be read.
	expect := func() { a.page.update(func() { t.frame(t.mainID()).requestedAt = time.Now() }) }
	if a.op.Kind == journey.Reload {
		expect()
		add(b, page.Reload, page.ReloadParams{})
		return ignoreInterruption(b.wait(ctx))
	}
	history, err := send(t.session, page.GetNavigationHistory, cdp.Empty{}).wait(ctx)
	if err != nil {
		return err
	}
	index := int(history.CurrentIndex) + map[journey.Kind]int{journey.Back: -1, journey.Forward: 1}[a.op.Kind]
	if index < 0 || index >= len(history.Entries) || history.Entries[index].URL == "about:blank" {
		return finalFault(journey.Missing, "there is no page to go %s to", a.op.Kind)
	}
	expect()
	add(b, page.NavigateToHistoryEntry, page.NavigateToHistoryEntryParams{EntryID: history.Entries[index].ID})
	return ignoreInterruption(b.wait(ctx))
}

const largestViewport = 4096

func (a *attempt) resize() error {
	size, known := map[string]viewport{"mobile": mobile, "desktop": desktop}[a.op.Value()]
	if !known && len(a.op.Values) == 2 {
		width, widthErr := strconv.ParseInt(a.op.Values[0], 10, 64)
		height, heightErr := strconv.ParseInt(a.op.Values[1], 10, 64)
		size = viewport{width, height, peek(a.page, func() bool { return a.page.viewport.touch })}
		known = errors.Join(widthErr, heightErr) == nil && min(width, height) >= 100 && max(width, height) <= largestViewport
	}
	if !known {
		return finalFault(journey.Unsure, "a viewport is mobile, desktop, or a width and a height from 100 to %d", largestViewport)
	}
	if err := a.until(a.begin); err != nil {
		return err
	}
	a.page.update(func() { a.page.viewport = size })
	return cmp.Or(a.deliver(func(b *batch) { b.resize(size) }), ignoreInterruption(a.tell(a.root.world, "afterPaint")))
}
