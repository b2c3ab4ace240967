package agents_test

import (
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/ui/internal/uitest"
)

func TestMain(m *testing.M) { uitest.Main(m) }

func TestAVersionIsCopiedPromotedRunAndThenFrozen(t *testing.T) {
	t.Parallel()
	var requests sync.Map
	server := uitest.Start(t, uitest.WithModel(func(request string) (string, string) {
		requests.Store(request, true)
		return "fail", `{"saw": "No rye"}`
	}))
	app := server.AddApp(t, "Bakery")
	server.Journey(t, "/settings",
		`Click Agents`,
		`The "journey/v1" row contains "Stable"`,
		`The "journey/v2" row contains "Beta"`,
		`I should see "Comparisons of Bakery"`,
		`Click "New version of the journey agent"`,
		`Type "v3" into Name and type "local/other" into Model`,
		`Type "Be brief." into "system.md"`,
		`Type "colour: red" into "settings.yaml" and click Save`,
		`I should see "kept for built-in versions" and "is not a setting"`,
		`Type "brief" into Name`,
		`Clear the "settings.yaml" field`,
		`Click Save`,
		`The "system.md" section contains "Differs from v1"`,
		`The "judge.md" section contains "Same as v1"`,
		`Click Edit`,
		`Type "Be very brief." into "system.md" and click Save`,
		`The "system.md" section contains "Be very brief."`,
		`Click "Make beta"`,
		`Click Promote`,
		`Click Promote in the dialog`,
		`I should see "Runs use this version"`,
		`Click Agents`,
		`The "journey/v1" row contains "Beta"`,
	)

	run := server.Await(t, server.Enqueue(t, server.AddJourney(t, app, "Rye", "Buy some rye somehow"), catalog.RunOptions{}).ID)
	version := uitest.Call[catalog.AgentVersion](t, server, "GET /agents/journey/stable", nil)
	if run.Agent != "journey/brief" || run.PromptHash != version.PromptHash || run.Model != "local/other" || run.ModelCalls != 1 {
		t.Errorf("the run is %+v, and the version's hash %s", run.Result, version.PromptHash)
	}
	for request := range requests.Range {
		if text := request.(string); !strings.Contains(text, `"Be very brief."`) || !strings.Contains(text, `"model":"other"`) {
			t.Errorf("the model was sent %.300s", text)
		}
	}
	server.Journey(t, "/runs/"+run.ID,
		`I should see "`+version.PromptHash+`" and "local/other"`,
		`Click "journey/brief"`,
		`I should see "Frozen. To change it, make a copy."`,
		`I should not see an Edit link`,
	)
}

func TestABetaIsEndedAndDeletedOnAPhoneAndItsTextStaysText(t *testing.T) {
	t.Parallel()
	const hostile = `</textarea><img src=x onerror=alert(1)>`
	server := uitest.Start(t)
	changes := catalog.AgentChanges{Note: new(hostile), Model: new("local/" + hostile), Prompts: map[string]string{"judge.md": "\n" + hostile}}
	made := uitest.Call[catalog.AgentVersion](t, server, "POST /agents/journey", catalog.AgentCopy{Version: "odd", AgentChanges: changes})
	for _, path := range []string{"/agents", "/agents/journey/odd", "/agents/journey/odd/edit"} {
		response, err := http.Get(server.URL + path)
		if err != nil {
			t.Fatal(err)
		}
		html, _ := io.ReadAll(response.Body)
		if _ = response.Body.Close(); strings.Contains(string(html), "<img src=x") || !strings.Contains(string(html), "&lt;img src=x") {
			t.Errorf("%s is %s", path, html)
		}
	}
	server.Journey(t, "/agents/journey/odd/edit", `Click Save`, `I should see "Saved." and "`+made.PromptHash+`"`)
	server.JourneyOn(t, journey.Device{Mobile: true}, "/agents",
		`Click "Make beta: journey/odd"`,
		`The "journey/odd" row contains "Promote"`,
		`Click the "journey/odd" link`,
		`Click "End beta"`,
		`Click Delete`,
		`Click Delete in the dialog`,
		`I should see "Deleted journey/odd."`,
		`The table in the "Journey agent" section should not contain "odd"`,
	)
}

func TestTheEditorMarksAJourneyForComparisons(t *testing.T) {
	t.Parallel()
	server := uitest.Start(t)
	entry := server.AddJourney(t, server.AddApp(t, "Bakery"), "Rye", "Reload")
	server.Journey(t, "/journeys/"+entry.ID,
		`Click "More"`,
		`The "Allow shadow runs" checkbox is checked`,
		`Check "Should fail" and uncheck "Allow shadow runs"`,
		`Click Save`,
		`I should see "Saved"`,
	)
	uitest.Eventually(t, "the save", func() bool {
		saved := uitest.Call[catalog.Entry](t, server, "GET /journeys/"+entry.ID, nil)
		return saved.ShouldFail && saved.NoShadow()
	})
	server.Journey(t, "/journeys/"+entry.ID, `Click "More"`, `The "Allow shadow runs" checkbox is not checked`, `The "Should fail" checkbox is checked`)
	if run := server.Await(t, server.Enqueue(t, entry, catalog.RunOptions{Agent: "v2"}).ID); run.Status != journey.Passed || !run.ShouldFail || run.Agent != "journey/v2" {
		t.Errorf("the run is %+v", run.Result)
	}
}
