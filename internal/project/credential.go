package project

import (
	"slices"
	"strings"

	"approxima/internal/authenticator"
	"approxima/internal/catalog"
	"approxima/internal/journey"
)

const (
	maxSessions   = 1000
	maxHosts      = 100
	maxValueBytes = 8 << 10
	maxNameLength = 200
	sessionsRule  = "Give a whole number from 1 to 1,000, or leave it out for no limit."
	totpRule      = "This is not an authenticator's secret. Give the letters and digits (base32) shown beside its QR code, or its otpauth:// address."
)

// SignInVariables are what a credential gives to its skill.
var SignInVariables = []string{"USERNAME", "PASSWORD", "TOTP"}

// CheckCredential tidies a credential and holds it to the rules of a file. Whether its skill exists is left
// to the caller. Faults are keyed by JSON path and repeat no value. With none, the second result is nil.
func CheckCredential(given catalog.CredentialFields) (catalog.CredentialFields, catalog.Invalid) {
	f, c := faults{}, given
	if c.Name = oneLine(f.text("name", c.Name)); c.Name == "" || len(c.Name) > maxNameLength {
		f["name"] = "Give the credential a name of up to 200 characters."
	}
	var valid bool
	if c.Login, valid = startAddress(f.line("login", strings.TrimSpace(c.Login))); !valid {
		f["login"] = "Give a path such as /login, or an http or https address."
	}
	c.Skill, c.Check = oneLine(f.text("skill", c.Skill)), f.line("check", oneLine(c.Check))
	c.Username, c.Password = f.line("username", strings.TrimSpace(c.Username)), f.password("password", c.Password)
	if c.TOTP = f.line("totp", strings.TrimSpace(c.TOTP)); c.TOTP != "" && !validTOTP(c.TOTP) {
		f["totp"] = totpRule
	}
	if c.Skill == "" && c.Username != "" && c.Password == "" {
		f["password"] = "A user name needs a password, or a skill that signs in without one."
	}
	if c.Skill == "" && c.Username == "" && c.Password == "" && c.TOTP != "" {
		f["totp"] = "An authenticator's secret needs a user name and password, or a skill."
	}
	c.Hosts = nil
	for _, host := range given.Hosts[:min(len(given.Hosts), maxHosts+1)] {
		if host = strings.ToLower(strings.TrimSpace(host)); host == "" {
			continue
		}
		if c.Hosts = appendNew(c.Hosts, host); !ValidHost(host) {
			f["hosts"] = "One of these is not a host. " + hostExample + "."
		}
	}
	if len(given.Hosts) > maxHosts {
		f["hosts"] = "A credential may have 100 hosts. Remove some."
	}
	if c.MaxSessions < 0 || c.MaxSessions > maxSessions {
		f["max_sessions"] = sessionsRule
	}
	return c, f.invalid()
}

// FillCredential gives job a checked credential, with the job's variables filled in and its password and
// TOTP secret among the job's secrets. skill is the one that it names, expanded, or nil.
func FillCredential(job *journey.Job, id string, fields catalog.CredentialFields, skill *journey.Journey) error {
	f := newFiller(job, "the credential "+journey.Quote(fields.Name), place{})
	f.credential(id, fields, skill)
	return join(f.problems)
}

func (f *filler) credential(id string, c catalog.CredentialFields, skill *journey.Journey) {
	filled := journey.Credential{
		ID: id, Name: c.Name, Skill: skill, Check: c.Check, Hosts: slices.Clone(c.Hosts), MaxSessions: c.MaxSessions,
		Login: f.text("login", c.Login), Username: f.text("username", c.Username),
		Password: f.secret("password", c.Password, SecretName(c.Name, "password")),
		TOTP:     f.secret("totp", c.TOTP, SecretName(c.Name, "totp")),
	}
	// The check keeps its variables, as a step does.
	for _, name := range journey.VariablesIn(c.Check) {
		if !slices.Contains(SignInVariables, name) && !slices.Contains(journey.BuiltInVariables, name) {
			f.value("check", name)
		}
	}
	if skill != nil {
		filled.Inputs = f.job.ValuesUsedBy(*skill)
	}
	var valid bool
	if filled.Login, valid = startAddress(filled.Login); !valid {
		f.report("login", "is not an http or https address", "Give such an address, or a path such as /login")
	}
	if filled.TOTP != "" && !validTOTP(filled.TOTP) {
		f.report("totp", "is not an authenticator's secret", "Give the letters and digits (base32) shown beside its QR code, or its otpauth:// address")
	}
	f.job.Credential, f.job.Journey.Credential = &filled, c.Name
}

// validTOTP also takes a variable's name, which is checked once it has a value.
func validTOTP(text string) bool {
	_, named := journey.NamedVariable(text)
	_, err := authenticator.Read(text)
	return named || err == nil
}
