package inbox

import (
	"regexp"
	"slices"
	"strings"

	"approxima/internal/compare"
)

// LinksLike has the different addresses that fit a wish best: by their whole text, else by words of it or a part of the address.
func (m Message) LinksLike(wish string) []string {
	for _, fits := range []func(Link) bool{
		func(link Link) bool { return wish == "" || compare.Same(link.Text, wish) },
		func(link Link) bool { return compare.Shows(link.Text, wish) || strings.Contains(link.Address, wish) },
	} {
		var found []string
		for _, link := range m.Links {
			if fits(link) {
				found = append(found, link.Address)
			}
		}
		if len(found) > 0 {
			return distinct(found)
		}
	}
	return nil
}

var (
	// token takes in what makes digits a date, price, reference or telephone number.
	token      = regexp.MustCompile(`[#$€£+]?[\pL\pN]+(?:[-./:,@_][\pL\pN]+| \d{3,4}\b)*`)
	spaced     = regexp.MustCompile(`^\d{3} \d{3}$`)
	codeShape  = regexp.MustCompile(`^(\d{4,8}|\d{3}-\d{3}|[A-Z\d]{6,10})$`)
	year       = regexp.MustCompile(`^(19|20)\d\d$`)
	cueBefore  = regexp.MustCompile(`(?i)\b(code|otp|pin|passcode|password)\b[^.\d]{0,40}$`)
	cueAfter   = regexp.MustCompile(`(?i)^ is your\b`)
	postalCode = regexp.MustCompile(`(?i)\b(zip|postal|post) code\W*$`)
)

// Codes has the different codes that a pattern finds. Without one, it has those that the words call a code, else all that look like one.
func (m Message) Codes(pattern *regexp.Regexp) []string {
	text := m.Subject + ".\n" + m.Text
	var named, others []string
	if pattern != nil {
		for _, groups := range pattern.FindAllStringSubmatch(m.Subject+"\n"+m.Text, -1) {
			named = append(named, groups[min(1, len(groups)-1)])
		}
		return distinct(slices.DeleteFunc(named, func(code string) bool { return code == "" }))
	}
	text = bareLink.ReplaceAllString(text, ".")
	for _, span := range token.FindAllStringIndex(text, -1) {
		start, end := span[0], span[1]
		// A word before the digits is no part of them.
		if word, _, found := strings.Cut(text[start:end], " "); found && !strings.ContainsAny(word, "0123456789") {
			start += len(word) + 1
		} else if word, _, found := strings.Cut(text[start:end], ":"); found && !strings.ContainsAny(word, "0123456789") {
			start += len(word) + 1
		}
		code, before := text[start:end], text[max(0, start-60):start]
		if spaced.MatchString(code) {
			code = strings.ReplaceAll(code, " ", "")
		}
		switch {
		case !codeShape.MatchString(code) || !strings.ContainsAny(code, "0123456789") || postalCode.MatchString(before):
		case cueBefore.MatchString(before) || cueAfter.MatchString(text[end:]):
			named = append(named, code)
		case !year.MatchString(code):
			others = append(others, code)
		}
	}
	if len(named) > 0 {
		return distinct(named)
	}
	return distinct(others)
}

func distinct(texts []string) []string {
	slices.Sort(texts)
	return slices.Compact(texts)
}
