// Package deployment asks whether an app that is being deployed answers yet.
package deployment

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"approxima/internal/journey"
)

const (
	answerPatience = 10 * time.Second
	maxRedirects   = 10
)

// unready are the statuses below 500 that hosts and proxies give for what is not there yet.
var unready = []int{http.StatusNotFound, http.StatusRequestTimeout, http.StatusTooEarly, http.StatusTooManyRequests}

// Readiness is what one request met.
type Readiness struct {
	Ready bool `json:"ready"`
	// Seen is such as "503 Service Unavailable". It holds nothing of the answer's own text.
	Seen string `json:"seen"`
}

// Under is the address of a path under base, or base itself for none.
func Under(base, path string) string {
	if path == "" {
		return base
	}
	// The slash keeps a whole address from leading to another host. A bad base gives what Probe cannot read.
	address, _ := journey.AddressOf(base, "/"+strings.TrimLeft(path, "/"))
	return address
}

// sameOrigin reports whether two addresses share their scheme, host and port.
func sameOrigin(a, b string) bool {
	first, faultA := url.Parse(a)
	second, faultB := url.Parse(b)
	return faultA == nil && faultB == nil && first.Scheme == second.Scheme && strings.EqualFold(first.Host, second.Host)
}

// Probe asks for address once. The connection's headers and password go only to the origin of base.
// A redirect to another host, as to an identity provider, is not followed, and shows that the app is there.
func Probe(ctx context.Context, address, base string, connection journey.Connection) Readiness {
	transport := &http.Transport{
		Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true,
		TLSClientConfig: &tls.Config{InsecureSkipVerify: connection.SelfSigned},
	}
	if connection.Proxy != "" {
		proxy, err := url.Parse(connection.Proxy)
		if err != nil {
			return Readiness{Seen: "a proxy whose address cannot be read"}
		}
		transport.Proxy = http.ProxyURL(proxy)
	}
	ctx, cancel := context.WithTimeout(ctx, answerPatience)
	defer cancel()
	for redirects := 0; ; redirects++ {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
		if err != nil {
			return Readiness{Seen: "an address that cannot be read"}
		}
		if sameOrigin(address, base) {
			identify(request, connection)
		}
		response, err := transport.RoundTrip(request)
		if errors.Is(err, context.DeadlineExceeded) {
			return Readiness{Seen: "no answer in time"}
		} else if err != nil {
			return Readiness{Seen: err.Error()}
		}
		_ = response.Body.Close()
		status := response.StatusCode
		next, err := response.Location()
		// A loop of redirects is an app that waits for a cookie.
		if status/100 != 3 || err != nil || next.Hostname() != request.URL.Hostname() || redirects == maxRedirects {
			return Readiness{status < http.StatusInternalServerError && !slices.Contains(unready, status), fmt.Sprint(status, " ", http.StatusText(status))}
		}
		address = next.String()
	}
}

func identify(request *http.Request, connection journey.Connection) {
	if account := connection.BasicAuth; account != (journey.BasicAuth{}) {
		request.SetBasicAuth(account.Username, account.Password)
	}
	for name, value := range connection.Headers {
		request.Header.Set(name, value)
	}
}
