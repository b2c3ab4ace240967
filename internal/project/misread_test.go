package project

import (
	"runtime"
	"strings"
	"testing"
)

func TestTheTabsOfALongListAreSpelledInOnePass(t *testing.T) {
	const items = 1000
	list := func(item string) string { return "tags: [" + strings.Repeat(item+", ", items) + "'a\tb']" }
	var before, after runtime.MemStats
	lines := []string{list("\"a\tb\"")}
	runtime.ReadMemStats(&before)
	got := new(document).proofread(lines)
	runtime.ReadMemStats(&after)
	if strings.TrimSpace(got) != list(`"a\tb"`) {
		t.Errorf("got %.60q", got)
	}
	if copies := int(after.TotalAlloc-before.TotalAlloc) / len(got); copies > items/2 {
		t.Errorf("%d items took the memory of %d copies of the line", items, copies)
	}
}
