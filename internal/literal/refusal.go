package literal

import (
	"errors"
	"fmt"
	"strings"

	"approxima/internal/journey"
)

// refusalRules explain a step that has no reading. The first that fits is reported.
var refusalRules = []rule{
	on(`[{anything} (,|.|;|and|then)] (if|unless|in case|optionally) {more:anything}`, because("it has a condition")),
	on(`{anything} (if|unless) {more:anything}`, func(m match) []phrase {
		return when(!stepVerbs[m.parser.tokens[m.slots[0].to-1].lower], because("it has a condition")(m))
	}),
	on(`[{anything}] (in|from|as|see|repeat|of) step~ {number} [{more:anything}]`, because("it refers to another step")),
	on(`[{anything}] (do not|don't) (<click>|<push>|<type>|<choose>) [{more:anything}]`, because("it says what not to do")),
	on(`[<actor>] (<type>|<choose>|upload~) (a|an|some|any|your|my|valid|invalid|random) {anything}`, because("it describes a value instead of giving it")),
	// Apps do these in different ways, so one fixed reading would fail sound ones.
	on(`[<actor>] (<go>|open~) {anything} (page|screen)`, because(`it names a page but gives no address; click its link, or write: Go to /path`)),
	on(`[<verify> [that]] [<actor>] (am|{is}|[{does}] (land~|end~ up|arrive~)) (on|at|(taken|redirected|sent) to) {anything} (page|screen)`,
		because(`it names a page but gives no address; write: The heading is "Its words", or: The URL ends with "/path"`)),
	on(`[<actor>] ((log~|sign~) (in|on|into)|login) [(as|with|using|to) {anything}]`,
		because(`it does not say how to sign in; give the journey a credential, or type into each field and click the button`)),
	on(`[<actor>] ((log~|sign~) (out|off)|logout) [(of|from) {anything}]|[<actor>] (save~|submit~) [[the|my] (form|change~)|it]`,
		because(`it does not say what to click; write: Click "The button's words"`)),
	on(`[<actor>] (<click>|<push>|hover~ [over]) [the] {looks} {word} [{anything}]`, func(m match) []phrase {
		return when(m.parser.tokens[m.slots[1].from].small(), because("it tells an element only by its looks")(m))
	}),
	on(`{anything} or {more:anything}`, because("it offers alternatives")),
}

func because(reason string) builder { return means(phrase{text: reason}) }

// explain says why no reading was found.
func (p *parser) explain(s span) error {
	last := p.tokens[s.to-1]
	switch {
	case last.lower == ":":
		return errors.New("it ends with a colon, so its content is elsewhere")
	case strings.HasSuffix(last.lower, "?"):
		return errors.New("it is a question")
	}
	for _, t := range p.tokens[s.from:s.to] {
		switch {
		case t.kind == quotedToken && isAlias(t.text):
			return fmt.Errorf("%s looks like a page object's key, not the page's text", journey.Quote(t.text))
		case t.kind == quotedToken && isShortened(t.text):
			return fmt.Errorf("%s looks shortened", journey.Quote(t.text))
		}
	}
	if reasons := p.parse("refusal", s); len(reasons) > 0 {
		return errors.New(reasons[0].text)
	}
	for end := s.to - 1; end > s.from+1; end-- {
		if len(p.parse("step", span{s.from, end})) > 0 {
			return fmt.Errorf("the words %s were not understood", journey.Quote(p.raw(span{end, s.to})))
		}
	}
	if first := p.tokens[s.from]; stepVerbs[first.lower] && s.to-s.from > 1 {
		return fmt.Errorf("the words %s were not understood", journey.Quote(p.raw(span{s.from + 1, s.to})))
	}
	return errors.New("it is not a plain action, or a check of quoted text or a named element")
}
