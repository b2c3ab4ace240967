package browser

import (
	"encoding/json"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

var (
	// tokenShape has no room for a sentence, an email address or a date.
	tokenShape = regexp.MustCompile(`^[\w+/=.%:~|*!$-]{16,}$`)
	notToken   = regexp.MustCompile(`^(\d{4}-\d\d-\d\dT|\w+(://|%3A%2F%2F)|[\d.:-]+$|[\w.+-]+%40[\w.-]+$|(/[a-z\d_.-]*)+$)`)
	tokenName  = regexp.MustCompile(`(?i)(token|secret|jwt|session|sess|session_?id|sessid|sid|auth|authorization|credential|api_?key|csrf|xsrf)$`)
	uuidShape  = regexp.MustCompile(`(?i)^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$`)
	// jumble is a turn that names seldom take, and random texts often.
	jumble = regexp.MustCompile(`[a-zA-Z]\d|\d[a-zA-Z]|[a-z][A-Z]{2}`)
)

// tokenSet gathers the values of a login that look like tokens. Masking a user's
// name or an order's id would garble pages, so a value in storage needs more to count than a cookie.
type tokenSet map[string]bool

func (s loginState) tokens() []string {
	found := tokenSet{}
	for _, cookie := range s.Cookies {
		decoded, _ := url.PathUnescape(cookie.Value) // What is not encoded is looked at as it is.
		for _, value := range []string{cookie.Value, decoded} {
			value = strings.Trim(value, `"`)
			if isShapedLikeToken(value) && (len(jumble.FindAllString(value, 3)) == 3 || cookie.HTTPOnly && len(value) >= 24) {
				found[value] = true
			}
			found.search(cookie.Name, value)
		}
	}
	for _, stored := range s.Origins {
		for _, item := range slices.Concat(stored.Local, stored.Session) {
			found.search("", item[:])
		}
		found.search("", stored.Databases)
	}
	return slices.Sorted(maps.Keys(found))
}

func isShapedLikeToken(value string) bool {
	return tokenShape.MatchString(value) && !notToken.MatchString(value)
}

func (found tokenSet) search(name string, value any) {
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			found.search(key, inner)
		}
	case []any:
		// In a packed record, a value follows its name.
		for _, inner := range value {
			found.search(name, inner)
			name, _ = inner.(string)
		}
	case string:
		var inner any
		if value != "" && strings.ContainsAny(value[:1], `{["`) && json.Unmarshal([]byte(value), &inner) == nil {
			found.search(name, inner)
			return
		}
		value = strings.TrimPrefix(value, "Bearer ")
		if !isShapedLikeToken(value) {
			return
		}
		isNamed := tokenName.MatchString(name) && (len(value) >= 24 || strings.ContainsAny(value, "0123456789"))
		if isNamed || len(value) >= 32 && !uuidShape.MatchString(value) && len(jumble.FindAllString(value, 4)) == 4 {
			found[value] = true
		}
	}
}
