package journey

import (
	"cmp"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

var defaultPorts = map[string]string{"http": "80", "https": "443"}

// hostAndPort has no host for what is no address.
func hostAndPort(address string) (host, port string) {
	// Browsers read a backslash as a slash, and cope with a path that url.Parse would refuse.
	scheme, rest, _ := strings.Cut(strings.ReplaceAll(address, `\`, "/"), "://")
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		rest = rest[:end]
	}
	parsed, err := url.Parse(scheme + "://" + rest)
	if err != nil {
		return "", ""
	}
	return strings.ToLower(parsed.Hostname()), cmp.Or(parsed.Port(), defaultPorts[parsed.Scheme])
}

// OnHosts reports whether an address is on one of hosts, each written as
// "host" on any port, "host:port", or "*.domain" for all its subdomains.
func OnHosts(address string, hosts []string) bool {
	host, port := hostAndPort(address)
	return host != "" && slices.ContainsFunc(hosts, func(listed string) bool {
		listed = strings.ToLower(listed)
		if domain, isWildcard := strings.CutPrefix(listed, "*"); isWildcard {
			return strings.HasSuffix(host, domain)
		}
		return listed == host || listed == "["+host+"]" || listed == net.JoinHostPort(host, port)
	})
}

// ownHosts are an address's host on its port, and for plain http also where it would be upgraded.
func ownHosts(address string) []string {
	host, port := hostAndPort(address)
	switch {
	case host == "":
		return nil
	case port == "80":
		return []string{net.JoinHostPort(host, port), net.JoinHostPort(host, "443")}
	}
	return []string{net.JoinHostPort(host, port)}
}

// Loopback reports whether a name or an address, with no port, can only mean this machine.
func Loopback(host string) bool {
	address, _ := netip.ParseAddr(host)
	return address.IsLoopback() || strings.EqualFold(host, "localhost")
}
