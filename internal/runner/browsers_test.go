package runner

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"approxima/browser"
	"approxima/internal/journey"
)

func TestABrowserIsFoundLateAndKeptOnlyWhileNeeded(t *testing.T) {
	link := filepath.Join(t.TempDir(), "browser")
	b := &browsers{options: browser.Options{Path: link}}
	defer b.close()
	if err := b.warm(t.Context()); err == nil {
		t.Fatal("a browser that is not there started")
	}
	installed, err := browser.Find(os.Getenv("APPROXIMA_BROWSER"))
	must(t, err)
	must(t, os.Symlink(installed, link))

	isKept := func() bool {
		b.mutex.Lock()
		defer b.mutex.Unlock()
		return b.pool != nil
	}
	for range 2 {
		page, closePage, err := b.open(t.Context(), journey.Setup{}, func(journey.Event) {})
		must(t, err)
		// Another user comes and goes, and the patience is zero.
		must(t, b.warm(t.Context()))
		_, err = page.Screenshot(t.Context())
		must(t, err)
		closePage()
		for deadline := time.Now().Add(time.Minute); isKept(); <-time.After(5 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatal("the idle browser was kept")
			}
		}
	}
}
