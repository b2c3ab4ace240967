package fleet

import (
	"bytes"
	"context"
	"time"
)

func (j *job) IsWatched() bool { return j.isWatched.Load() }

func (j *job) Tell(news []byte) {
	if len(news) <= MaxSize && j.untold.Load() < maxNewsBacklog {
		j.untold.Add(int64(len(news)))
		j.news.add(bytes.Clone(news))
	}
}

func (j *job) Show(news []byte) {
	if len(news) <= MaxSize {
		j.unshown.Store(new(bytes.Clone(news)))
		j.news.filled.ring()
	}
}

// sendNews sends in the background. finish waits a while for the rest to go, and gives the number of the last that went.
func (j *job) sendNews() (finish func() int64) {
	w := j.w
	ctx, cancel := context.WithCancel(j.lease)
	finishing, last := make(chan struct{}), make(chan int64)
	go func() {
		var number, told int64
		send := func(news []byte) {
			number++
			head := envelope{Kind: kindNews, From: w.identity.ID, RunID: j.RunID, Lease: j.Lease, Number: number}
			if ctx.Err() == nil && post(ctx, w.conn, w.names.serverLetters(), head, w.line().key.seal(news)) == nil {
				told = number
			}
		}
		for isLast := false; !isLast; {
			select {
			case <-j.news.filled:
			case <-finishing:
				isLast = true
			}
			for _, news := range j.news.take() {
				send(news)
				j.untold.Add(-int64(len(news)))
			}
			if news := j.unshown.Swap(nil); news != nil {
				send(*news)
			}
		}
		last <- told
	}()
	return func() int64 {
		defer cancel()
		defer time.AfterFunc(requestTimeout, cancel).Stop()
		close(finishing)
		return <-last
	}
}
