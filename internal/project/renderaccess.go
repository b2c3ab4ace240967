package project

import (
	"maps"
	"slices"
	"strconv"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

// RenderCredential writes one credential as approxima.yaml lists it.
func RenderCredential(c catalog.CredentialFields) string {
	var y yamlText
	y.credential(0, c)
	return y.text.String()
}

// RenderConnection writes the keys of an environment that say how it is reached.
func RenderConnection(c journey.Connection) string {
	var y yamlText
	y.connection(0, c)
	return y.text.String()
}

func (y *yamlText) credential(depth int, c catalog.CredentialFields) {
	if c.Login+c.Skill+c.Username+c.Password+c.TOTP+c.Check == "" && len(c.Hosts)+c.MaxSessions == 0 {
		y.line(depth, yamlLine(c.Name)+": {}")
		return
	}
	y.line(depth, yamlLine(c.Name)+":")
	y.optional(depth+1, "login", c.Login)
	y.optional(depth+1, "skill", c.Skill)
	y.optional(depth+1, "username", c.Username)
	y.optional(depth+1, "password", c.Password)
	y.optional(depth+1, "totp", c.TOTP)
	y.optional(depth+1, "check", c.Check)
	y.list(depth+1, "hosts", c.Hosts)
	if c.MaxSessions > 0 {
		y.line(depth+1, "max_sessions: "+strconv.Itoa(c.MaxSessions))
	}
}

func (y *yamlText) connection(depth int, c journey.Connection) {
	if c.BasicAuth != (journey.BasicAuth{}) {
		y.line(depth, "basic_auth:")
		y.optional(depth+1, "username", c.BasicAuth.Username)
		y.optional(depth+1, "password", c.BasicAuth.Password)
	}
	if len(c.Headers) > 0 {
		y.line(depth, "headers:")
	}
	for _, name := range slices.Sorted(maps.Keys(c.Headers)) {
		y.line(depth+1, yamlLine(name)+": "+yamlLine(c.Headers[name]))
	}
	y.optional(depth, "proxy", c.Proxy)
	y.flag(depth, "self_signed", c.SelfSigned)
}
