package agent

import (
	"fmt"
	"net/url"
	"strings"

	"approxima/internal/journey"
)

// allows reports whether an address is on the start URL's host, one of its
// subdomains, or a host that the project allows.
func (r *run) allows(address string) bool {
	// Browsers read a backslash as a slash, and url.Parse does not.
	parsed, err := url.Parse(strings.ReplaceAll(address, `\`, "/"))
	if err != nil || parsed.Hostname() == "" {
		return false
	}
	host := strings.ToLower(parsed.Hostname())
	// The job's own values count, since a step or a loop's data may have given a variable another.
	start, _ := journey.AddressOf(r.job.BaseURL, journey.Substitute(r.job.Journey.Start, func(name string) (string, bool) { return r.job.Variables[name], true })) // With no start, no step runs.
	if home, err := url.Parse(start); err == nil {
		if own := strings.ToLower(home.Hostname()); host == own || strings.HasSuffix(host, "."+own) {
			return true
		}
	}
	return journey.OnHosts(address, r.job.AllowedHosts)
}

func hostRefusal(action, address string) string {
	host := address
	if parsed, err := url.Parse(address); err == nil && parsed.Host != "" {
		host = parsed.Hostname()
	}
	return fmt.Sprintf("%s %s, which is not the app's host. To allow it, add it to allowed_hosts in approxima.yaml, or pass --allow-host", action, host)
}
