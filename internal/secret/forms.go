package secret

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

const componentSafe = "-_.~!*'()"

// urlSafe lists the punctuation that each common URL encoder leaves alone.
var urlSafe = []string{
	"-_.~",                         // RFC 3986
	"-_.~/",                        // Python's quote
	"-_.*",                         // a submitted form, URLSearchParams
	"-_.",                          // PHP's urlencode
	componentSafe,                  // encodeURIComponent
	"-_.~!*()",                     // the same, once a browser has put it in a query
	"-_.~!*'();/?:@&=+$,#",         // encodeURI
	"-_.~!*();/?:@&=+$,%[]\\^`{|}", // a browser's query
	"-_.~!*'();/:@&=+$,%[]",        // a browser's path
}

// textForms lists how value may be written in text. They are matched in any
// case, which also covers both cases of hexadecimal digits.
func textForms(value string) []string {
	var forms []string
	for _, form := range singleForms(value) {
		// An address, JSON or HTML is encoded again when it is a parameter, or lies in JSON or a page.
		forms = append(forms, form, url.QueryEscape(form), percentEncode(form, componentSafe),
			inGoJSON(form), jsonEscape(form, unicode.MaxRune), html.EscapeString(form))
	}
	slices.Sort(forms)
	return slices.Compact(forms)
}

func singleForms(value string) []string {
	// Pages and fields trim and collapse white space.
	forms := []string{value, strings.TrimSpace(value), strings.Join(strings.Fields(value), " ")}

	forms = append(forms, url.PathEscape(value), (&url.URL{Path: value}).EscapedPath(), url.User(value).String())
	for _, safe := range urlSafe {
		encoded := percentEncode(value, safe)
		forms = append(forms, encoded, strings.ReplaceAll(encoded, "%20", "+"))
	}

	inASCII := jsonEscape(value, unicode.MaxASCII)
	forms = append(forms, inGoJSON(value), unquoted(strconv.Quote(value)), jsonEscape(value, unicode.MaxRune), inASCII, strings.ReplaceAll(inASCII, "/", `\/`))

	inText := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(value)
	inTemplate := html.EscapeString(value)
	forms = append(forms, inText, inTemplate, strings.ReplaceAll(inTemplate, "+", "&#43;"),
		strings.NewReplacer("&", "&amp;", `"`, "&quot;").Replace(value))
	for _, apostrophe := range []string{"'", "&#39;", "&#039;", "&#x27;", "&apos;"} {
		forms = append(forms, strings.NewReplacer(`"`, "&quot;", "'", apostrophe).Replace(inText))
	}
	slices.Sort(forms)
	return slices.Compact(forms)
}

func inGoJSON(value string) string {
	encoded, _ := json.Marshal(value) // A string always has a JSON form.
	return unquoted(string(encoded))
}

func unquoted(text string) string { return text[1 : len(text)-1] }

func percentEncode(value, safe string) string {
	var encoded strings.Builder
	for _, b := range []byte(value) {
		if b <= unicode.MaxASCII && (inWord(rune(b)) || strings.IndexByte(safe, b) >= 0) {
			encoded.WriteByte(b)
		} else {
			fmt.Fprintf(&encoded, "%%%02X", b)
		}
	}
	return encoded.String()
}

var jsonEscapes = map[rune]string{'"': `\"`, '\\': `\\`, '\b': `\b`, '\f': `\f`, '\n': `\n`, '\r': `\r`, '\t': `\t`}

// jsonEscape writes value as JSON.stringify does, and also escapes what lies above highest.
func jsonEscape(value string, highest rune) string {
	var escaped strings.Builder
	for _, c := range value {
		switch {
		case jsonEscapes[c] != "":
			escaped.WriteString(jsonEscapes[c])
		case c < ' ' || c > highest:
			for _, unit := range utf16.AppendRune(nil, c) {
				fmt.Fprintf(&escaped, `\u%04x`, unit)
			}
		default:
			escaped.WriteRune(c)
		}
	}
	return escaped.String()
}

// base64Forms lists how value looks at each alignment, in the middle of a blob
// and at its end. A character that shares bits with a neighbour is left out.
func base64Forms(value string) []string {
	var forms []string
	for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.URLEncoding} {
		for shift := range 3 {
			blob := encoding.EncodeToString(append(make([]byte, shift), value...))
			first, last := (shift*8+5)/6, (shift+len(value))*8/6
			for _, form := range []string{blob[first:], strings.TrimRight(blob[first:], "="), blob[first:last]} {
				// Less than this is likelier to be a word than a secret.
				if len(form) >= 3 {
					forms = append(forms, form, url.QueryEscape(form))
				}
			}
		}
	}
	return forms
}
