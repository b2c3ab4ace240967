package compare

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"approxima/internal/journey"
)

// Holds reports whether a check is true of what was seen. negated says that the
// step expects it not to be, in which case any mention counts, so that doubt
// never makes either form pass. An error means that the two cannot be compared.
func Holds(check journey.Check, seen string, negated bool) (bool, error) {
	want := check.Value
	switch check.Compare {
	case "":
		return true, nil
	case journey.Equals:
		return equals(check.Subject, seen, want), nil
	case journey.Contains:
		if strings.TrimSpace(want) == "" {
			return false, errors.New("the expected text is empty, so the check would prove nothing")
		}
		if check.Subject == journey.Options {
			return Same(seen, want), nil
		}
		if check.Subject == journey.URL {
			return Mentions(seen, want) || Mentions(unescaped(seen), want), nil
		}
		return negated && Mentions(seen, want) || Shows(seen, want), nil
	case journey.StartsWith, journey.EndsWith:
		// A redirect to /login?next=/account has not ended at /account.
		if check.Subject == journey.URL && check.Compare == journey.EndsWith && strings.HasPrefix(want, "/") && !strings.ContainsAny(want, "?#") {
			return hasEdge(check, pathOf(seen, want)), nil
		}
		return hasEdge(check, seen) || check.Subject == journey.URL && hasEdge(check, pathOf(seen, want)), nil
	case journey.Matches:
		pattern, err := regexp.Compile(want)
		if err != nil {
			return false, fmt.Errorf("%s is no regular expression: %w", journey.Quote(want), err)
		}
		return pattern.MatchString(seen), nil
	default:
		return ordered(check.Compare, seen, want)
	}
}

func equals(subject journey.Subject, seen, want string) bool {
	switch subject {
	case journey.URL:
		trim := func(address string) string { return strings.TrimSuffix(unescaped(address), "/") }
		return trim(seen) == trim(want) || trim(pathOf(seen, want)) == trim(want)
	case journey.Value, journey.Attribute:
		// No style sheet changes the case of a value, so a difference in it is real.
		return tidy(seen) == tidy(want) || amountPattern.MatchString(tidy(seen)) && sameAmount(seen, want)
	case journey.DownloadName:
		return tidy(seen) == tidy(want)
	default:
		return Same(seen, want) || sameAmount(seen, want)
	}
}

func hasEdge(check journey.Check, seen string) bool {
	text := fold(seen)
	found := occurs(text, check.Value, func(start, end int) bool {
		if check.Compare == journey.StartsWith {
			return start == 0
		}
		return strings.Trim(text[end:], "/.") == ""
	})
	// "Starts with A" is about letters, but a number must still be whole.
	last, _ := utf8.DecodeLastRuneInString(check.Value)
	return found || check.Compare == journey.StartsWith && unicode.IsLetter(last) && strings.HasPrefix(text, fold(check.Value))
}

func unescaped(address string) string {
	if plain, err := url.QueryUnescape(address); err == nil {
		return plain
	}
	return address
}

// pathOf cuts an address down to the parts that want has.
func pathOf(address, want string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	path := parsed.Path
	if strings.Contains(want, "://") {
		path = parsed.Scheme + "://" + parsed.Host + path
	} else if !strings.HasPrefix(want, "/") {
		path = parsed.Host + path
	}
	if strings.Contains(want, "?") {
		path += "?" + parsed.RawQuery
	}
	if strings.Contains(want, "#") || strings.HasPrefix(parsed.Fragment, "/") && parsed.Fragment != "/" {
		path += "#" + parsed.Fragment
	}
	return path
}

func ordered(comparison journey.Comparison, seen, want string) (bool, error) {
	have, wanted := Numbers(seen), Numbers(want)
	switch {
	case len(wanted) != 1:
		return false, fmt.Errorf("%s is not one number", journey.Quote(want))
	case len(have) > 1:
		return false, fmt.Errorf("%s holds several numbers; name the one to compare", journey.Quote(Excerpt(seen, "")))
	case len(have) == 0:
		return false, ErrNoNumber
	}
	switch comparison {
	case journey.Greater:
		return have[0] > wanted[0], nil
	case journey.Less:
		return have[0] < wanted[0], nil
	case journey.AtLeast:
		return have[0] >= wanted[0], nil
	case journey.AtMost:
		return have[0] <= wanted[0], nil
	default:
		return false, fmt.Errorf("unknown comparison %q", comparison)
	}
}

// ErrNoNumber is returned when a number was to be compared and the page showed
// none. That fails a check and its negative alike.
var ErrNoNumber = errors.New("no number is shown")
