package workspace

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

const shopOrigin = "https://shop.test"

func loginWith(token string) journey.Login {
	return journey.Login{State: json.RawMessage(`{"cookie": "<` + token + `>"}`), Secrets: []string{token}}
}

// tokenOf is that of the saved login, or "".
func (b *bench) tokenOf(credential journey.Credential, origin string) string {
	b.t.Helper()
	login, _, err := b.SavedLogin(b.t.Context(), credential, origin)
	if must(b.t, err); login == nil {
		return ""
	}
	return login.Secrets[0]
}

func TestALoginBelongsToItsAccountAndOrigin(t *testing.T) {
	b := newBench(t)
	ada := journey.Credential{ID: "1", Name: "customer", Username: "ada", Password: "lamp-oil"}
	must(t, b.SaveLogin(t.Context(), ada, "https://Shop.test:443/cart", loginWith("first-token"), false))
	equal(t, got(b.SavedLogins(t.Context(), "1"))(t), []catalog.SavedLogin{{Origin: shopOrigin, SavedAt: b.clock}})
	row := got(b.store.Login(t.Context(), "1", shopOrigin))(t)
	equal(t, bytes.Contains(row.Sealed, []byte("first-token")) || bytes.Contains(row.Sealed, []byte(AccountOf(ada))), false)

	row.Origin = "https://other.test"
	must(t, b.store.PutLogin(t.Context(), row))
	equal(t, b.tokenOf(ada, row.Origin), "")

	ada.Name = "buyer"
	must(t, b.DiscardLogin(t.Context(), "1", shopOrigin, loginWith("older-token")))
	equal(t, b.tokenOf(ada, shopOrigin), "first-token")
	must(t, b.DiscardLogin(t.Context(), "1", shopOrigin, loginWith("first-token")))
	equal(t, b.tokenOf(ada, shopOrigin), "")

	for _, changed := range []journey.Credential{
		{ID: "1", Username: "bob", Password: "lamp-oil"}, {ID: "1", Username: "ada", Password: "wick"}, {ID: "1", Username: "ada", Password: "lamp-oil", TOTP: "ABCD"},
	} {
		must(t, b.SaveLogin(t.Context(), ada, shopOrigin, loginWith("token"), false))
		equal(t, b.tokenOf(changed, shopOrigin), "")
		equal(t, b.tokenOf(ada, shopOrigin), "")
	}
	must(t, b.ForgetLogins(t.Context(), "1"))
	equal(t, len(got(b.SavedLogins(t.Context(), "1"))(t)), 0)

	job := journey.Job{BaseURL: shopOrigin + "/app", Variables: map[string]string{"ADMIN": "http://admin.test:81"}}
	for start, origin := range map[string]string{"": shopOrigin, "/go?to=http://x.test/": shopOrigin, "$ADMIN/100%": "http://admin.test:81"} {
		job.Journey.Start = start
		equal(t, LoginOrigin(job), origin)
	}
}

func TestOnlyACapturedLoginKeepsALostKeyFromBeingReplaced(t *testing.T) {
	b := newBench(t)
	ada := journey.Credential{ID: "1", Username: "ada"}
	must(t, b.SaveLogin(t.Context(), ada, shopOrigin, loginWith("made"), false))
	must(t, os.Remove(b.keyPath()))
	equal(t, b.tokenOf(ada, shopOrigin), "")
	must(t, b.SaveLogin(t.Context(), ada, shopOrigin, loginWith("captured"), true))

	must(t, os.Remove(b.keyPath()))
	_, _, err := b.SavedLogin(t.Context(), ada, shopOrigin)
	refused(t, err, "Put back")
	refused(t, b.SaveLogin(t.Context(), journey.Credential{ID: "2"}, shopOrigin, loginWith("made"), false), "credential capture")
	equal(t, b.keyIsMissing(), true)
	must(t, b.SaveLogin(t.Context(), ada, shopOrigin, loginWith("again"), true))
	equal(t, b.tokenOf(ada, shopOrigin), "again")

	// A secret still needs the lost key, so capturing changes nothing.
	b.set(catalog.Variable{Name: "PIN", Value: "1234-5678", Secret: true})
	must(t, os.Remove(b.keyPath()))
	refused(t, b.SaveLogin(t.Context(), ada, shopOrigin, loginWith("third"), true), "Put back")
	equal(t, len(got(b.SavedLogins(t.Context(), "1"))(t)), 1)
}
