package runner

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"approxima/internal/catalog"
	"approxima/internal/live"
	"approxima/store"
)

func ticketsOf(ids ...string) (tickets []*ticket) {
	for _, id := range ids {
		tickets = append(tickets, &ticket{id: id})
	}
	return tickets
}

func TestAppsTakeTurnsAndSoDoTheirBatches(t *testing.T) {
	var l line
	l.add("shop", ticketsOf("large1", "large2", "large3", "large4"))
	l.add("shop", ticketsOf("small"))
	l.add("blog", ticketsOf("blog1", "blog2"))
	var order []string
	for l.length > 0 {
		order = append(order, l.take().id)
	}
	if got := strings.Join(order, " "); got != "large1 blog1 small blog2 large2 large3 large4" {
		t.Errorf("the order is %s", got)
	}
}

func TestRunsOfSeveralCredentialsKeepTheirTurns(t *testing.T) {
	var l line
	for _, batch := range [][]*ticket{ticketsOf("a1", "b2", "a3", "b4"), ticketsOf("b5", "a6")} {
		for _, run := range batch {
			run.laneKey = run.id[:1]
		}
		l.add("shop", batch)
	}
	var order []string
	for l.length > 0 {
		order = append(order, l.take().id)
	}
	if got := strings.Join(order, " "); got != "a1 b5 b2 a6 a3 b4" {
		t.Errorf("the order is %s", got)
	}
}

func TestPlacesInLineComeTrue(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 200 {
		var l line
		for batch := range 12 {
			var ids []string
			for i := range random.IntN(6) {
				ids = append(ids, fmt.Sprint(batch, "-", i))
			}
			tickets := ticketsOf(ids...)
			for _, run := range tickets {
				run.laneKey = fmt.Sprint(random.IntN(3))
			}
			l.add(fmt.Sprint(random.IntN(3)), tickets)
			l.remove(map[string]bool{fmt.Sprint(random.IntN(12), "-", random.IntN(3)): true})
			if l.length > 0 && random.IntN(2) == 0 {
				l.take()
			}
		}
		heldUp := 0
		for lane := range l.lanes() {
			if random.IntN(3) == 0 {
				lane.obstacle.text = "full"
				for range lane.inOrder() {
					heldUp++
				}
			}
		}
		var foretold, taken []string
		for _, waiting := range l.inOrder() {
			foretold = append(foretold, waiting.id)
		}
		for l.first() != nil {
			taken = append(taken, l.take().id)
		}
		if !slices.Equal(foretold, taken) || l.length != heldUp {
			t.Fatalf("foretold %v, and took %v", foretold, taken)
		}
	}
}

func TestALongLineIsToldOfItsProgressInFewUpdates(t *testing.T) {
	const length = 2000
	r := openQueue(t, t.TempDir(), Options{})
	var runs []store.OpenRun
	for i := range length {
		runs = append(runs, store.OpenRun{ID: fmt.Sprint(i)})
		r.hub.Open(runs[i].ID)
	}
	r.admit(arrival{batch: catalog.Batch{}, queued: runs})
	last := r.hub.Watch(runs[length-1].ID, 0)
	for range length {
		taken, _ := r.take(t.Context())
		taken.pass.leave()
	}
	r.hub.Close(runs[length-1].ID)
	told, _ := r.watchUntil(last, func(live.Update) bool { return false })
	if count := len(told); count < 2*exactPlaces || count > 100 || told[0].Text != "Waiting for a browser (1999 ahead)" ||
		told[count-4].Text != "Waiting for a browser (3 ahead)" || told[count-1].Text != "Waiting for a browser (next in line)" {
		t.Errorf("the last was told %+v", told)
	}
}
