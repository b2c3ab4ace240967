package workspace

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

// guardSecrets keeps the app's secrets from a host that only the request names, since a run may type
// secrets wherever it starts. A journey that uses one is refused, and any other runs without them.
func (s scope) guardSecrets(job journey.Job) (journey.Job, error) {
	field, address := s.foreignAddress(job)
	if field == "" {
		return job, nil
	}
	job.Variables = maps.Clone(job.Variables)
	used := slices.Concat(namesUsed(job.Journey), s.namesToConnect(job.Journey))
	for _, name := range job.Secrets {
		if _, fromRequest := s.options.Variables[name]; fromRequest {
			continue
		}
		if slices.Contains(used, name) {
			return job, catalog.Invalid{field: journey.Quote(job.Journey.Name) + " uses the secret " + name + ", which may not be sent to " +
				journey.Quote(hostOf(address)) + ". Add that host to the app's allowed hosts, or make it an environment."}
		}
		delete(job.Variables, name)
	}
	return job, nil
}

// foreignAddress finds the field of the request that leads to a host that the app does not know.
func (s scope) foreignAddress(job journey.Job) (field, address string) {
	if s.options.URL != "" && !s.trusts(job.BaseURL) {
		return "url", job.BaseURL
	}
	credential, _ := s.credentials.toRun(job.Journey.Credential)
	for _, written := range []string{job.Journey.Start, credential.Login} {
		if address, steered := s.steered(job, written); steered && !s.trusts(address) {
			return "variables", address
		}
	}
	return "", ""
}

// steered fills in an address, and reports whether the request's variables may have chosen its host.
func (s scope) steered(job journey.Job, written string) (address string, steered bool) {
	// Secrets stay unfilled, since the address is shown.
	address = journey.Substitute(written, func(name string) (string, bool) {
		value, known := job.Variables[name]
		_, fromRequest := s.options.Variables[name]
		steered = steered || fromRequest
		return value, known && (fromRequest || !slices.Contains(job.Secrets, name))
	})
	scheme, _, found := strings.Cut(address, "://")
	return address, steered && found && !strings.ContainsAny(scheme, "/?#")
}

// parseAddress reads a backslash as a browser does. What it cannot read has no host.
func parseAddress(address string) *url.URL {
	parsed, err := url.Parse(strings.ToLower(strings.ReplaceAll(address, `\`, "/")))
	if err != nil {
		return &url.URL{}
	}
	return parsed
}

func hostOf(address string) string { return parseAddress(address).Hostname() }

func (s scope) trusts(address string) bool {
	parsed := parseAddress(address)
	host := parsed.Hostname()
	if journey.Loopback(host) {
		return true
	}
	isHome := func(e catalog.Environment) bool { return hostOf(e.URL) == host }
	isAllowed := func(allowed string) bool {
		domain, isWildcard := strings.CutPrefix(allowed, "*")
		return isWildcard && strings.HasSuffix(host, domain) || allowed == host || allowed == parsed.Host
	}
	return slices.ContainsFunc(s.app.Environments, isHome) || slices.ContainsFunc(s.shared.AllowedHosts, isAllowed)
}
