package catalog

// Browser is a remote browser that runs may choose by name.
type Browser struct {
	Name string `json:"name"`
	// Origin is the scheme and host of its address. The rest is never shown.
	Origin string `json:"origin"`
}

// BrowserFields name a remote browser.
type BrowserFields struct {
	Name string `json:"name"`
	URL  string `json:"url"`
}
