package uitest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestMain(m *testing.M) { Main(m) }

// lenient notes what would fail a test.
type lenient struct {
	testing.TB
	noted string
}

func (l *lenient) Error(values ...any)                 { l.noted += fmt.Sprint(values...) }
func (l *lenient) Fatalf(format string, values ...any) { l.noted += fmt.Sprintf(format, values...) }

func TestJourneyNoticesWhatIsWrong(t *testing.T) {
	pages := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "script-src 'unsafe-inline'; style-src 'self'")
		fmt.Fprint(w, `<!doctype html><p style="color: red">Hello</p><script>missing()</script>`)
	}))
	defer pages.Close()
	noting, breaches := &lenient{TB: t}, &faults{}
	s := &Server{front: watchPolicy(t, pages.URL, breaches)}
	s.Journey(noting, "/", `The page shows "Hello"`, "Do whatever looks best")
	Eventually(t, "the breach", func() bool {
		breaches.report(noting)
		return strings.Contains(noting.noted, "style-src-attr")
	})
	if !strings.Contains(noting.noted, "missing is not defined") || !strings.Contains(noting.noted, "indeterminate: Step 2") {
		t.Errorf("noted %s", noting.noted)
	}
}
