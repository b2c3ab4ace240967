package journey

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Connection is how a browser reaches one environment. Its texts may hold variables, which a job has filled in.
type Connection struct {
	// BasicAuth and Headers go to the app's hosts only.
	BasicAuth BasicAuth         `json:"basic_auth,omitzero"`
	Headers   map[string]string `json:"headers,omitempty"`
	// Proxy is an http, https or socks5 address, which may hold a user name and password.
	Proxy string `json:"proxy,omitempty"`
	// SelfSigned accepts certificates that nobody vouches for.
	SelfSigned bool `json:"self_signed,omitempty"`
}

// BasicAuth answers an HTTP authentication challenge.
type BasicAuth struct {
	Username string `json:"username,omitempty"`
	Password string `json:"password,omitempty"`
}

// Setup is what a page is opened with.
type Setup struct {
	Device     Device
	Connection Connection
	// OwnHosts are those of the base URL and the start address, each on its port alone: a subdomain
	// or another port may be somebody else's. All three lists are written as for OnHosts.
	OwnHosts, AllowedHosts, ProviderHosts []string
}

// Setup is that of the job's page.
func (j Job) Setup() Setup {
	start := Substitute(j.Journey.Start, func(name string) (string, bool) {
		value, known := j.Variables[name]
		return value, known
	})
	setup := Setup{Device: j.Journey.Device, Connection: j.Connection, OwnHosts: append(ownHosts(j.BaseURL), ownHosts(start)...), AllowedHosts: j.AllowedHosts}
	if j.Credential != nil {
		setup.ProviderHosts = j.Credential.Hosts
	}
	return setup
}

// IsApp reports whether an address may be sent the connection's basic auth and headers.
func (s Setup) IsApp(address string) bool {
	return OnHosts(address, s.OwnHosts) || OnHosts(address, s.AllowedHosts) && !OnHosts(address, s.ProviderHosts)
}

var (
	headerName = regexp.MustCompile("^[\\w!#$%&'*+.^`|~-]+$")
	// browsersHeader is one that a browser refuses to have set.
	browsersHeader = regexp.MustCompile(`(?i)^(host|content-length|connection|keep-alive|te|trailer|transfer-encoding|upgrade|cookie2?|set-cookie|proxy-.*)$`)
	// proxyHost leaves out the signs with which a browser's proxy setting lists rules.
	proxyHost = regexp.MustCompile(`^([\w.-]+|\[[\da-fA-F:.]+\])(:\d{1,5})?$`)
)

// Usable says what a browser could not do with a connection whose variables are filled in. It quotes no value.
func (c Connection) Usable() error {
	for _, name := range slices.Sorted(maps.Keys(c.Headers)) {
		switch {
		case !headerName.MatchString(name):
			return fmt.Errorf("%q is no header's name; write one such as X-Preview-Token", name)
		case browsersHeader.MatchString(name):
			return fmt.Errorf("the header %s is the browser's to set; remove it from the environment's headers", name)
		case strings.ContainsAny(c.Headers[name], "\r\n\x00"):
			return fmt.Errorf("the header %s has a line break in its value; remove it", name)
		}
	}
	if c.Proxy == "" {
		return nil
	}
	proxy, err := url.Parse(c.Proxy)
	if err != nil || !slices.Contains([]string{"http", "https", "socks5"}, proxy.Scheme) || !proxyHost.MatchString(proxy.Host) || len(proxy.Path) > 1 {
		return errors.New("the proxy is no http, https or socks5 address; write it as http://host:3128, with any signs in a password percent-encoded")
	}
	if port, _ := strconv.Atoi(cmp.Or(proxy.Port(), "1")); port < 1 || port > 65535 {
		return errors.New("the proxy's port must be from 1 to 65535")
	}
	if proxy.Scheme == "socks5" && proxy.User != nil {
		return errors.New("the browser cannot give a socks5 proxy a user name and password; use an http or https proxy")
	}
	return nil
}
