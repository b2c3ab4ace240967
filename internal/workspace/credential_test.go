package workspace

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/store"
)

func (b *bench) account(fields catalog.CredentialFields) catalog.Credential {
	b.t.Helper()
	return got(b.CreateCredential(b.t.Context(), b.app, fields))(b.t)
}

func (b *bench) journeyAs(name, credential string) catalog.Entry {
	b.t.Helper()
	d := document(name, "Reload")
	d.Credential = credential
	return b.create(catalog.Journey, d)
}

func (b *bench) jobAs(credential string, options catalog.RunOptions) (journey.Job, error) {
	return b.Job(b.t.Context(), b.app, journey.Journey{Name: "Buy", Credential: credential, Steps: []journey.Step{{Text: "Reload"}}}, options)
}

func isMasked(job journey.Job, value string) bool {
	return slices.ContainsFunc(job.Secrets, func(name string) bool { return job.Variables[name] == value })
}

var aLogin = catalog.CapturedLogin{Login: journey.Login{State: json.RawMessage(`{"cookies":[]}`)}}

func TestATypedPasswordBecomesASecret(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	b.set(catalog.Variable{Name: "CUSTOMER_TOTP", Value: "someone else's"}, catalog.Variable{Name: "SHARED", Value: "shared-word"})
	c := b.account(catalog.CredentialFields{Name: "customer", Username: "mira", Password: "Pa$$w0rd$SHARED", TOTP: "JBSWY3DPEHPK3PXP"})
	equal(t, []string{c.Password, c.TOTP}, []string{"$CUSTOMER_PASSWORD", "$CUSTOMER_TOTP_2"})
	job := got(b.jobAs("Customer", catalog.RunOptions{}))(t)
	equal(t, *job.Credential, journey.Credential{ID: c.ID, Name: "customer", Username: "mira", Password: "Pa$$w0rd$SHARED", TOTP: "JBSWY3DPEHPK3PXP"})
	equal(t, isMasked(job, job.Credential.Password) && isMasked(job, job.Credential.TOTP), true)

	change := func(password string) (string, journey.Job) {
		c.Password = password
		c = got(b.SaveCredential(ctx, c.ID, c.CredentialFields))(t)
		return c.Password, got(b.jobAs("customer", catalog.RunOptions{}))(t)
	}
	stored, job := change("second-word")
	equal(t, []string{stored, job.Credential.Password}, []string{"$CUSTOMER_PASSWORD", "second-word"})
	_, job = change("$SHARED")
	equal(t, isMasked(job, "shared-word"), true)
	_, job = change("third-word")
	equal(t, []string{job.Variables["SHARED"], job.Credential.Password}, []string{"shared-word", "third-word"})

	before := got(b.Variables(ctx, b.app))(t)
	err := errorOf(b.CreateCredential(ctx, b.app, catalog.CredentialFields{Name: "admin", Username: "root", Password: "$ecret1"}))
	invalid(t, err, "password", "the secret itself")
	equal(t, strings.Contains(err.Error(), "ecret1"), false)
	invalid(t, errorOf(b.CreateCredential(ctx, b.app, catalog.CredentialFields{Name: "admin", Username: "root", Password: "fine", TOTP: "$NONE"})), "totp", "Variables")
	invalid(t, errorOf(b.CreateCredential(ctx, b.app, catalog.CredentialFields{Name: "CUSTOMER"})), "name", "Another")
	invalid(t, errorOf(b.CreateCredential(ctx, b.app, catalog.CredentialFields{Name: "admin", Skill: "Enter"})), "skill", "no skill")
	equal(t, got(b.Variables(ctx, b.app))(t), before)
}

func TestLoginsLastAsLongAsTheirAccount(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	b.addStaging()
	c := b.account(catalog.CredentialFields{Name: "customer", Username: "mira", Password: "first-word"})
	for _, each := range []struct {
		edit func(*catalog.CredentialFields)
		left int
	}{
		{func(f *catalog.CredentialFields) { f.Name, f.MaxSessions = "buyer", 2 }, 1},
		{func(f *catalog.CredentialFields) { f.Username = "noor" }, 0},
		{func(f *catalog.CredentialFields) { f.Password = "second-word" }, 0},
		{func(f *catalog.CredentialFields) { f.Password = "third-word" }, 0},
	} {
		c = got(b.CaptureLogin(ctx, c.ID, catalog.CapturedLogin{Login: aLogin.Login, Environment: "staging"}))(t)
		equal(t, c.Logins, []catalog.SavedLogin{{Origin: "https://staging.test", SavedAt: b.clock, Captured: true}})
		each.edit(&c.CredentialFields)
		equal(t, len(got(b.SaveCredential(ctx, c.ID, c.CredentialFields))(t).Logins), each.left)
	}
	invalid(t, errorOf(b.CaptureLogin(ctx, c.ID, catalog.CapturedLogin{})), "state", "not a login")

	other := b.account(catalog.CredentialFields{Name: "by hand"})
	got(b.CaptureLogin(ctx, c.ID, aLogin))(t)
	got(b.CaptureLogin(ctx, other.ID, aLogin))(t)
	counts := func() []int {
		return []int{len(got(b.SavedLogins(ctx, c.ID))(t)), len(got(b.SavedLogins(ctx, other.ID))(t))}
	}
	must(t, b.DeleteCredential(ctx, c.ID))
	equal(t, counts(), []int{0, 1})
	must(t, b.DeleteApp(ctx, b.app))
	equal(t, counts(), []int{0, 0})
}

func TestACredentialKeepsItsUsers(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	customer, admin := b.account(catalog.CredentialFields{Name: "customer"}), b.account(catalog.CredentialFields{Name: "admin"})
	buy, sell := b.journeyAs("Buy", "Customer"), b.journeyAs("Sell", "admin")
	suite := got(b.CreateSuite(ctx, b.app, catalog.SuiteFields{Name: "Nightly", Journeys: []catalog.SuiteEntry{{JourneyID: buy.ID}, {JourneyID: sell.ID, Credential: "CUSTOMER"}}}))(t)
	signedInAs := func() (names []string) {
		for _, each := range got(b.Select(ctx, catalog.Request{SuiteID: suite.ID}))(t).Journeys {
			names = append(names, each.Expanded.Credential+each.Fault)
		}
		return names
	}
	equal(t, signedInAs(), []string{"customer", "customer"})
	equal(t, b.selected(sell).Expanded.Credential, "admin")
	refused(t, b.DeleteCredential(ctx, customer.ID), `"Buy", the suite "Nightly"`)

	run := store.NewRun{Run: catalog.Run{Result: journey.Result{ID: catalog.NewID(), Status: journey.Queued}, JourneyID: buy.ID}, Journey: b.selected(buy).Expanded}
	must(t, b.store.AddBatches(ctx, func(yield func(catalog.Batch, []store.NewRun) bool) {
		yield(catalog.Batch{ID: catalog.NewID(), AppID: b.app, CreatedAt: b.clock}, []store.NewRun{run})
	}))
	got(b.SaveCredential(ctx, customer.ID, catalog.CredentialFields{Name: "buyer"}))(t)
	equal(t, got(b.Job(ctx, b.app, run.Journey, catalog.RunOptions{}))(t).Credential.ID, customer.ID)
	invalid(t, errorOf(b.CreateEntry(ctx, b.app, catalog.Journey, "", catalog.Document{Credential: "customer"}, "")), "credential", `among "buyer", "admin"`)
	got(b.SaveCredential(ctx, admin.ID, catalog.CredentialFields{Name: "customer"}))(t)
	equal(t, signedInAs(), []string{"buyer", "buyer"})
	claim := got(b.store.ClaimRun(ctx, run.ID, b.clock))(t)
	equal(t, got(b.Job(ctx, b.app, claim.Journey, claim.Options))(t).Credential.ID, customer.ID)

	suite.Journeys[0].Credential = "guest"
	invalid(t, errorOf(b.SaveSuite(ctx, suite.ID, suite.SuiteFields)), "journeys", `no credential "guest"`)
	buy.Credential = "guest"
	invalid(t, errorOf(b.SaveEntry(ctx, buy.ID, 2, buy.Document, "")), "credential", `no credential "guest"`)
	must(t, b.store.DeleteCredential(ctx, admin.ID))
	holds(t, b.selected(sell).Fault, `no credential "customer"`)
}

func TestACredentialSignsInWithItsSkill(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	for _, path := range []string{"skills/badge.png", "skills/other.png"} {
		must(t, b.PutFile(ctx, b.app, path, []byte("picture")))
	}
	b.skill("Show the badge", `Upload "badge.png" to Badge`)
	skill := b.skill("Enter", "Type $PASSWORD into Password", "Type $TENANT into Company", "@Show the badge")
	c := b.account(catalog.CredentialFields{Name: "staff", Skill: "enter", Password: "staff-word"})
	buy := b.journeyAs("Buy", "staff")
	holds(t, b.selected(buy).Fault, "$TENANT")
	b.set(catalog.Variable{Name: "TENANT", Value: "Acme"})
	equal(t, b.selected(buy).Fault, "")

	refused(t, b.DeleteEntry(ctx, skill.ID), `the credential "staff"`)
	skill.Name = "Sign in"
	skill = got(b.SaveEntry(ctx, skill.ID, skill.Revision, skill.Document, ""))(t)
	equal(t, got(b.Credential(ctx, c.ID))(t).Skill, "Sign in")
	job := got(b.jobAs("staff", catalog.RunOptions{}))(t)
	equal(t, len(job.Credential.Skill.Steps), 3)
	equal(t, slices.Collect(maps.Keys(job.Files)), []string{"skills/badge.png"})

	got(b.SaveEntry(ctx, skill.ID, skill.Revision, document("Sign in"), ""))(t)
	holds(t, b.selected(buy).Fault, "has no steps")
}

func TestAConnectionKeepsNoSecret(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	typed := journey.Connection{
		BasicAuth: journey.BasicAuth{Username: "qa", Password: "basic-word"}, SelfSigned: true,
		Headers: map[string]string{"Authorization": "Bearer header-word", "X-Stage": "blue"}, Proxy: "http://qa:proxy%40word@proxy.test:3128",
	}
	save := func(former string, c journey.Connection) (catalog.App, error) {
		return b.SaveEnvironment(ctx, b.app, former, catalog.Environment{Name: "staging", URL: "https://staging.test", Connection: c}, false)
	}
	stored := got(save("", typed))(t).Environments[1].Connection
	equal(t, strings.Contains(fmt.Sprint(stored, got(b.Variables(ctx, b.app))(t)), "word"), false)
	equal(t, got(save("staging", stored))(t).Environments[1].Connection, stored)
	equal(t, got(save("staging", typed))(t).Environments[1].Connection, stored)
	job := got(b.jobAs("", catalog.RunOptions{Environment: "staging"}))(t)
	equal(t, job.Connection, typed)
	equal(t, []bool{isMasked(job, "basic-word"), isMasked(job, "header-word"), isMasked(job, "proxy@word"), isMasked(job, "blue")}, []bool{true, true, true, false})
	equal(t, got(b.jobAs("", catalog.RunOptions{}))(t).Connection, journey.Connection{})

	invalid(t, errorOf(save("staging", journey.Connection{Proxy: "ftp://proxy.test"})), "connection.proxy", "socks5")
	invalid(t, errorOf(save("staging", journey.Connection{Headers: map[string]string{"X-Token": "a$b"}})), "connection.headers.X-Token", "Variables")
	invalid(t, errorOf(b.jobAs("", catalog.RunOptions{Environment: "staging", URL: "https://other.test"})), "url", "may not be sent")
	must(t, b.DeleteVariable(ctx, b.app, "", "STAGING_AUTHORIZATION"))
	refused(t, errorOf(b.jobAs("", catalog.RunOptions{Environment: "staging"})), "$STAGING_AUTHORIZATION")
}

func TestARequestCannotRedirectAPassword(t *testing.T) {
	b := newBench(t)
	b.set(catalog.Variable{Name: "DOOR", Value: "https://id.test/login"})
	b.account(catalog.CredentialFields{Name: "customer", Login: "$DOOR", Username: "mira", Password: "first-word"})
	equal(t, got(b.jobAs("customer", catalog.RunOptions{}))(t).Credential.Login, "https://id.test/login")
	invalid(t, errorOf(b.jobAs("customer", catalog.RunOptions{URL: "https://other.test"})), "url", "CUSTOMER_PASSWORD")
	invalid(t, errorOf(b.jobAs("customer", catalog.RunOptions{Variables: map[string]string{"DOOR": "https://other.test"}})), "variables", "CUSTOMER_PASSWORD")
}

func TestLimitsComeFromTheJourneyThenTheApp(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	b.options.Defaults.Journey.Limits = journey.Limits{Time: time.Hour, Turns: 7, Cost: 9}
	invalid(t, errorOf(b.UpdateApp(ctx, b.app, catalog.AppFields{Limits: &catalog.LimitFields{TurnLimit: "many"}})), "limits.turn_limit", "whole number")
	got(b.UpdateApp(ctx, b.app, catalog.AppFields{Limits: &catalog.LimitFields{TimeLimit: "5", TurnLimit: "20"}}))(t)
	got(b.UpdateApp(ctx, b.app, catalog.AppFields{Name: "Lamps"}))(t)
	job := got(b.Job(ctx, b.app, journey.Journey{Limits: journey.Limits{Time: time.Minute}}, catalog.RunOptions{}))(t)
	equal(t, job.Journey.Limits, journey.Limits{Time: time.Minute, Turns: 20, Cost: 9})
}
