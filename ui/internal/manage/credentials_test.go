package manage_test

import (
	"reflect"
	"strings"
	"testing"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/ui/internal/uitest"
)

func TestACredentialIsAddedTriedAndPutToUse(t *testing.T) {
	t.Parallel()
	server := uitest.Start(t)
	app := server.AddApp(t, "Bakery")
	path, order := "/apps/"+app.ID, server.AddJourney(t, app, "Order", "Reload")
	server.Journey(t, path+"/credentials",
		`Click "Add a credential"`,
		`Type "customer" into Name and type "/sign-in" into "Sign-in page" and type "robin@example.com" into "User name"`,
		`Type "$$ecret1" into Password and click Save`,
		`The Password field is marked as invalid`,
		`Type "warm-light-42" into Password and click Save`,
		`I should see "$$CUSTOMER_PASSWORD"`,
		`Click "Try customer"`,
		`I should see "It works"`,
		`Press Escape`,
		`Click "Forget the logins of customer"`,
		`I should see "Its next journey signs in"`,

		`Go to `+path+`/suites/new`,
		`Type "Nightly" into Name and choose "The ones I choose" and check "Order"`,
		`Select "As customer" from "Credential for Order"`,
		`Click "Save the suite"`,
		`I should see "Saved."`,

		`Go to `+path+`/settings`,
		`Click "Edit default"`,
		`Click "Basic auth, headers and proxy"`,
		`Type "qa" into "Basic auth user" and type "poppy-seed" into "Basic auth password"`,
		`Type "X-Stage: http://blue" into Headers`,
		`Click Save in the dialog`,
		`I should see "1 header"`,
	)
	suites, err := server.Workspace.Suites(t.Context(), app.ID)
	if want := []catalog.SuiteEntry{{JourneyID: order.ID, Credential: "customer"}}; err != nil || !reflect.DeepEqual(suites[0].Journeys, want) {
		t.Errorf("the suites are %+v, %v", suites, err)
	}
	want := journey.Connection{BasicAuth: journey.BasicAuth{Username: "qa", Password: "$DEFAULT_BASIC_AUTH_PASSWORD"}, Headers: map[string]string{"X-Stage": "http://blue"}}
	if have := uitest.Call[catalog.App](t, server, "GET "+path, nil).Environments[0].Connection; !reflect.DeepEqual(have, want) {
		t.Errorf("the connection is %+v", have)
	}
	if html := htmlOf(t, server, path+"/credentials") + htmlOf(t, server, path+"/settings"); strings.Contains(html, "warm-light") || strings.Contains(html, "poppy-seed") {
		t.Error("a page holds a secret")
	}
}

func TestPagesShowCredentialsAndQuarantine(t *testing.T) {
	t.Parallel()
	server := uitest.Start(t)
	path := "/apps/" + server.AddApp(t, "Bakery").ID
	credential := uitest.Call[catalog.Credential](t, server, "POST "+path+"/credentials", catalog.CredentialFields{Name: "Ann's <b>", MaxSessions: 2})
	order := uitest.Call[catalog.Entry](t, server, "POST "+path+"/journeys", catalog.Document{Name: "Order", Credential: credential.Name})
	uitest.Call[any](t, server, "POST "+path+"/journeys/bulk", catalog.Bulk{IDs: []string{order.ID}, Action: "quarantine"})
	for address, parts := range map[string][]string{
		path + "/journeys?verdict=quarantined": {"as Ann&#39;s &lt;b&gt;", `<span class="badge">Quarantined`},
		"/journeys/" + order.ID:                {`<option value="Ann&#39;s &lt;b&gt;">`, `<span class="badge">Quarantined`},
		"/credentials/" + credential.ID:        {"At most 2 sessions", "until you sign in by hand", "/journeys/" + order.ID, `capture &#39;Ann&#39;\&#39;&#39;s &lt;b&gt;&#39;`},
	} {
		html := htmlOf(t, server, address)
		for _, part := range parts {
			if !strings.Contains(html, part) {
				t.Errorf("%s lacks %s", address, part)
			}
		}
	}
}
