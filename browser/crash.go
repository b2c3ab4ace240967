package browser

import (
	"errors"
	"slices"
)

// Crashed reports whether the browser has gone, or one of the page's tabs has crashed.
func (p *Page) Crashed() bool {
	return p.browser.conn.isLost() || p.browser.wasCutOff.Load() || peek(p, func() bool { return slices.ContainsFunc(p.tabs, func(t *tab) bool { return t.crashed }) })
}

// IsCrash reports whether an error of a Pool comes of a browser that has gone.
func IsCrash(err error) bool { return errors.Is(err, errBrowserGone) }
