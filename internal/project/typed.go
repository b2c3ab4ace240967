package project

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/secret"
)

// lifter takes the secrets out of a project's settings and leaves variables in their place, as a server stores them.
type lifter struct {
	*Settings
	*document
	// named has every variable that the file declares or refers to.
	named map[string]bool
}

// liftSecrets also declares the secrets that the file only refers to, so that they can be given a value.
func (s *Settings) liftSecrets(read settings) []Problem {
	l := lifter{s, &document{file: read.file}, map[string]bool{}}
	for _, name := range journey.VariablesIn(string(s.render())) {
		l.named[name] = true
	}
	for _, v := range s.Variables {
		l.named[v.Name] = true
	}
	for i, listed := range read.credentials {
		c := &s.Credentials[i]
		c.Password = l.password(c.Password, listed.origin("password"), c.Name, "password")
		c.TOTP = l.password(c.TOTP, listed.origin("totp"), c.Name, "totp")
	}
	for i, listed := range read.environments {
		l.connection(&s.Environments[i].Connection, listed)
	}
	for i, listed := range read.suites {
		for j := range listed.Notify {
			n := &s.Suites[i].Notify[j]
			n.Webhook = l.template(n.Webhook, listed.Name, "webhook")
			n.Secret = l.password(n.Secret, listed.origin("notify"), listed.Name, "webhook secret")
		}
	}
	for i, b := range s.browsers {
		s.browsers[i].Address = l.browserAddress(b)
	}
	return l.problems
}

// browserAddress lifts each part that may be a token by itself, so that the host and the variables around it stay.
func (l lifter) browserAddress(b journey.RemoteBrowser) string {
	lift := func(typed, what string, isCredential bool, decode func(string) (string, error)) string {
		value := filled(typed, nil)
		if decoded, err := decode(value); err == nil {
			value = decoded
		}
		if len(journey.VariablesIn(typed)) > 0 || !isCredential && secret.Ordinary(value) {
			return typed
		}
		return l.lift(value, b.Name, "browser", what)
	}
	rest, query, hasQuery := strings.Cut(strings.TrimSpace(b.Address), "?")
	address := schemePattern.FindString(rest)
	rest = rest[len(address):]
	if at := strings.LastIndex(rest, "@"); at >= 0 {
		user, password, hasPassword := strings.Cut(rest[:at], ":")
		// A user with no password is a token.
		if address += lift(user, "user", password == "", url.PathUnescape); hasPassword {
			address += ":" + lift(password, "password", true, url.PathUnescape)
		}
		address, rest = address+"@", rest[at+1:]
	}
	parts := strings.Split(rest, "/")
	for i, part := range parts {
		if i > 0 && len(part) >= journey.ShortestPathToken {
			parts[i] = lift(part, "path", true, func(asTyped string) (string, error) { return asTyped, nil })
		}
	}
	if address += strings.Join(parts, "/"); !hasQuery {
		return address
	}
	pairs := strings.Split(query, "&")
	for i, pair := range pairs {
		key := pair[:strings.Index(pair, "=")+1]
		pairs[i] = key + lift(pair[len(key):], strings.TrimSuffix(key, "="), journey.NamesCredential(key), url.QueryUnescape)
	}
	return address + "?" + strings.Join(pairs, "&")
}

func (l lifter) connection(c *journey.Connection, e environment) {
	c.BasicAuth.Password = l.password(c.BasicAuth.Password, e.origin("basic_auth.password"), e.name, "basic auth password")
	for _, name := range slices.Sorted(maps.Keys(c.Headers)) {
		if SecretHeader(name) {
			scheme := authSchemePattern.FindString(c.Headers[name])
			c.Headers[name] = scheme + l.template(c.Headers[name][len(scheme):], e.name, name)
		} else {
			l.declareAll(c.Headers[name])
		}
	}
	before, password, after := CutProxyPassword(c.Proxy)
	l.declareAll(before + after)
	if _, named := journey.NamedVariable(password); named {
		l.password(password, e.origin("proxy"))
	} else {
		c.Proxy = before + l.lift(ProxyPassword(password), e.name, "proxy password") + after
	}
}

func (l lifter) password(typed string, origin journey.Origin, words ...string) string {
	name, named := journey.NamedVariable(typed)
	switch {
	case !named:
		return l.lift(typed, words...)
	case !l.declares(name) && mayBePassword(name):
		l.report(origin.Line, `the secret begins with "$", so it is read as a variable, and the file has none of that name`,
			"List that variable under secrets. If this is the secret itself, write a variable such as $PASSWORD in its place")
	default:
		l.declareAll(typed)
	}
	return typed
}

func (l lifter) template(typed string, words ...string) string {
	if len(journey.VariablesIn(typed)) == 0 {
		return l.lift(filled(typed, nil), words...)
	}
	l.declareAll(typed)
	return typed
}

func (l lifter) declares(name string) bool {
	return slices.ContainsFunc(l.Variables, func(v catalog.Variable) bool { return v.Name == name })
}

func (l lifter) declareAll(text string) {
	for _, name := range journey.VariablesIn(text) {
		if !l.declares(name) {
			l.Variables = append(l.Variables, catalog.Variable{Name: name, Secret: true})
		}
	}
}

func (l lifter) lift(value string, words ...string) string {
	if value == "" {
		return ""
	}
	name := SecretName(words...)
	for n := 2; l.named[name]; n++ {
		name = SecretName(words...) + "_" + strconv.Itoa(n)
	}
	if l.TypedSecrets == nil {
		l.TypedSecrets = map[string]string{}
	}
	l.named[name], l.TypedSecrets[name], l.ExposesSecret = true, value, true
	l.declareAll("$" + name)
	return "$" + name
}
