package ui

import (
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"runtime/debug"
	"slices"
	"strings"

	"approxima/internal/journey"
	"approxima/ui/internal/api"
)

var safetyHeaders = map[string]string{
	"Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; " +
		"form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
	"X-Content-Type-Options":       "nosniff",
	"Referrer-Policy":              "no-referrer",
	"Cross-Origin-Resource-Policy": "same-origin",
	"Cache-Control":                "no-store",
}

// guard keeps out the other sites that a user's browser has open, the apps under test among them.
func guard(options Options, next http.Handler) http.Handler {
	origins := http.NewCrossOriginProtection()
	_ = origins.AddTrustedOrigin(options.PublicURL) // It refuses an empty one, which leaves none trusted.
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer func() {
			if cause := recover(); cause == http.ErrAbortHandler { //nolint:errorlint // It is never wrapped.
				panic(cause)
			} else if cause != nil {
				options.Backend.Log.Error("a bug in Approxima", "route", r.Pattern, "panic", cause, "stack", string(debug.Stack()))
				api.WriteError(w, http.StatusInternalServerError, api.Broken)
			}
		}()
		for name, value := range safetyHeaders {
			w.Header().Set(name, value)
		}
		// Another site may link to a page, but its reads of the API are held to the rule for changes.
		checked := *r
		if isAPI(r) {
			checked.Method = http.MethodPost
		}
		switch host := (&url.URL{Host: r.Host}).Hostname(); {
		case !ownHost(host, options.Hosts):
			api.WriteError(w, http.StatusForbidden, fmt.Sprintf("This server does not answer to %q. If that is its name, start it with --host and that name, or with --public-url.", host))
		case origins.Check(&checked) != nil:
			api.WriteError(w, http.StatusForbidden, "Requests from another site are refused. Use the dashboard itself, or a client that is not a browser.")
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// ownHost refuses a foreign name, which its owner could point at this machine to pass as the dashboard's origin.
func ownHost(host string, allowed []string) bool {
	host = strings.TrimSuffix(host, ".")
	_, err := netip.ParseAddr(host)
	isAddress := err == nil
	return journey.Loopback(host) || slices.ContainsFunc(allowed, func(own string) bool {
		ownAddress, _ := netip.ParseAddr(own)
		return strings.EqualFold(host, own) || isAddress && ownAddress.IsUnspecified()
	})
}
