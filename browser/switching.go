package browser

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"approxima/internal/compare"
	"approxima/internal/journey"
)

func (a *attempt) switchTab() error {
	if current, err := a.page.currentTab(); err == nil && peek(a.page, func() bool { return current.unreachable != "" }) {
		return a.showTab()
	}
	return a.until(a.showTab)
}

func (a *attempt) showTab() error {
	p := a.page
	chosen, err := a.chosenTab()
	if err != nil {
		return err
	}
	a.lookBefore()
	a.outcome.Acted = true
	ctx, cancel := context.WithTimeoutCause(a.ctx, a.answerTime(), errFrozen)
	defer cancel()
	if a.op.How == journey.Close {
		send(p.browser.root, target.CloseTarget, target.CloseTargetParams{TargetID: chosen.id}).drop()
		return p.await(ctx, func() bool { return chosen.closed })
	}
	p.update(func() {
		p.visits = append(slices.DeleteFunc(p.visits, func(t *tab) bool { return t == chosen }), chosen)
		// What another tab showed for a moment is no evidence about this one.
		for w := range p.since.sightings {
			if w.tab != chosen {
				delete(p.since.sightings, w)
			}
		}
		for _, t := range p.tabs {
			t.unannounced = false
		}
	})
	send(chosen.session, page.BringToFront, cdp.Empty{}).drop()
	chosen.recast()
	return nil
}

func (a *attempt) chosenTab() (*tab, error) {
	p := a.page
	p.mu.Lock()
	tabs, visits := slices.Clone(p.tabs), slices.Clone(p.visits)
	p.mu.Unlock()
	absent := func(which string) error {
		return &fault{cause: journey.Missing, reason: fmt.Sprintf("there is no %s (%d open)", which, len(tabs)), awaited: "the " + which}
	}
	if len(tabs) == 0 {
		return nil, errNoTab
	}
	switch a.op.How {
	case journey.Newest:
		if newest := tabs[len(tabs)-1]; newest.isPopup {
			return newest, nil
		}
		return nil, absent("new tab")
	case journey.Close:
		if len(tabs) == 1 {
			return nil, absent("other tab to go on in")
		}
		return visits[len(visits)-1], nil
	case journey.Previous:
		// A pop-up that closed itself has already led back.
		return visits[max(0, len(visits)-2)], nil
	case journey.ByPosition:
		position, _ := strconv.Atoi(a.op.Value()) // With no number there is no such tab.
		if position < 0 {
			position += len(tabs) + 1
		}
		if position < 1 || position > len(tabs) {
			return nil, absent("tab " + a.op.Value())
		}
		return tabs[position-1], nil
	}
	var named []*tab
	for _, t := range tabs {
		info, err := send(p.browser.root, target.GetTargetInfo, target.GetTargetInfoParams{TargetID: t.id}).wait(a.ctx)
		if err == nil && len(tabs) > 1 && compare.Same(info.TargetInfo.Title, a.op.Value()) {
			return t, nil
		}
		if err == nil && (compare.Mentions(info.TargetInfo.Title, a.op.Value()) || compare.Mentions(info.TargetInfo.URL, a.op.Value())) {
			named = append(named, t)
		}
	}
	// With one tab there is nothing to switch to: the step meant a tab of the page, and it is missing.
	if len(named) == 0 || len(tabs) == 1 {
		return nil, absent("tab called " + journey.Quote(a.op.Value()))
	}
	if len(named) > 1 {
		return nil, &fault{cause: journey.Unsure, reason: fmt.Sprintf("%d tabs match %s", len(named), journey.Quote(a.op.Value()))}
	}
	return named[0], nil
}
