package project

import (
	"slices"
	"strconv"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

var (
	credentialKeys  = []string{"login", "skill", "username", "password", "totp", "check", "hosts", "max_sessions"}
	environmentKeys = []string{"url", "variables", "secrets", "basic_auth", "headers", "proxy", "self_signed"}
)

// credential is one as approxima.yaml lists it.
type credential struct {
	catalog.CredentialFields
	place
}

// strayKey is unknownKey among secrets. Between braces, a key with no value may be the end of one.
func (d *document) strayKey(f field, known []string) {
	if blank(f.value) && nearest(f.key, known) == "" {
		d.report(f.line, "a key is unknown and has no value", "Between braces, put a text that holds a comma in quotes")
		return
	}
	d.unknownKey(f, known)
}

func (d *document) credential(listed field, others []credential) credential {
	c := credential{catalog.CredentialFields{Name: listed.key}, d.place(listed)}
	texts := map[string]*string{"login": &c.Login, "skill": &c.Skill, "username": &c.Username, "password": &c.Password, "totp": &c.TOTP, "check": &c.Check}
	known := len(d.problems)
	for _, f := range d.fields(listed, "customer: {login: /login, username: $EMAIL, password: $PASSWORD}") {
		switch c.lines[f.key] = f.line; {
		case texts[f.key] != nil:
			*texts[f.key] = d.exactText(f)
		case f.key == "hosts":
			d.words(f, func(host string, _ int) { c.Hosts = append(c.Hosts, host) })
		case f.key == "max_sessions":
			var err error
			if c.MaxSessions, err = strconv.Atoi(d.text(f)); err != nil || c.MaxSessions == 0 {
				d.refuse(c.place, catalog.Invalid{f.key: sessionsRule})
			}
		default:
			d.strayKey(f, credentialKeys)
		}
	}
	var invalid catalog.Invalid
	// A misspelt key would also be reported as one that is missing.
	if c.CredentialFields, invalid = CheckCredential(c.CredentialFields); len(d.problems) == known {
		d.refuse(c.place, invalid)
	}
	if slices.ContainsFunc(others, func(other credential) bool { return strings.EqualFold(other.Name, c.Name) }) {
		d.report(listed.line, "another credential is also called "+journey.Quote(c.Name), "Rename one of them")
	}
	return c
}

func (d *document) basicAuth(listed field, at place) journey.BasicAuth {
	var auth journey.BasicAuth
	for _, f := range d.fields(listed, "basic_auth: {username: preview, password: $PREVIEW_PASSWORD}") {
		switch at.lines[listed.key+"."+f.key] = f.line; f.key {
		case "username":
			auth.Username = d.exactText(f)
		case "password":
			auth.Password = d.exactText(f)
		default:
			d.strayKey(f, []string{"username", "password"})
		}
	}
	return auth
}

func (d *document) headers(listed field, at place) map[string]string {
	headers := map[string]string{}
	for _, f := range d.fields(listed, "headers: {X-Preview-Token: $PREVIEW_TOKEN}") {
		if blank(f.value) {
			d.report(f.line, "a header has no value", "Write its name, a colon, a space and its value, in quotes if that holds a comma")
			continue
		}
		name := f.key
		f.key = "a header's value"
		at.lines["headers."+name], headers[name] = f.line, d.exactText(f)
		if _, invalid := CheckConnection(journey.Connection{Headers: map[string]string{name: ""}}); invalid["headers"] != "" {
			at.lines["headers"] = f.line
		}
	}
	return headers
}
