package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"github.com/chromedp/cdproto/page"

	"approxima/internal/journey"
)

var screencast = page.StartScreencastParams{Format: "jpeg", Quality: new(int64(60)), MaxWidth: 960, MaxHeight: 844}

const (
	// frameInterval keeps a page that animates from spending a core on frames.
	frameInterval = 100 * time.Millisecond
	// frameLag is how long after a change its frame can be expected.
	frameLag = 200 * time.Millisecond
	// drawTime is how long after a change a frame may still show what was there before.
	drawTime    = 25 * time.Millisecond
	captureTime = 2 * time.Second
)

// camera gives each action a picture of its result, taken from the screencast so
// that no step waits for it. The result is the page as the next action finds it.
type camera struct {
	emit func(journey.Event)

	mu       sync.Mutex
	taken    int
	finished bool
	// latest is the newest frame event, decoded only if it is used.
	latest   []byte
	latestAt time.Time
	// changedAt is the last moment at which the page was known to be changing.
	changedAt time.Time
	actedAt   time.Time
	// open is the picture of the latest action. owed are earlier ones whose frame is still on its way.
	open      string
	owed      []string
	owedSince time.Time
	// still is the last screenshot of a filmed page, which serves again while the page looks the same.
	still     []byte
	stillName string
	// Frames are withheld while isShut, and so are those that were drawn before reopenedAt.
	isShut     bool
	reopenedAt time.Time
}

// KeepPictures gives each action a picture of its result. Call it before the first one.
func (p *Page) KeepPictures() {
	if t, err := p.currentTab(); p.keepsPictures.CompareAndSwap(false, true) && err == nil {
		t.recast()
	}
}

// restBetweenFrames is how long to put off a frame's acknowledgement, for which the browser waits.
func (c *camera) restBetweenFrames() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.actedAt) < frameLag {
		return 0
	}
	return frameInterval
}

func (c *camera) shut() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.isShut = true
}

func (c *camera) reopen() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.isShut, c.reopenedAt = false, time.Now()
}

// admits reports whether a frame that was drawn at a moment may be shown.
func (c *camera) admits(at time.Time) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return !c.isShut && at.After(c.reopenedAt)
}

func (c *camera) receive(event []byte, at time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.latest, c.latestAt = event, at
	if c.latestAt.Sub(c.owedSince) > drawTime {
		c.payOwed()
	}
}

func (c *camera) payOwed() {
	var frame struct{ Data []byte }
	if len(c.owed) == 0 || c.finished || json.Unmarshal(c.latest, &frame) != nil {
		return
	}
	for _, name := range c.owed {
		c.emit(journey.Pictured{Name: name, JPEG: frame.Data})
	}
	c.owed = nil
}

func (c *camera) noteChange() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.changedAt = time.Now()
}

// promise names the picture of the action that has just been done.
func (c *camera) promise() string {
	c.closeOpen()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.taken++
	c.open, c.changedAt, c.actedAt = fmt.Sprintf("action-%d.jpg", c.taken), time.Now(), time.Now()
	return c.open
}

// closeOpen is called as the next action begins.
func (c *camera) closeOpen() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.open == "" {
		return
	}
	if len(c.owed) == 0 {
		c.owedSince = c.changedAt
	}
	c.owed, c.open = append(c.owed, c.open), ""
	if c.isUpToDate() {
		c.payOwed()
	}
}

func (c *camera) isUpToDate() bool {
	return c.latest != nil && (c.latestAt.Sub(c.changedAt) > drawTime || time.Since(c.changedAt) > frameLag)
}

// finish settles the pictures that are still due, with a screenshot if no frame shows the end.
func (c *camera) finish(capture func(context.Context) ([]byte, error)) {
	var picture []byte
	c.mu.Lock()
	// No later frame will correct one that lags, so only a page that has been at rest is taken from the screencast.
	if c.open != "" {
		c.owed, c.open = append(c.owed, c.open), ""
	}
	if c.owedSince = time.Now().Add(captureTime); time.Since(c.changedAt) > 2*frameLag {
		c.payOwed()
	}
	isOwing := len(c.owed) > 0
	c.mu.Unlock()
	if isOwing {
		picture, _ = capture(context.Background()) // The latest frame stands in.
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if picture == nil {
		c.payOwed()
	}
	for _, name := range c.owed {
		if picture != nil {
			c.emit(journey.Pictured{Name: name, JPEG: picture})
		}
	}
	c.owed, c.finished = nil, true
}

// capture takes a screenshot. The browser does not answer during a navigation or a dialog.
func (p *Page) capture(ctx context.Context) ([]byte, error) {
	t, err := p.currentTab()
	if err != nil {
		return nil, err
	}
	ctx, cancel := t.watching(ctx, captureTime, func() bool { return !t.frame(t.mainID()).startedAt.IsZero() })
	defer cancel()
	shot, err := send(t.session, page.CaptureScreenshot, page.CaptureScreenshotParams{Format: "jpeg", Quality: new(int64(80))}).wait(ctx)
	return shot.Data, err
}

// Screenshot is a JPEG of the viewport at full size. Of a page that does not
// answer, it is the last frame that was seen.
func (p *Page) Screenshot(ctx context.Context) ([]byte, error) {
	picture, err := p.capture(ctx)
	if err == nil {
		return picture, nil
	}
	p.camera.mu.Lock()
	defer p.camera.mu.Unlock()
	var frame struct{ Data []byte }
	if json.Unmarshal(p.camera.latest, &frame) != nil {
		return nil, fmt.Errorf("taking a screenshot: %w", err)
	}
	return frame.Data, nil
}
