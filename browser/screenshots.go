package browser

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/chromedp/cdproto/page"

	"approxima/internal/journey"
)

const captureTime = 2 * time.Second

var (
	// Pictures that only show an action's result are the most numerous, and so the smaller.
	resultShot = page.CaptureScreenshotParams{Format: "jpeg", Quality: new(int64(60))}
	fullShot   = page.CaptureScreenshotParams{Format: "jpeg", Quality: new(int64(80))}
)

// snap asks for the picture of the last action's result, if that is still to be done.
func (a *attempt) snap() {
	c := a.page.camera
	t, err := a.page.currentTab()
	if name := c.closeOpen(); name != "" && err == nil {
		began, shot, done := time.Now(), send(t.session, page.CaptureScreenshot, resultShot), make(chan struct{})
		a.snapped = done
		go func() {
			defer close(done)
			// One that a navigation has overtaken goes unanswered, and the next picture stands in.
			ctx, cancel := context.WithTimeout(context.Background(), captureTime)
			defer cancel()
			if answer, err := shot.wait(ctx); err == nil && c.admits(began) {
				c.pay(name, answer.Data)
			}
		}()
	}
}

// awaitSnap holds input back until the page has been drawn for the picture, which the browser then copies and encodes
// alongside. It waits for the picture itself if the input is a secret, may go to a frame, or replaces the whole screen.
func (a *attempt) awaitSnap() {
	done := a.snapped
	t, err := a.page.currentTab()
	if a.snapped = nil; done == nil || err != nil {
		return
	}
	staysInPage := !slices.Contains([]journey.Kind{journey.Open, journey.Back, journey.Forward, journey.Reload, journey.Tab, journey.Viewport}, a.op.Kind)
	if staysInPage && !a.typesSecret && a.root != nil && len(a.root.children) == 0 {
		_ = a.tell(a.root.world, "nextFrame") // The input that follows finds out what is wrong with the page.
		return
	}
	ctx, cancel := t.watchingPicture(a.ctx, captureTime)
	defer cancel()
	select {
	case <-done:
	case <-ctx.Done():
	}
}

// watchingPicture limits the wait for a screenshot, which the browser does not answer during a navigation or a dialog.
func (t *tab) watchingPicture(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	return t.watching(ctx, limit, func() bool { return !t.frame(t.mainID()).startedAt.IsZero() })
}

func (p *Page) capture(ctx context.Context, params page.CaptureScreenshotParams) ([]byte, error) {
	return p.captureWithin(ctx, captureTime, params)
}

func (p *Page) captureWithin(ctx context.Context, limit time.Duration, params page.CaptureScreenshotParams) ([]byte, error) {
	t, err := p.currentTab()
	if err != nil {
		return nil, err
	}
	ctx, cancel := t.watchingPicture(ctx, limit)
	defer cancel()
	shot, err := send(t.session, page.CaptureScreenshot, params).wait(ctx)
	return shot.Data, err
}

// takeLastPictures is for a page that is about to close.
func (p *Page) takeLastPictures() {
	p.camera.settle(func() []byte {
		picture, _ := p.capture(context.Background(), resultShot) // An earlier picture stands in.
		return picture
	})
	p.camera.finish()
}

// Screenshot is a JPEG of the viewport as it is now. No earlier picture stands in, since a verdict may rest on it.
func (p *Page) Screenshot(ctx context.Context) ([]byte, error) {
	picture, err := p.captureWithin(ctx, leastAnswerTime, fullShot)
	if err == nil {
		return picture, nil
	}
	if open := peek(p, func() *dialog { return p.dialog }); open != nil {
		return nil, fmt.Errorf("the page cannot be pictured while %s is open", open)
	}
	return nil, fmt.Errorf("taking a screenshot: %w", err)
}

// LastPicture is a screenshot or, of a page that does not answer at once, the last that was taken. It is nil if there is none.
func (p *Page) LastPicture(ctx context.Context) []byte {
	if picture, err := p.capture(ctx, fullShot); err == nil {
		return picture
	}
	return p.camera.lastSeen()
}
