package journey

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
	Browser    RemoteBrowser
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
	setup := Setup{Device: j.Journey.Device, Connection: j.Connection, Browser: j.Browser, OwnHosts: append(ownHosts(j.BaseURL), ownHosts(start)...), AllowedHosts: j.AllowedHosts}
	if j.Credential != nil {
		setup.ProviderHosts = j.Credential.Hosts
	}
	return setup
}

// IsApp reports whether an address may be sent the connection's basic auth and headers.
func (s Setup) IsApp(address string) bool {
	return OnHosts(address, s.OwnHosts) || OnHosts(address, s.AllowedHosts) && !OnHosts(address, s.ProviderHosts)
}
