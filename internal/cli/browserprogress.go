package cli

import (
	"fmt"

	"github.com/dustin/go-humanize"
)

// downloadProgress redraws one line in a terminal, and writes a few into a log.
type downloadProgress struct {
	p      *program
	isLive bool
	steps  int64
}

func (d *downloadProgress) say(stage string) {
	d.clear()
	fmt.Fprintln(d.p.stderr, d.p.line(stage))
}

func (d *downloadProgress) clear() {
	if d.isLive {
		fmt.Fprintf(d.p.stderr, "\r%30s\r", "")
	}
}

func (d *downloadProgress) show(done, total int64) {
	step, end := int64(20e6), "\n"
	if d.isLive {
		step, end = 1e6, "   \r"
	}
	if done/step == d.steps && done != total {
		return
	}
	d.steps = done / step
	text := humanize.Bytes(uint64(done))
	if total > 0 {
		text += fmt.Sprintf(" of %s (%d%%)", humanize.Bytes(uint64(total)), 100*done/total)
	}
	fmt.Fprint(d.p.stderr, "  ", text, end)
}
