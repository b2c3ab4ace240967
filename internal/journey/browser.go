package journey

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

const longestBrowserAddress = 8000

// ShortestPathToken is the length from which a part of a browser's path may be a token.
const ShortestPathToken = 16

// RemoteBrowser is a browser that something else starts. The zero value means the runner's own.
type RemoteBrowser struct {
	Name string `json:"name,omitempty"`
	// Address may hold tokens, and is never shown.
	Address string `json:"address,omitempty"`
}

// BrowserNameRule says what ValidBrowserName accepts.
const BrowserNameRule = `A browser's name has up to 60 letters, digits, "-" and "_"`

var (
	browserName = regexp.MustCompile(`^[A-Za-z0-9][\w-]{0,59}$`)
	// addressSigns also catch an address whose scheme was forgotten, which must not be echoed as a path would be.
	addressSigns   = regexp.MustCompile(`(?i)://|^\s*(wss?|https?):|\?.*=|^[^/\\]+:[^/\\]+@`)
	credentialsKey = regexp.MustCompile(`(?i)key|token|secret|pass|user|auth|credential`)
)

// ValidBrowserName reports whether name can be mistaken for neither a path nor an address.
func ValidBrowserName(name string) bool { return browserName.MatchString(name) }

// IsBrowserAddress tells what is meant as an address from a path or a name.
func IsBrowserAddress(text string) bool { return addressSigns.MatchString(text) }

// NamesCredential reports whether a key in a browser's address says that its value is one.
func NamesCredential(key string) bool { return credentialsKey.MatchString(key) }

// URL parses the address. Its errors quote no part of it.
func (b RemoteBrowser) URL() (*url.URL, error) {
	if len(b.Address) > longestBrowserAddress {
		return nil, errors.New("the browser's address is longer than 8,000 characters")
	}
	address, err := url.Parse(strings.TrimSpace(b.Address))
	switch {
	case err != nil || address.Hostname() == "" || !slices.Contains([]string{"ws", "wss", "http", "https"}, address.Scheme):
		return nil, errors.New("the browser's address is no ws, wss, http or https URL; write it like wss://host?token=TOKEN or http://grid:4444, and percent-encode signs in a password")
	case address.Fragment != "" || strings.Contains(address.Path, "@"):
		return nil, errors.New(`the browser's address has a stray "#" or "@"; percent-encode signs in a password or token`)
	case strings.HasSuffix(strings.TrimSuffix(address.Path, "/"), "/playwright"):
		return nil, errors.New("the browser's address speaks Playwright's protocol; use the one that is given for Puppeteer or CDP")
	case strings.HasPrefix(address.Path, "/devtools/page/"):
		return nil, errors.New("the browser's address is that of one tab; use the one with /devtools/browser/, or the http address of its debugging port")
	}
	return address, nil
}

// Origin is the part of the address that may be shown.
func (b RemoteBrowser) Origin() string {
	address, err := b.URL()
	if err != nil {
		return ""
	}
	return address.Scheme + "://" + address.Host
}

// Label is what results and errors call it.
func (b RemoteBrowser) Label() string { return cmp.Or(b.Name, b.Origin()) }

// Secrets lists what in the address may be a token: its user, password and query values, the
// credentials in a value that is JSON, and the long parts of its path.
func (b RemoteBrowser) Secrets() []string {
	address, err := b.URL()
	if err != nil {
		return []string{b.Address}
	}
	password, _ := address.User.Password()
	found := []string{address.User.Username(), password}
	if password != "" {
		// As a whole it is what an Authorization header encodes.
		found = append(found, address.User.Username()+":"+password)
	}
	for part := range strings.SplitSeq(address.Path, "/") {
		if len(part) >= ShortestPathToken {
			found = append(found, part)
		}
	}
	for pair := range strings.SplitSeq(address.RawQuery, "&") {
		written := pair[strings.Index(pair, "=")+1:]
		decoded, _ := url.QueryUnescape(written) // What does not decode is known as written.
		var structure any
		_ = json.Unmarshal([]byte(decoded), &structure) // Most values are no JSON.
		found = append(append(found, written, decoded), credentialsIn(structure, false)...)
	}
	return slices.DeleteFunc(found, func(value string) bool { return value == "" })
}

func credentialsIn(value any, isCredential bool) (found []string) {
	switch value := value.(type) {
	case string:
		if isCredential {
			return []string{value}
		}
	case []any:
		for _, item := range value {
			found = append(found, credentialsIn(item, isCredential)...)
		}
	case map[string]any:
		for key, item := range value {
			found = append(found, credentialsIn(item, isCredential || NamesCredential(key))...)
		}
	}
	return found
}
