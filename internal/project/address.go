package project

import (
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"approxima/internal/journey"
)

var (
	schemePattern       = regexp.MustCompile(`^(?i:[a-z][a-z0-9+.-]*://|(?:javascript|file|data|mailto):)`)
	webPattern          = regexp.MustCompile(`^(?i)https?://`)
	hostWithPortPattern = regexp.MustCompile(`^[\w.-]+:\d+(?:[/?#]|$)`)
	hostPattern         = regexp.MustCompile(`^(?:[\pL\pN_-]+(?:\.[\pL\pN_-]+)*\.?|\[[[:xdigit:]:.]+\])(?::(\d+))?$`)
	// slipPattern finds a port with no host, and a scheme that has lost its colon or a slash.
	slipPattern = regexp.MustCompile(`^(?i:\d+|https?)$`)
)

const addressExample = "Give an http or https address, such as http://localhost:3000"

// BaseURL completes an address as typed, and reports whether a browser can test it.
func BaseURL(typed string) (string, bool) {
	address := strings.TrimSpace(typed)
	if !schemePattern.MatchString(address) {
		address = "http://" + address
	}
	parsed, err := url.Parse(address)
	if err != nil || !webPattern.MatchString(address) || !validHost(parsed.Host) {
		return "", false
	}
	return parsed.Scheme + address[len(parsed.Scheme):], true
}

// ValidHost reports whether host may be one of the allowed hosts: "host", "host:port" or "*.domain".
func ValidHost(host string) bool { return validHost(strings.TrimPrefix(host, "*.")) }

func validHost(host string) bool {
	found := hostPattern.FindStringSubmatch(host)
	if found == nil || slipPattern.MatchString(host) {
		return false
	}
	_, err := strconv.ParseUint(found[1], 10, 16)
	return found[1] == "" || err == nil
}

// NeedsBaseURL reports whether job has no base URL and cannot start without
// one, because its start is not a whole address.
func NeedsBaseURL(job journey.Job) bool {
	return job.BaseURL == "" && job.Journey.Skip() == "" && !webPattern.MatchString(filled(job.Journey.Start, job.Variables))
}

func filled(text string, variables map[string]string) string {
	return journey.Substitute(text, func(name string) (string, bool) {
		value, known := variables[name]
		return value, known
	})
}
