package runner

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"approxima/browser"
	"approxima/internal/journey"
)

// browserPatience is how long a browser is kept with no page open.
const browserPatience = 5 * time.Minute

// remotePatience is short because vendors bill by time.
const remotePatience = time.Minute

var errClosed = errors.New("the runner is closed")

// browsers holds a pool only while one is needed, so that an idle server stays small.
type browsers struct {
	options  browser.Options
	patience time.Duration

	mutex sync.Mutex
	pool  *browser.Pool
	// users counts the open pages, and those being opened.
	users  int
	idle   *time.Timer
	closed bool
}

// warm starts the browser, or says why it cannot. One that was missing is looked for again.
// Jobs that all name a remote browser need none.
func (b *browsers) warm(ctx context.Context, jobs ...journey.Job) error {
	if len(jobs) > 0 && !slices.ContainsFunc(jobs, func(job journey.Job) bool { return job.Browser.Address == "" }) {
		return nil
	}
	pool, err := b.borrow()
	if err != nil {
		return err
	}
	defer b.giveBack()
	return pool.Warm(ctx)
}

// open returns a blank page, and the function to close it with in place of its own.
func (b *browsers) open(ctx context.Context, setup journey.Setup, emit func(journey.Event)) (*browser.Page, func(), error) {
	pool, err := b.borrow()
	if err != nil {
		return nil, nil, err
	}
	page, err := pool.Open(ctx, setup, emit)
	if err != nil {
		b.giveBack()
		return nil, nil, err
	}
	page.KeepPictures()
	return page, sync.OnceFunc(func() {
		defer b.giveBack()
		page.Close()
	}), nil
}

// idleTime shortens the time for which an unused page is kept, if it is in a remote browser.
func (b *browsers) idleTime(local time.Duration) time.Duration {
	if journey.IsBrowserAddress(b.options.Path) {
		return min(local, remotePatience)
	}
	return local
}

func (b *browsers) close() {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.closed = true
	b.stopWaiting()
	b.dropPool()
}

func (b *browsers) borrow() (*browser.Pool, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.closed {
		return nil, errClosed
	}
	if b.pool == nil {
		b.pool = browser.NewPool(b.options)
	}
	b.stopWaiting()
	b.users++
	return b.pool, nil
}

func (b *browsers) giveBack() {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.users--; b.users > 0 || b.closed {
		return
	}
	var idle *time.Timer
	idle = time.AfterFunc(b.patience, func() {
		b.mutex.Lock()
		defer b.mutex.Unlock()
		if b.idle == idle {
			b.dropPool()
		}
	})
	b.idle = idle
}

func (b *browsers) stopWaiting() {
	if b.idle != nil {
		b.idle.Stop()
		b.idle = nil
	}
}

func (b *browsers) dropPool() {
	if b.pool != nil {
		b.pool.Close()
		b.pool = nil
	}
}
