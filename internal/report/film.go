package report

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"html"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"approxima/internal/journey"
)

const (
	// leastFrameBytes still shows a legible page. Below it, fewer pictures are better than smaller ones.
	leastFrameBytes = 11_000
	// frameMarkupBytes is more than the template puts around one picture.
	frameMarkupBytes = 600
	captionLetters   = 160
	// shrinkers bounds the decoded pictures in memory.
	shrinkers = 4
)

// film is the pictures of one journey.
type film struct {
	Screenshot *frame
	Frames     []frame
	// Thinned and Unreadable count the pictures left out for room, and for damage.
	Thinned, Unreadable int
	Pruned              bool
}

type frame struct {
	ID, Previous, Next string
	Step               int
	Caption            string
	Status             journey.Status
	Picture            picture

	key  string
	size int
}

// makeFilm keeps the pictures of a journey within budget bytes of the page. It
// drops repeats, then shrinks, and only then thins out.
func makeFilm(id int, result journey.Result, read readArtifact, budget int) film {
	f := film{Pruned: result.Pruned}
	if result.Screenshot != "" {
		data, _ := read(result.Screenshot) // No data is no picture, which is counted.
		if shot, err := fitPicture(data, budget/2); err == nil {
			f.Screenshot = &frame{ID: fmt.Sprintf("s%d", id), Caption: "The page when the journey ended", Picture: shot}
			budget -= len(shot.Source) + frameMarkupBytes
		} else {
			f.leaveOut(err)
		}
	}

	room := max(0, budget/leastFrameBytes)
	// Reading a few times as many as can be shown finds the repeats at a bounded cost.
	frames := f.thin(f.distinct(f.thin(framesOf(result), 4*room), read), room)
	sizes := make([]int, len(frames))
	for i, frame := range frames {
		sizes[i] = frame.size
		budget -= frameMarkupBytes + len(html.EscapeString(frame.Caption))
	}
	share := fairShare(sizes, budget)

	problems := make([]error, len(frames))
	var group errgroup.Group
	group.SetLimit(min(shrinkers, runtime.GOMAXPROCS(0)))
	for i := range frames {
		data, _ := read(frames[i].key)
		group.Go(func() error {
			frames[i].Picture, problems[i] = fitPicture(data, share)
			return nil
		})
	}
	_ = group.Wait() // Each picture has an error of its own.

	for i, frame := range frames {
		if problems[i] != nil {
			f.leaveOut(problems[i])
			continue
		}
		frame.ID = fmt.Sprintf("p%d-%d", id, i)
		if last := len(f.Frames) - 1; last >= 0 {
			frame.Previous, f.Frames[last].Next = f.Frames[last].ID, frame.ID
		}
		f.Frames = append(f.Frames, frame)
	}
	return f
}

func framesOf(result journey.Result) []frame {
	var frames []frame
	for i, step := range result.Steps {
		for _, evidence := range AllEvidence(step) {
			if evidence.Picture != "" {
				frames = append(frames, frame{
					Step: i + 1, Caption: clip(evidence.Caption, captionLetters), Status: evidence.Status, key: evidence.Picture,
				})
			}
		}
	}
	return frames
}

// distinct drops a picture that repeats the one before it, unless it marks where things went wrong.
func (f *film) distinct(frames []frame, read readArtifact) []frame {
	var kept []frame
	var previous [sha256.Size]byte
	for _, frame := range frames {
		data, err := read(frame.key)
		if err != nil {
			f.Unreadable++
			continue
		}
		if sum := sha256.Sum256(data); sum != previous || Troubled(frame.Status) {
			frame.size, previous = embeddedSize(len(data)), sum
			kept = append(kept, frame)
		}
	}
	return kept
}

// thin keeps room frames: a third from the very end, where the verdict was
// reached, and the others evenly from the start.
func (f *film) thin(frames []frame, room int) []frame {
	if len(frames) <= room {
		return frames
	}
	f.Thinned += len(frames) - room
	closing := (room + 2) / 3
	earlier := frames[:len(frames)-closing]
	var kept []frame
	for i := range room - closing {
		kept = append(kept, earlier[i*len(earlier)/(room-closing)])
	}
	return append(kept, frames[len(earlier):]...)
}

func (f *film) leaveOut(cause error) {
	if errors.Is(cause, errOverLimit) {
		f.Thinned++
	} else {
		f.Unreadable++
	}
}

// fairShare is the largest cap on sizes that keeps their sum within budget.
func fairShare(sizes []int, budget int) int {
	slices.Sort(sizes)
	left := budget
	for i, size := range sizes {
		share := left / (len(sizes) - i)
		if size > share {
			return share
		}
		left -= size
	}
	return budget
}
