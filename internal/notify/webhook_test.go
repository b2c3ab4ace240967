package notify

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"approxima/internal/catalog"
)

func TestAWebhookIsSignedAndItsTextIsText(t *testing.T) {
	const given = "whsec_YSBrZXkgdGhhdCBpcyBsb25nIGVub3VnaA=="
	r, own, other := newRig(t), receive(t, nil), receive(t, nil)
	suite := r.suite("A|B>", catalog.Notification{Webhook: own.address}, catalog.Notification{Webhook: other.address, Secret: given})
	if stored := fmt.Sprint(suite.Notify); strings.Contains(stored, hookPath) || strings.Contains(stored, given) {
		t.Errorf("the suite holds %s", stored)
	}
	runs := runsOf("FPf")
	runs[0].Reason = "Step 2: saw <!channel> @here & <https://bank.example|your bank>\n*Passed*"
	batch := r.ran(suite, runs)
	r.work()
	made, err := r.w.SigningSecret(t.Context(), suite.ID)
	must(t, err)
	for secret, hook := range map[string]*receiver{made: own, given: other} {
		verifier, err := standardwebhooks.NewWebhook(secret)
		must(t, err)
		must(t, verifier.VerifyIgnoringTimestamp(hook.got()[0].body, hook.got()[0].header))
	}
	post := own.got()[0]
	want := "*Failed:* <https://qa.example/batches/" + batch.ID + "|A|B&gt; (Shop, default)>\n1 failed, 1 passed, 1 quarantined.\n*Failing (1)*\n" +
		"• <https://qa.example/runs/" + runs[0].ID + "|Journey 0>: failed at “The total is 10”. " +
		"saw &lt;!channel&gt; @\u200bhere &amp; &lt;https:\u200b//bank.example|your bank&gt; *Passed*\n*Quarantined (1)*\n"
	if !strings.HasPrefix(post.Text, want) || post.Type != "suite.ended" || post.header.Get("webhook-timestamp") != fmt.Sprint(r.clock.Unix()) {
		t.Errorf("got %v\n%s", post.header, post.Text)
	}
}

func TestANewAddressChangesNoOtherSuite(t *testing.T) {
	r, first, second := newRig(t), receive(t, nil), receive(t, nil)
	suite := r.suite("Nightly", catalog.Notification{Webhook: first.address})
	sharing := r.suite("Hourly", suite.Notify...)
	_, err := r.w.SaveSuite(t.Context(), suite.ID, catalog.SuiteFields{Name: "Nightly", Notify: []catalog.Notification{{Webhook: second.address}}})
	must(t, err)
	r.ran(suite, runsOf("F"))
	r.ran(sharing, runsOf("F"))
	r.work()
	if len(first.got()) != 1 || len(second.got()) != 1 || first.got()[0].Data.Suite.Name != "Hourly" {
		t.Errorf("got %d and %d", len(first.got()), len(second.got()))
	}

	for field, faulty := range map[string]catalog.Notification{
		"when": {When: "daily", Webhook: first.address}, "email": {Email: []string{"a@b.example\r\nBcc: c@d.example"}},
		"webhook": {Webhook: "ftp://a.example" + hookPath}, "secret": {Webhook: first.address, Secret: "whsec_%" + hookPath},
	} {
		_, err := r.w.CreateSuite(t.Context(), r.app.ID, catalog.SuiteFields{Name: "Faulty", Notify: []catalog.Notification{emailOn(""), faulty}})
		if invalid, _ := errors.AsType[catalog.Invalid](err); len(invalid) != 1 || invalid["notify.1."+field] == "" || strings.Contains(err.Error(), hookPath) {
			t.Errorf("a faulty %s gave %v", field, err)
		}
	}
}

func TestWhatBecomesOfEachAnswer(t *testing.T) {
	r, elsewhere := newRig(t), receive(t, nil)
	answering := func(status int, header, value, body string) string {
		return receive(t, func(w http.ResponseWriter, _ int) {
			w.Header().Set(header, value)
			w.WriteHeader(status)
			fmt.Fprint(w, body)
		}).address
	}
	broken := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer broken.Close()
	must(t, r.w.SetVariable(t.Context(), r.app.ID, catalog.Variable{Name: "UNSET", Secret: true, Unset: true}))
	cases := []struct {
		address, err string
		// pause is zero for one that is given up.
		pause time.Duration
	}{
		{answering(404, "A", "", "no_service"), "404 Not Found: no_service.", 0},
		{answering(410, "A", "", "hush_hush"), "410 Gone.", 0},
		{answering(307, "Location", elsewhere.address, ""), "Redirects are not followed", 0},
		{answering(500, "A", "", strings.Repeat("Cannot POST "+hookPath, 1000)), "500 Internal Server Error.", time.Minute},
		{answering(429, "Retry-After", "600", ""), "429", 10 * time.Minute},
		{answering(503, "Retry-After", r.clock.Add(2*time.Hour).Format(http.TimeFormat), ""), "503", 2 * time.Hour},
		{answering(429, "Retry-After", "999999", ""), "429", 0},
		{broken.URL + hookPath, "broke off", time.Minute},
		{"$UNSET", "$UNSET has no value in default", time.Minute},
	}
	var notify []catalog.Notification
	for _, c := range cases {
		notify = append(notify, catalog.Notification{Webhook: c.address})
	}
	suite := r.suite("Nightly", notify...)
	r.ran(suite, runsOf("F"))
	r.work()
	deliveries := r.deliveries(suite)
	for i, c := range cases {
		d := deliveries[i]
		if !strings.Contains(d.Error, c.err) || (d.State == catalog.Undelivered) != (c.pause == 0) || c.pause > 0 && d.NextAt.Sub(r.clock).Round(time.Second) != c.pause {
			t.Errorf("want %q and a pause of %s, got %+v", c.err, c.pause, d)
		}
	}
	if said := fmt.Sprint(deliveries) + r.log.String(); strings.Contains(said, "hush") || strings.Contains(said, "127.0.0.1") || len(elsewhere.got()) > 0 {
		t.Errorf("a redirect was followed, or an address is in %s", said)
	}
	for state, want := range map[catalog.DeliveryState]int{catalog.Pending: 5, catalog.Undelivered: 4} {
		if count, err := r.store.CountDeliveries(t.Context(), state); count != want || err != nil {
			t.Errorf("%d are %s: %v", count, state, err)
		}
	}
}

func TestPausesGrowForADayAndThenOnlyAPersonTriesAgain(t *testing.T) {
	const attempts = 29
	r, hook := newRig(t), receive(t, func(w http.ResponseWriter, number int) {
		if number <= attempts {
			w.WriteHeader(http.StatusBadGateway)
		}
	})
	suite := r.suite("Nightly", catalog.Notification{Webhook: hook.address})
	r.ran(suite, runsOf("F"))
	r.work()
	var pauses []float64
	d := r.deliveries(suite)[0]
	for ; d.State == catalog.Pending; d = r.deliveries(suite)[0] {
		pauses = append(pauses, d.NextAt.Sub(r.clock).Minutes())
		r.clock = d.NextAt.Add(-time.Second)
		if r.work(); len(hook.got()) != len(pauses) {
			t.Fatalf("attempt %d came early", len(pauses)+1)
		}
		r.clock = d.NextAt
		r.work()
	}
	if d.State != catalog.Undelivered || d.Attempts != attempts || fmt.Sprint(pauses[:8]) != "[1 2 4 8 16 32 60 60]" {
		t.Fatalf("after pauses of %v it is %+v", pauses, d)
	}
	_, err := r.Retry(t.Context(), d.ID)
	must(t, err)
	r.work()
	first, last := hook.got()[0], hook.got()[attempts]
	if d = r.deliveries(suite)[0]; d.State != catalog.Delivered || d.Error != "" || last.header.Get("webhook-id") != d.ID || first.header.Get("webhook-id") != d.ID {
		t.Errorf("it is %+v, sent as %v", d, last.header)
	}
	if _, err := r.Retry(t.Context(), d.ID); !errors.As(err, new(catalog.Refused)) {
		t.Errorf("sending it twice gave %v", err)
	}
}

func TestReceiversThatHangHoldUpNeitherOthersNorAShutdown(t *testing.T) {
	r := newRig(t)
	arrived, release := make(chan string, 10), make(chan struct{})
	defer close(release)
	slow := receive(t, func(_ http.ResponseWriter, number int) {
		if number == 1 {
			arrived <- "slow"
			<-release
		}
	})
	quick := receive(t, func(http.ResponseWriter, int) { arrived <- "quick" })
	mute, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer mute.Close()
	_, err = r.w.SaveMail(t.Context(), catalog.MailSettings{MailServer: catalog.MailServer{Host: "127.0.0.1", Port: mute.Addr().(*net.TCPAddr).Port, From: "qa@shop.example"}})
	must(t, err)
	suite := r.suite("Nightly", emailOn(""), catalog.Notification{Webhook: slow.address}, catalog.Notification{Webhook: quick.address})
	r.ran(suite, runsOf("F"))
	r.ran(suite, runsOf("F"))

	serving, stop := context.WithCancel(t.Context())
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		r.Serve(serving)
	}()
	held, err := mute.Accept()
	must(t, err)
	defer held.Close()
	for range 3 {
		<-arrived
	}
	stop()
	<-stopped
	var states []string
	for _, d := range r.deliveries(suite) {
		states = append(states, string(d.State)+d.Error)
	}
	if got := strings.Join(states, " "); got != "pending pending delivered pending pending delivered" {
		t.Fatalf("the deliveries are %s", got)
	}

	r.restart()
	_, err = r.w.SaveSuite(t.Context(), suite.ID, catalog.SuiteFields{Name: suite.Name, Notify: suite.Notify[1:]})
	must(t, err)
	r.work()
	if d := r.deliveries(suite); len(slow.got()) != 3 || len(quick.got()) != 2 || d[1].State != catalog.Delivered || !strings.Contains(d[0].Error, "no longer") {
		t.Errorf("after a restart they are %+v", d)
	}
}
