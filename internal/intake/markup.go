package intake

import (
	"html"
	"regexp"
	"strings"
)

var (
	quotation   = regexp.MustCompile(`"[^"\n]*"`)
	wikiEffects = []*regexp.Regexp{effect(`\*`), effect(`_`), effect(`\+`)}
	wikiLink    = regexp.MustCompile(`\[([^\[\]|\n]+)\|((?:https?:|mailto:|/)[^\]\n]*)\]`)
	wikiMacro   = regexp.MustCompile(`\{(?:code|noformat|quote|panel|color)(?::[^}\n]*)?\}|(?m:^h[1-6]\. |^[ \t]+)`)
	wikiNumber  = regexp.MustCompile(`(?m)^# `)
	// attachment matches a picture in Markdown, in wiki markup and in HTML, and a file in wiki markup.
	attachment = regexp.MustCompile(`!\[[^\]\n]*\]\(([^)\n]+)\)|!([^\s!|][^!|\n]*\.(?i:png|jpe?g|gif))(?:\|[^!\n]*)?!|<img\b[^>]*?src="([^"]*)"[^>]*>|\[\^([^\]\n]+\.\w+)\]`)
	htmlBreak  = regexp.MustCompile(`(?i)<br ?/?>|</(?:p|li|div)>`)
	htmlTag    = regexp.MustCompile(`(?i)</?(?:p|div|span|strong|em|b|i|u|ul|ol|li)(?: [^<>]*)?>`)
)

func effect(mark string) *regexp.Regexp {
	return regexp.MustCompile(`(?m)(^|[\s(])` + mark + `([\pL\pN](?:[^\n` + mark + `]*[^\s` + mark + `])?)` + mark + `($|[\s.,:;!?)])`)
}

// withoutWiki takes Jira's markup out of a text, but not out of what that quotes, which may be meant to be typed.
func withoutWiki(text string) string {
	if !strings.ContainsAny(text, "*_+[{|#.") {
		return text
	}
	var plain strings.Builder
	start := 0
	text = wikiNumber.ReplaceAllString(wikiMacro.ReplaceAllString(text, ""), "1. ")
	for _, span := range append(quotation.FindAllStringIndex(text, -1), []int{len(text), len(text)}) {
		part := strings.ReplaceAll(wikiLink.ReplaceAllString(text[start:span[0]], "$1 ($2)"), "||", "|")
		for _, pattern := range wikiEffects {
			if strings.ContainsAny(part, "*_+") {
				// Two in a row share the space between them.
				part = pattern.ReplaceAllString(pattern.ReplaceAllString(part, "$1$2$3"), "$1$2$3")
			}
		}
		plain.WriteString(part + text[span[0]:span[1]])
		start = span[1]
	}
	return strings.TrimSpace(plain.String())
}

// withoutHTML leaves alone a text that has no line break or paragraph in HTML, since its brackets may be meant.
func withoutHTML(text string) string {
	if !htmlBreak.MatchString(text) {
		return text
	}
	return strings.TrimSpace(html.UnescapeString(htmlTag.ReplaceAllString(htmlBreak.ReplaceAllString(text, "\n"), "")))
}
