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
	// AppHosts are written like a job's AllowedHosts.
	AppHosts []string
}

// Setup is that of the job's page.
func (j Job) Setup() Setup {
	return Setup{Device: j.Journey.Device, Connection: j.Connection, AppHosts: j.AllowedHosts}
}
