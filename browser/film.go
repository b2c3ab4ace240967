package browser

import (
	"encoding/json"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"approxima/internal/journey"
)

// filmcast is the screencast of a page that people watch, whose text must be legible.
var filmcast = page.StartScreencastParams{Format: "jpeg", Quality: new(int64(75)), MaxWidth: 1920, MaxHeight: 1200}

const (
	filmInterval = time.Second / 15
	// hiddenInterval keeps a tab that animates behind another from spending a core on frames.
	hiddenInterval = 100 * time.Millisecond
	// restTime is how long a page that is still changing may take to send its next frame.
	restTime = 50 * time.Millisecond
)

// film passes the frames of the tab in front on to whoever watches.
type film struct {
	// wake says that there is a new frame or a new tab in front.
	wake       chan struct{}
	stop, done chan struct{}

	mu sync.Mutex
	// waiting is the newest frame event that has not been passed on.
	waiting []byte
	// held are the frames that have not been acknowledged. The browser drops new ones while it waits for these.
	held []heldFrame
	// mayLag says that the browser may have dropped the page's latest look.
	mayLag bool
}

type heldFrame struct {
	from session
	id   int64
}

// Film makes the page emit journey.Framed and journey.Aimed for as long as it is
// open, and gives the evidence of each op its pictures and its box.
func (p *Page) Film() {
	p.keepsPictures.Store(true)
	p.illustrates.Store(true)
	f := &film{wake: make(chan struct{}, 1), stop: make(chan struct{}), done: make(chan struct{})}
	if p.film.CompareAndSwap(nil, f) {
		go p.project(f)
		f.nudge()
	}
}

// Illustrate is Film without its frames, for a page that nobody watches yet. Film may follow.
func (p *Page) Illustrate() {
	p.illustrates.Store(true)
	p.KeepPictures()
}

// recast starts a filmed tab's screencast anew, which makes it send a frame though it has not changed.
func (t *tab) recast() {
	if t.page.film.Load() == nil {
		return
	}
	send(t.session, page.StopScreencast, cdp.Empty{}).drop()
	send(t.session, page.StartScreencast, filmcast).drop()
}

// frameArrived runs on the goroutine that reads from the browser.
func (t *tab) frameArrived(from session, event []byte) {
	var frame struct {
		SessionID int64
		Metadata  frameMetadata
	}
	if json.Unmarshal(event, &frame) != nil {
		return
	}
	p, held := t.page, heldFrame{from, frame.SessionID}
	front, _ := p.currentTab() // With none, this one is not in front.
	isShown := front == t && p.camera.admits(frame.Metadata.at())
	if f := p.film.Load(); f != nil && front == t {
		f.take(held, event, isShown)
	} else {
		time.AfterFunc(hiddenInterval, held.acknowledge)
	}
	if isShown {
		p.camera.keepFrame(event)
	}
}

type frameMetadata struct{ Timestamp float64 }

func (m frameMetadata) at() time.Time { return time.UnixMicro(int64(m.Timestamp * 1e6)) }

func (h heldFrame) acknowledge() {
	send(h.from, page.ScreencastFrameAck, page.ScreencastFrameAckParams{SessionID: h.id}).drop()
}

func (f *film) take(held heldFrame, event []byte, isShown bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.held = append(f.held, held)
	f.mayLag = f.mayLag || len(f.held) > 1
	if isShown {
		f.waiting = event
	}
	f.nudge()
}

func (f *film) nudge() {
	select {
	case f.wake <- struct{}{}:
	default:
	}
}

// project shows at most one frame in each filmInterval, and lets the browser send one more.
func (p *Page) project(f *film) {
	defer close(f.done)
	var filmed *tab
	for {
		var rested <-chan time.Time
		f.mu.Lock()
		if f.mayLag || len(f.held) > 0 {
			rested = time.After(restTime)
		}
		f.mu.Unlock()
		isAtRest := false
		select {
		case <-f.stop:
			p.showFrame(f)
			return
		case <-f.wake:
		case <-rested:
			isAtRest = true
		}
		front, err := p.currentTab()
		isAnew := err == nil && (isAtRest || front != filmed)
		f.mu.Lock()
		count := min(1, len(f.held))
		if isAnew || isAtRest {
			count, f.mayLag = len(f.held), false
		}
		released := slices.Clone(f.held[:count])
		f.held = f.held[count:]
		f.mu.Unlock()
		for _, held := range released {
			held.acknowledge()
		}
		if isAnew {
			filmed = front
			front.recast()
		}
		if next := time.After(filmInterval); p.showFrame(f) {
			select {
			case <-next:
			case <-f.stop:
			}
		}
	}
}

func (p *Page) showFrame(f *film) bool {
	f.mu.Lock()
	event := f.waiting
	f.waiting = nil
	f.mu.Unlock()
	var frame struct {
		Data     []byte
		Metadata frameMetadata
	}
	if json.Unmarshal(event, &frame) != nil {
		return false
	}
	p.emitNow(journey.Framed{At: frame.Metadata.at(), JPEG: frame.Data})
	return true
}

// catchUp asks for a frame of the page as it is now.
func (f *film) catchUp() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.mayLag = true
	f.nudge()
}

// end returns once the last frame has been emitted.
func (f *film) end() {
	close(f.stop)
	<-f.done
}
