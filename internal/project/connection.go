package project

import (
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/secret"
)

const (
	maxHeaders   = 100
	proxyExample = "Give an http, https or socks5 address, such as http://proxy.example.com:3128"
)

// browsersHeaders describe the message itself, and a browser refuses to have them set.
var browsersHeaders = []string{"connection", "content-length", "host", "keep-alive", "te", "trailer", "transfer-encoding", "upgrade"}

var secretHeaderPattern = regexp.MustCompile(`(?i)auth|token|key|secret|pass|cookie|session|signature|credential|jwt`)

// SecretHeader reports whether a header of this name carries a secret, however its value is written.
func SecretHeader(name string) bool { return secretHeaderPattern.MatchString(name) }

// CheckConnection is CheckCredential for an environment's connection.
// Its faults are keyed "basic_auth.username", "basic_auth.password", "headers", "headers.NAME" and "proxy".
func CheckConnection(given journey.Connection) (journey.Connection, catalog.Invalid) {
	f, c := faults{}, given
	c.BasicAuth.Username = f.line("basic_auth.username", strings.TrimSpace(c.BasicAuth.Username))
	c.BasicAuth.Password = f.password("basic_auth.password", c.BasicAuth.Password)
	if strings.Contains(c.BasicAuth.Username, ":") {
		f["basic_auth.username"] = "The user name of basic authentication cannot hold a colon. Give the password apart."
	}
	c.Headers = f.headers(given.Headers)
	if c.Proxy = f.line("proxy", strings.TrimSpace(c.Proxy)); c.Proxy != "" {
		before, password, after := CutProxyPassword(c.Proxy)
		if f.password("proxy", password); len(journey.VariablesIn(before+after)) == 0 && !validProxy(before+after) {
			f["proxy"] = "This is not the address of a proxy. " + proxyExample + "."
		}
	}
	return c, f.invalid()
}

func (f faults) headers(given map[string]string) map[string]string {
	if len(given) == 0 {
		return nil
	}
	if len(given) > maxHeaders {
		f["headers"] = "An environment may have 100 headers. Remove some."
		return given
	}
	headers, seen := map[string]string{}, map[string]bool{}
	for _, typed := range slices.Sorted(maps.Keys(given)) {
		name := strings.TrimSpace(typed)
		folded := strings.ToLower(name)
		switch {
		case !httpguts.ValidHeaderFieldName(name) || len(name) > maxNameLength:
			// It may be a whole header, value and all.
			f["headers"] = "A header's name is one word of letters, digits and dashes, such as X-Preview-Token."
		case slices.Contains(browsersHeaders, folded) || strings.HasPrefix(folded, "proxy-"):
			f["headers."+name] = "The browser sets this header itself. Remove it."
		case seen[folded]:
			f["headers."+name] = "This header is given twice, since case does not matter in its name. Keep one."
		default:
			seen[folded], headers[name] = true, f.line("headers."+name, strings.Trim(given[typed], " \t"))
		}
	}
	return headers
}

var proxyPasswordPattern = regexp.MustCompile(`^((?:\w+://)?[^:/]*:)((?:[^/]|/[^/]).*)(@[^@]*)$`)

// CutProxyPassword splits a proxy's address around its password, which is "" if there is none.
func CutProxyPassword(proxy string) (before, password, after string) {
	if found := proxyPasswordPattern.FindStringSubmatch(proxy); found != nil {
		return found[1], found[2], found[3]
	}
	return proxy, "", ""
}

// ProxyPassword is the value of a password that is written in a proxy's address, where it may be percent-encoded.
func ProxyPassword(typed string) string {
	if decoded, err := url.PathUnescape(typed); err == nil {
		return decoded
	}
	return typed
}

func validProxy(proxy string) bool {
	parsed, err := url.Parse(proxy)
	return err == nil && slices.Contains([]string{"http", "https", "socks5"}, parsed.Scheme) && validHost(parsed.Host) &&
		strings.Trim(parsed.Path, "/")+parsed.RawQuery+parsed.Fragment == ""
}

// FillConnection gives job a checked connection, as FillCredential does a credential.
func FillConnection(job *journey.Job, connection journey.Connection) error {
	f := newFiller(job, "the environment", place{})
	f.connection(connection)
	return join(f.problems)
}

func (f *filler) connection(c journey.Connection) {
	filled := journey.Connection{SelfSigned: c.SelfSigned, Proxy: f.proxy(c.Proxy), BasicAuth: journey.BasicAuth{
		Username: f.text("basic_auth.username", c.BasicAuth.Username),
		Password: f.secret("basic_auth.password", c.BasicAuth.Password, "BASIC_AUTH_PASSWORD"),
	}}
	for _, name := range slices.Sorted(maps.Keys(c.Headers)) {
		if filled.Headers == nil {
			filled.Headers = map[string]string{}
		}
		filled.Headers[name] = f.header(name, c.Headers[name])
	}
	f.job.Connection = filled
}

func (f *filler) header(name, typed string) string {
	variables := journey.VariablesIn(typed)
	for _, variable := range variables {
		if value := f.job.Variables[variable]; SecretHeader(name) || value != "" && !secret.Ordinary(value) {
			f.declare(variable)
		}
	}
	value := f.text("headers."+name, typed)
	if len(variables) == 0 && SecretHeader(name) {
		// A page that shows a token leaves out the scheme before it.
		f.keep(SecretName(name, "header"), authSchemePattern.ReplaceAllString(value, ""))
	}
	return value
}

var authSchemePattern = regexp.MustCompile(`^(?i:bearer|basic|token) +`)

func (f *filler) proxy(typed string) string {
	if typed == "" {
		return ""
	}
	known := len(f.problems)
	before, password, after := CutProxyPassword(typed)
	before, after = f.text("proxy", before), f.text("proxy", after)
	if _, named := journey.NamedVariable(password); named {
		password = f.secret("proxy", password, "")
	} else {
		if password == "" {
			// One variable may hold the whole address.
			before, password, after = CutProxyPassword(before)
		}
		password = ProxyPassword(password)
		f.keep("PROXY_PASSWORD", password)
	}
	proxy := before + strings.TrimPrefix(url.UserPassword("", password).String(), ":") + after
	if len(f.problems) == known && !f.stoodIn && !validProxy(proxy) {
		f.report("proxy", "is not the address of a proxy", proxyExample)
	}
	return proxy
}
