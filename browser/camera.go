package browser

import (
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"time"

	"approxima/internal/journey"
)

// camera gives each action a picture of its result, which is the page as the next action
// finds it. One screenshot for each costs far less than a screencast, which copies every frame.
type camera struct {
	emit func(journey.Event)

	mu    sync.Mutex
	taken int
	// open is the picture of the latest action. owed are earlier ones, oldest first, whose screenshot has not come.
	open string
	owed []string
	// latest is the newest picture, and frame the newest frame event of a filmed page, decoded only if it is used.
	latest, frame []byte
	// still is the last screenshot of a filmed page, which serves again while the page looks the same.
	still     []byte
	stillName string
	// Pictures are withheld while isShut, and so are those that were begun before reopenedAt.
	isShut     bool
	reopenedAt time.Time
}

// KeepPictures gives each action a picture of its result. Call it before the first one.
func (p *Page) KeepPictures() { p.keepsPictures.Store(true) }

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

// admits reports whether a picture that was begun at a moment may be shown.
func (c *camera) admits(at time.Time) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return !c.isShut && at.After(c.reopenedAt)
}

func (c *camera) keepFrame(event []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.frame = event
}

// lastSeen is the page as it last could be pictured, or nil.
func (c *camera) lastSeen() []byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	var frame struct{ Data []byte }
	if json.Unmarshal(c.frame, &frame) == nil {
		return frame.Data
	}
	return c.latest
}

// promise names the picture of the action that has just been done.
func (c *camera) promise() string {
	c.closeOpen()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.taken++
	c.open = fmt.Sprintf("action-%d.jpg", c.taken)
	return c.open
}

// closeOpen makes the latest action's picture due, and returns its name unless it was already.
func (c *camera) closeOpen() (name string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if name, c.open = c.open, ""; name != "" {
		c.owed = append(c.owed, name)
	}
	return name
}

// pay gives a picture its name, and the names of all earlier ones that never came.
func (c *camera) pay(name string, picture []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	paid := slices.Index(c.owed, name) + 1
	for _, name := range c.owed[:paid] {
		c.latest = picture
		c.emit(journey.Pictured{Name: name, JPEG: picture})
	}
	c.owed = c.owed[paid:]
}

// settle gives a picture to all that are due. Without one, the page as it was last seen stands in.
func (c *camera) settle(take func() []byte) {
	c.closeOpen()
	c.mu.Lock()
	owed := c.owed
	c.mu.Unlock()
	if len(owed) == 0 {
		return
	}
	picture := take()
	if picture == nil {
		picture = c.lastSeen()
	}
	if picture != nil {
		c.pay(owed[len(owed)-1], picture)
	}
}

// finish forgets the pictures that are still due, so that none is emitted after the page has closed.
func (c *camera) finish() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.owed = nil
}
