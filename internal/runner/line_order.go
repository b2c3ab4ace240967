package runner

import (
	"container/list"
	"iter"
	"slices"
)

// source gives one ticket at each call, and then nil.
type source func() *ticket

// inOrder yields each run of the free lanes with how many take would give before it. It costs only as much as is read.
func (l *line) inOrder() iter.Seq2[int, *ticket] {
	apps := l.apps
	return counted(inTurns(func() (next source) {
		if len(apps) > 0 {
			next, apps = inLanes(slices.DeleteFunc(slices.Clone(apps[0].lanes), func(l *lane) bool { return !l.isFree() })), apps[1:]
		}
		return next
	}))
}

// inOrder does so for one lane, free or not.
func (l *lane) inOrder() iter.Seq2[int, *ticket] { return counted(inLanes([]*lane{l})) }

func counted(next source) iter.Seq2[int, *ticket] {
	return func(yield func(int, *ticket) bool) {
		for ahead := 0; ; ahead++ {
			if run := next(); run == nil || !yield(ahead, run) {
				return
			}
		}
	}
}

// inLanes lets the batches in some lanes of one app take turns.
func inLanes(lanes []*lane) source {
	heads := make([]*list.Element, len(lanes))
	for i, lane := range lanes {
		heads[i] = lane.shares.Front()
	}
	return inTurns(func() source {
		var first *batchLine
		for _, head := range heads {
			if head != nil && (first == nil || shareAt(head).batch.turn < first.turn) {
				first = shareAt(head).batch
			}
		}
		if first == nil {
			return nil
		}
		var shares [][]*ticket
		for i, head := range heads {
			if head != nil && shareAt(head).batch == first {
				shares, heads[i] = append(shares, shareAt(head).tickets), head.Next()
			}
		}
		return merged(shares)
	})
}

// merged gives the runs of one batch's shares in the batch's order.
func merged(shares [][]*ticket) source {
	return func() (next *ticket) {
		from := 0
		for i, tickets := range shares {
			if len(tickets) > 0 && (next == nil || tickets[0].order < next.order) {
				next, from = tickets[0], i
			}
		}
		if next != nil {
			shares[from] = shares[from][1:]
		}
		return next
	}
}

// inTurns takes one from each of the sources that open gives until it gives nil, and then goes round them again.
func inTurns(open func() source) source {
	var served []source
	return func() *ticket {
		for {
			turn := open()
			if turn == nil {
				if len(served) == 0 {
					return nil
				}
				turn, served = served[0], served[1:]
			}
			if next := turn(); next != nil {
				served = append(served, turn)
				return next
			}
		}
	}
}
