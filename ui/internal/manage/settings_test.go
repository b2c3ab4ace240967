package manage_test

import (
	"strings"
	"sync/atomic"
	"testing"

	"approxima/internal/catalog"
	"approxima/internal/server"
	"approxima/ui/internal/uitest"
)

func TestAVariableSaysWhatIsOddAboutItsName(t *testing.T) {
	t.Parallel()
	server := uitest.Start(t)
	path := "/apps/" + server.AddApp(t, "Bakery").ID + "/variables"
	for _, name := range []string{"CITY", "shop name", "TODAY"} {
		uitest.Call[any](t, server, "PUT "+path, catalog.Variable{Name: name, Value: "x"})
	}
	html := htmlOf(t, server, path)
	if !strings.Contains(html, "{{shop name}}") || strings.Contains(html, "{{CITY}}") || strings.Count(html, "Replaces the built-in") != 1 {
		t.Errorf("the page is %s", html)
	}
}

func TestDeletingAVariableWarnsOfUsesThatAreNoPlainStep(t *testing.T) {
	t.Parallel()
	server := uitest.Start(t)
	app := "/apps/" + server.AddApp(t, "Bakery").ID
	uitest.Call[any](t, server, "PUT "+app+"/variables", catalog.Variable{Name: "HOOK", Value: "x"})
	uitest.Call[any](t, server, "POST "+app+"/journeys", `{"name": "Loop", "steps": [{"repeat": 2, "steps": ["Click $HOOK"]}]}`)
	uitest.Call[any](t, server, "POST "+app+"/journeys", `{"name": "Tidy", "steps": ["Reload"], "after": [{"request": "DELETE /$HOOK"}]}`)
	uitest.Call[any](t, server, "POST "+app+"/suites", `{"name": "Nightly", "notify": [{"webhook": "$HOOK"}]}`)
	if html := htmlOf(t, server, app+"/variables"); !strings.Contains(html, "It is used by “Loop”, “Tidy”, “Nightly”, which") {
		t.Errorf("the page is %s", html)
	}
}

func TestVariablesAreEditedAndSecretsNeverShown(t *testing.T) {
	t.Parallel()
	server := uitest.Start(t)
	app := server.AddApp(t, "Bakery")
	path := "/apps/" + app.ID + "/variables"
	server.AddJourney(t, app, "Delivery", "Type $CITY into Town", "Wait for $CITY")
	server.Journey(t, path,
		`Click "Add a variable"`,
		`Type "CITY" into Name and type "Oslo" into Value and click Save`,
		`The CITY row contains "Oslo"`,
		`Click "Add a secret"`,
		`Type "CITY" into Name`,
		`I should see "Saving replaces it"`,
		`Type "PIN" into Name and type "poppy-seed" into "Secret value"`,
		`Select "default" from the Environment dropdown`,
		`Click Save`,
		`Click "Edit PIN for default"`,
		`The "Secret value" field is empty`,
		`Click Cancel`,
		`Click "Edit CITY"`,
		`The Value field should be "Oslo"`,
		`Type "Bergen" into the Value field and click Save`,
		`The CITY row contains "Bergen"`,
		`Click "Delete CITY"`,
		`I should see 'It is used by “Delivery”, which'`,
		`Click Delete in the dialog`,
		`The table has 1 row`,
	)
	if strings.Contains(htmlOf(t, server, path), "poppy-seed") {
		t.Error("the page holds the secret")
	}
	left, err := server.Workspace.Variables(t.Context(), app.ID)
	if err != nil || len(left) != 1 || !left[0].Secret || left[0].Environment != "default" {
		t.Errorf("left are %+v, %v", left, err)
	}
}

func TestALostKeyIsShownBesideTheSecrets(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	keyed := func(key string) uitest.Option {
		return func(_ testing.TB, options *server.Options) {
			options.Folder, options.Getenv = folder, func(name string) string { return map[string]string{"APPROXIMA_SECRET_KEY": key}[name] }
		}
	}
	var path string
	t.Run("with the key", func(t *testing.T) {
		first := uitest.Start(t, keyed(strings.Repeat("ab", 32)))
		path = "/apps/" + first.AddApp(t, "Bakery").ID + "/variables"
		uitest.Call[any](t, first, "PUT "+path, catalog.Variable{Name: "PIN", Value: "poppy-seed", Secret: true})
		if strings.Contains(htmlOf(t, first, path), "cannot be read") {
			t.Error("a fault is shown though there is none")
		}
	})
	if html := htmlOf(t, uitest.Start(t, keyed("")), path); !strings.Contains(html, "cannot be read") || !strings.Contains(html, "APPROXIMA_SECRET_KEY") {
		t.Errorf("the page does not say what became of the key: %s", html)
	}
}

func TestAModelIsTriedAndSavedAndItsCostCharted(t *testing.T) {
	t.Parallel()
	server := uitest.Start(t)
	var calls atomic.Int32
	address := uitest.FakeModel(t, func(string) (string, string) {
		calls.Add(1)
		return "give_up", `{"reason": "There is no rye."}`
	})
	server.Journey(t, "/settings",
		`I should see "No model is in use" and "Approxima test"`,
		`Select "Your own server (Chat Completions)" from Provider`,
		`Type "tiny" into "Model name" and type "poppy-seed" into "API key"`,
		`Type "`+address+`" into "Base URL"`,
		`Type "cheap" into Price and click Save`,
		`The Price field is marked as invalid`,
		`Type "100/10/100" into Price`,
		`Click "Try the key"`,
		`I should see "local/tiny answered"`,
		`Type "local/tiny" into "Model name"`,
		`Click Save`,
		`I should see "In use: local/tiny" and "A key is stored"`,
	)
	if calls.Load() != 1 || strings.Contains(htmlOf(t, server, "/settings"), "poppy-seed") {
		t.Errorf("want one call and no key on the page, and got %d calls", calls.Load())
	}

	app := server.AddApp(t, "Bakery")
	entry := uitest.Call[catalog.Entry](t, server, "POST /apps/"+app.ID+"/journeys", catalog.Document{Name: "Rye", Goal: "Buy some rye", TurnLimit: "1"})
	server.Await(t, server.Enqueue(t, entry, catalog.RunOptions{}).ID)
	server.Journey(t, "/apps/"+app.ID,
		`The "Model cost" section contains "$0.11 in 30 days"`,
		`Click "Show as a table"`,
		`The table in the "Model cost" section contains "$0.11"`,
	)
}
