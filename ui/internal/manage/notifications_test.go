package manage_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"approxima/internal/catalog"
	"approxima/internal/notify/mailtest"
	"approxima/ui/internal/uitest"
)

func TestNotificationsAreSetUpAndFollowed(t *testing.T) {
	t.Parallel()
	mail := mailtest.Start(t, catalog.NoTLS, nil)
	var posts atomic.Int32
	hook := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if posts.Add(1) == 1 {
			http.Error(w, "no_service", http.StatusNotFound)
		}
	}))
	defer hook.Close()
	s := uitest.Start(t)
	app := s.AddApp(t, "Bakery")
	s.AddJourney(t, app, "Delivery", "Type $UNKNOWN into Town")
	s.Journey(t, "/settings",
		`Type "127.0.0.1" into "Mail server"`,
		fmt.Sprintf(`Type "%d" into Port`, mail.Settings.Port),
		`Select "None" from the Security dropdown`,
		`Type "`+mailtest.Username+`" into "User name"`,
		`Type "`+mailtest.Password+`" into Password`,
		`Type "qa@shop.example" into Sender`,
		`Click "Save the mail settings"`,
		fmt.Sprintf(`I should see "Email goes through 127.0.0.1:%d"`, mail.Settings.Port),
		`Go to /apps/`+app.ID+`/suites/new`,
		`Type "Nightly" into Name`,
		`Click "Add an email"`,
		`Type "ann@shop.example" into "Email addresses"`,
		`Click "Add a webhook"`,
		`Type "`+hook.URL+`/hush" into "Webhook address"`,
		`Click "Save the suite"`,
		`Click "Show the signing secret"`,
		`I should see "whsec_"`,
		`Click "Run now"`,
		`I should see "404 Not Found: no_service"`,
		`Click "Try again"`,
		`I should not see "no_service"`,
	)
	suite := uitest.Call[catalog.Paged[catalog.Suite]](t, s, "GET /suites", nil).Items[0]
	uitest.Call[any](t, s, "POST /suites/"+suite.ID+"/deliveries", nil)
	uitest.Eventually(t, "the report and the test at both", func() bool {
		_, listed := s.Send(t, "GET /suites/"+suite.ID+"/deliveries", nil)
		return strings.Count(string(listed), `"delivered"`) == 4
	})
	if report := mail.Messages()[0]; !report.SignedIn || !strings.Contains(report.Raw, "Subject: No verdict: Nightly") || !strings.Contains(report.Raw, s.URL+"/batches/") {
		t.Errorf("the report is %+v", report)
	}
	_, settings := s.Send(t, "GET /settings/mail", nil)
	uitest.Call[any](t, s, "PUT /settings/mail", string(settings))
	uitest.Call[any](t, s, "POST /settings/mail/try", `{"to": "bob@shop.example"}`)
	shown := string(settings) + htmlOf(t, s, "/settings") + htmlOf(t, s, "/suites/"+suite.ID) + htmlOf(t, s, "/suites/"+suite.ID+"/edit")
	if strings.Contains(shown, mailtest.Password) || strings.Contains(shown, "/hush") || !strings.Contains(shown, "$NIGHTLY_WEBHOOK") || len(mail.Messages()) != 3 {
		t.Errorf("after %d messages, the pages are %s", len(mail.Messages()), shown)
	}
}
