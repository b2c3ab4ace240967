package transfer

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"approxima/internal/catalog"
)

const hidden, hiddenKey = "hunter-22", "JBSWY3DPEHPK3PXP"

// access lists what a comparison of two exports would miss if both left it out.
func (d dashboard) access() string {
	app := d.app()
	listed := []string{fmt.Sprint(app.Limits, app.Environments)}
	credentials, err := d.w.Credentials(d.Context(), app.ID)
	d.must(err)
	for _, c := range credentials {
		listed = append(listed, fmt.Sprint(c.CredentialFields, len(c.UsedBy), len(c.Suites)))
	}
	suites, err := d.w.Suites(d.Context(), app.ID)
	d.must(err)
	for _, suite := range suites {
		listed = append(listed, fmt.Sprint(suite.Name, suite.Notify))
	}
	journeys, err := d.w.AllEntries(d.Context(), app.ID, catalog.Journey)
	d.must(err)
	for _, entry := range journeys {
		listed = append(listed, fmt.Sprint(entry.Path, entry.Credential, entry.Quarantined))
	}
	slices.Sort(listed)
	return strings.Join(listed, "\n")
}

func (d dashboard) credential(name string) catalog.Credential {
	d.Helper()
	all, err := d.w.Credentials(d.Context(), d.app().ID)
	d.must(err)
	at := slices.IndexFunc(all, func(c catalog.Credential) bool { return c.Name == name })
	if at < 0 {
		d.Fatalf("there is no credential %q", name)
	}
	return all[at]
}

func (d dashboard) wantsSecret(name, value string) {
	d.Helper()
	if same, err := d.w.SecretIs(d.Context(), d.app().ID, name, value); !same {
		d.Errorf("%s is not %q: %v", name, value, err)
	}
}

func signedInShop() checkout {
	return shop().edited(settingsFile, "suites:", `turn_limit: 20
credentials:
  customer: {username: ann, password: $PASSWORD}
  admin: {skill: account}
suites:`).edited(photo, "steps:", "credential: customer\nsteps:")
}

func TestASpeltOutPasswordBecomesASecret(t *testing.T) {
	t.Parallel()
	d := newDashboard(t)
	files := signedInShop().edited(settingsFile, "password: $PASSWORD", "password: pa$$"+hidden).
		edited(settingsFile, "    secrets: [TOKEN]", "    headers: {Authorization: Bearer "+hidden+", X-Key: $UNDECLARED}\n    proxy: http://me:a%40"+hidden+"@b.com").
		edited(settingsFile, "    timezone:", "    notify: [{webhook: 'https://b.com/"+hidden+"'}]\n    timezone:")
	reports := []Report{d.imports(files, Options{}), d.wants(files)}
	d.wantsSecret("CUSTOMER_PASSWORD", "pa$$"+hidden)
	d.wantsSecret("STAGING_AUTHORIZATION", hidden)
	d.wantsSecret("STAGING_PROXY_PASSWORD", "a@"+hidden)
	d.wantsSecret("NIGHTLY_WEBHOOK", "https://b.com/"+hidden)
	if unset := reports[0].UnsetSecrets; !slices.Contains(unset, "UNDECLARED") || slices.Contains(unset, "CUSTOMER_PASSWORD") {
		t.Errorf("the unset secrets are %q", unset)
	}

	files = files.edited(settingsFile, "pa$$", "new-")
	reports = append(reports, d.wants(files, "update secret CUSTOMER_PASSWORD"))
	d.wantsSecret("CUSTOMER_PASSWORD", "new-"+hidden)
	d.set(catalog.Variable{Name: "CUSTOMER_PASSWORD", Value: "from the dashboard", Secret: true})
	d.wants(files, "keep secret CUSTOMER_PASSWORD")
	d.wantsSecret("CUSTOMER_PASSWORD", "from the dashboard")
	d.wantsWith(forced, files, "update secret CUSTOMER_PASSWORD")
	d.wantsSecret("CUSTOMER_PASSWORD", "new-"+hidden)

	exported := d.export()
	d.wants(exported)
	ledger, err := d.w.Store().Ledger(t.Context(), d.app().ID)
	d.must(err)
	past := newLedger()
	d.must(json.Unmarshal(ledger, past))
	if all := fmt.Sprint(exported, reports, string(past.Sources[settingsFile].Text), d.access()); strings.Contains(all, hidden) {
		t.Errorf("the secret is in %s", all)
	}
	d.refuses(files.edited(settingsFile, "new-"+hidden, "$ecret1"), Options{}, settingsFile, `begins with "$"`)
	d.wants(files.edited(settingsFile, "new-"+hidden, "$PASSWORD"), "remove secret CUSTOMER_PASSWORD", "update credential customer")
}

func TestASpeltOutPasswordTakesNoSecretOfTheDashboard(t *testing.T) {
	d := importedShop(t)
	d.set(catalog.Variable{Name: "CUSTOMER_PASSWORD", Value: "another's", Secret: true})
	d.wants(signedInShop().edited(settingsFile, "password: $PASSWORD", "password: "+hidden),
		"add app turn limit", "conflict secret CUSTOMER_PASSWORD", "add credential admin", "add credential customer", "update journey Photo")
}

func TestCredentialsConnectionsAndLimitsAreMerged(t *testing.T) {
	t.Parallel()
	d, files := newDashboard(t), signedInShop()
	d.imports(files, Options{})
	ctx, app, customer := t.Context(), d.app(), d.credential("customer")
	entry, err := d.w.CreateEntry(ctx, app.ID, catalog.Journey, "", catalog.Document{Name: "Mine", Credential: "customer", Expect: "Hi"}, "")
	d.must(err)

	// A new name keeps the credential, and with it its saved logins and the dashboard's journeys.
	files = files.edited(settingsFile, "customer:", "buyer:").edited(photo, "customer", "buyer")
	d.wants(files, "update credential buyer", "keep journey Mine", "update journey Photo")
	if d.credential("buyer").ID != customer.ID || d.entry(entry.Path).Credential != "buyer" {
		t.Errorf("got %+v and %+v", d.credential("buyer"), d.entry(entry.Path))
	}
	d.wants(files.edited(settingsFile, "  buyer: {username: ann, password: $PASSWORD}\n", "").edited(photo, "credential: buyer\n", ""),
		"conflict credential buyer", "keep journey Mine", "update journey Photo")
	d.must(d.w.ChangeEntries(ctx, app.ID, catalog.Bulk{Action: "delete", IDs: []string{entry.ID}}))

	files = files.edited("skills/account.yaml", "Sign in\n", "Log in\n")
	d.wants(files, "update skill Log in")
	d.wants(files)
	d.wants(files.without("skills/account.yaml").edited(buy, "- skill: account   # by its file\n", ""), "conflict skill Log in", "update journey Buy")

	staging := app.Environments[1]
	staging.Connection.SelfSigned = true
	_, err = d.w.SaveEnvironment(ctx, app.ID, staging.Name, staging, false)
	d.must(err)
	_, err = d.w.UpdateApp(ctx, app.ID, catalog.AppFields{Limits: &catalog.LimitFields{TurnLimit: "20", CostLimit: "1"}})
	d.must(err)
	files = files.edited(settingsFile, "turn_limit: 20", "turn_limit: 30").edited(settingsFile, "https://staging", "https://next")
	d.wants(files, "keep app cost limit", "update app turn limit", "update environment staging", "keep connection staging")
	if app = d.app(); app.Limits != (catalog.LimitFields{TurnLimit: "30", CostLimit: "1"}) || !app.Environments[1].Connection.SelfSigned {
		t.Errorf("got %+v", app)
	}
	d.wants(files.edited(settingsFile, "    secrets: [TOKEN]", "    secrets: [TOKEN]\n    proxy: http://b.com"), "keep app cost limit", "conflict connection staging")

	files = d.export()
	d.must(d.w.DeleteCredential(ctx, d.credential("admin").ID))
	d.wants(files, "keep credential admin")
	files = files.edited(photo, "buyer", "admin")
	d.wants(files, "conflict credential admin", "update journey Photo")
	d.wantsWith(forced, files, "add credential admin", "update journey Photo")
	// A journey, its credential and that one's skill can go together.
	d.imports(checkout{settingsFile: "name: Shop", SumsName: files[SumsName]}, forced)
	if got := d.export().without(SumsName); len(got) != 1 || strings.Contains(got[settingsFile], "credentials") {
		t.Errorf("got %q", got)
	}
}
