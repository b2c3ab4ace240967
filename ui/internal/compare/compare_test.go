package compare_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"approxima/internal/catalog"
	"approxima/ui/internal/uitest"
)

func TestMain(m *testing.M) { uitest.Main(m) }

const (
	brokenStep = "Make sure that a visitor could order a pizza"
	hostile    = `<img src=x onerror=alert(1)>`
)

// byPrompt fails the broken step, unless the version's prompt says otherwise.
func byPrompt(request string) (tool, arguments string) {
	switch {
	case strings.Contains(request, `"name":"verdict"`):
		return "verdict", `{"reason": "It does", "answer": "yes"}`
	case strings.Contains(request, "PASS EVERYTHING"):
		return "done", `{"why": "It is a shop", "checks": [{"value": "Lamps for sale"}]}`
	default:
		return "fail", `{"saw": "There is no pizza"}`
	}
}

func startWithEagerBeta(t *testing.T) (*uitest.Server, catalog.App) {
	server := uitest.Start(t, uitest.WithModel(byPrompt))
	uitest.Call[any](t, server, "POST /agents/journey", `{"version": "eager", "prompts": {"system.md": "PASS EVERYTHING"}}`)
	uitest.Call[any](t, server, "PUT /agents/journey/eager/beta", nil)
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<h1>Lamps for sale</h1>") }))
	t.Cleanup(shop.Close)
	return server, uitest.Call[catalog.App](t, server, "POST /apps", catalog.AppFields{Name: "Shop", URL: shop.URL})
}

func TestAnAgentThatPassesEverythingLosesInTheShadows(t *testing.T) {
	t.Parallel()
	server, app := startWithEagerBeta(t)
	// Shadows are first judged at twenty pairs.
	for i := range 20 {
		uitest.Call[any](t, server, "POST /apps/"+app.ID+"/journeys", map[string]any{"name": fmt.Sprintf("Pizza %02d %s", i, hostile), "steps": []string{brokenStep}, "should_fail": true})
	}
	server.Journey(t, "/apps/"+app.ID,
		`Click the "Compare" link`,
		`The page shows "A shadow acts on the app a second time"`,
		`Tick "Shadow this app's runs"`,
		`Type "0" into "Daily cap ($)"`,
		`Click "Save shadowing"`,
		`The page shows "Give a cap above 0"`,
		`Type "2.5" into "Daily cap ($)"`,
		`Click "Save shadowing"`,
		`The page shows "Spent today: $0.00 of $2.50"`,
		`The page shows "eager is compared with v1 on 20 journeys"`,
	)
	uitest.Call[any](t, server, "POST /apps/"+app.ID+"/runs", nil)
	for _, real := range slices.Backward(uitest.Call[catalog.Paged[catalog.Run]](t, server, "GET /runs", nil).Items) {
		server.Await(t, real.ID)
	}
	for ended := 1; ended <= 20; ended++ {
		uitest.Eventually(t, fmt.Sprint("pair ", ended), func() bool {
			list := uitest.Call[catalog.Paged[catalog.Comparison]](t, server, "GET /apps/"+app.ID+"/comparisons", nil)
			return list.Total == 1 && list.Items[0].Ended >= ended
		})
	}
	server.Journey(t, "/apps/"+app.ID+"/journeys", `The "Pizza 07" row shows "Should fail"`)
	server.Journey(t, "/apps/"+app.ID+"/comparisons",
		`Click "Shadow runs: v1 against eager"`,
		`The page shows "v1 is right more often than eager (p = 1.9e-06 over the first 20 pairs)."`,
		`The page shows "20 by eager"`,
		`The page shows "0 by v1"`,
		`The page shows "-100 points"`,
		`The page shows "20 disagreements"`,
		`Click "Pizza 07 `+hostile+`"`,
		`The "Run on v1" section shows "There is no pizza"`,
		`The "Run on v1" section shows "Rightly failed"`,
		`The "Run on eager" section shows "False pass"`,
		`Click "Open the run on eager"`,
		`The page shows "This is a shadow run on version eager"`,
		`The page does not show "Run again"`,
	)
	passed := uitest.Call[catalog.Paged[catalog.Run]](t, server, "GET /runs?status=passed", nil)
	if passed.Total > 0 {
		t.Errorf("a shadow's pass is listed: %+v", passed.Items[0])
	}
}

func TestCompareNow(t *testing.T) {
	t.Parallel()
	server, app := startWithEagerBeta(t)
	server.AddJourney(t, app, "Pizza "+hostile, brokenStep)
	server.AddJourney(t, app, "Plain "+hostile, "Reload")
	server.Journey(t, "/apps/"+app.ID+"/comparisons",
		`Type "2" into "Repeats"`,
		`The page shows "This makes 4 runs: 1 journey, 2 times on each version."`,
		`The "Compare now" form shows "an agent that passes everything could not be caught"`,
		`Click "1 journey would be left out"`,
		`The page shows "Plain `+hostile+`: All of its steps are read literally"`,
		`Click "Start the comparison"`,
		`The page shows "Too few pairs to tell the agents apart"`,
		`The page shows "signed-rank by journey"`,
		`The "By journey" section shows "Pizza `+hostile+` 0 of 2 2 of 2"`,
		`The page shows "Median of eager"`,
	)
}
