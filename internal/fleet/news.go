package fleet

import (
	"bytes"
	"context"
	"encoding/binary"
	"iter"
	"time"
)

// gatherTime is how long news waits for more. A step's end and the next one's start are four pieces, and a letter costs more than its size.
const gatherTime = 5 * time.Millisecond

// bundles joins pieces of news, each after its length, into bodies of about one chunk.
func bundles(pieces [][]byte) (bodies [][]byte) {
	for _, piece := range pieces {
		if len(bodies) == 0 || len(bodies[len(bodies)-1])+len(piece) > maxChunk {
			bodies = append(bodies, nil)
		}
		last := &bodies[len(bodies)-1]
		*last = append(binary.AppendUvarint(*last, uint64(len(piece))), piece...)
	}
	return bodies
}

func unbundled(body []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for rest := bytes.NewBuffer(body); ; {
			size, err := binary.ReadUvarint(rest)
			if err != nil || size > uint64(rest.Len()) || !yield(rest.Next(int(size))) {
				return
			}
		}
	}
}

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
		send := func(pieces ...[]byte) {
			for _, bundle := range bundles(pieces) {
				number++
				head := envelope{Kind: kindNews, From: w.identity.ID, RunID: j.RunID, Lease: j.Lease, Number: number}
				if ctx.Err() == nil && post(ctx, w.conn, w.names.serverLetters(), head, w.line().key.seal(bundle)) == nil {
					told = number
				}
			}
		}
		for isLast := false; !isLast; {
			select {
			case <-j.news.filled:
				time.Sleep(gatherTime)
			case <-finishing:
				isLast = true
			}
			pieces := j.news.take()
			send(pieces...)
			for _, news := range pieces {
				j.untold.Add(-int64(len(news)))
			}
			// It is taken only now, since the others may have been slow to go.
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
