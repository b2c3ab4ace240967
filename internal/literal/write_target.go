package literal

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"approxima/internal/journey"
)

// manner is one way to word targets. Which one reads back depends on the words around them.
type manner struct {
	// nameLast puts a name after its noun. unusual says "the Save" and "total", and takes a cell for its column.
	nameLast, unusual bool
	in, near          string
}

var manners = []manner{
	{in: "in", near: "next to"},
	{in: "in", near: "for", unusual: true},
	{in: "in", near: "next to", nameLast: true},
	{in: "inside", near: "beside", unusual: true},
}

var relationWords = map[journey.Relation]string{
	journey.Near: "next to", journey.Under: "below", journey.Above: "above", journey.LeftOf: "to the left of", journey.RightOf: "to the right of",
}

// usualNouns are those that are not the role's own name.
var usualNouns = map[journey.Role]string{journey.RoleRadio: "radio button"}

var testID = regexp.MustCompile(`^\[data-testid="([^"]+)"\]$`)

type targetWriter struct {
	manner
	quote func(string) string
}

func nounOf(t *journey.Target) string { return cmp.Or(t.Noun, usualNouns[t.Role], string(t.Role)) }

// one words a target, and is empty for none.
func (w targetWriter) one(t *journey.Target) string {
	if t == nil {
		return ""
	}
	noun, article := nounOf(t), "the"
	if noun == "" && t.CSS == "" && t.Ordinal == 0 && (t.Quoted || w.unusual == (t.Name == strings.ToLower(t.Name))) {
		article = ""
	}
	return sentenceOf(article, ordinal(t.Ordinal), w.described(t, noun))
}

// several words all that a target matches, to follow a number.
func (w targetWriter) several(t *journey.Target) string {
	if t == nil {
		return ""
	}
	noun := nounOf(t)
	if t.CSS != "" {
		noun = cmp.Or(noun, "element")
	}
	if t.Noun == "" && noun != "" {
		noun = sForm(noun)
	}
	return w.described(t, noun)
}

func (w targetWriter) described(t *journey.Target, noun string) string {
	var looks, sides []string
	for _, hint := range t.Hints {
		if colours[hint] || shapes[hint] {
			looks = append(looks, hint)
		} else {
			sides = append(sides, hint)
		}
	}
	words := []string{strings.Join(looks, " "), w.named(t, noun)}
	if len(sides) > 0 {
		words = append(words, "at the", strings.Join(sides, " "))
	}
	if t.At != nil {
		words = append(words, fmt.Sprintf("at (%v, %v)", t.At.X, t.At.Y))
	}
	if t.Anchor != nil {
		words = append(words, map[bool]string{true: w.near, false: relationWords[t.Relation]}[t.Relation == journey.Near], w.one(t.Anchor))
	}
	if t.Within != nil {
		words = append(words, map[bool]string{true: "of", false: w.in}[t.Column != "" && w.unusual], w.one(t.Within))
	}
	return sentenceOf(words...)
}

func (w targetWriter) named(t *journey.Target, noun string) string {
	name := t.Name
	if t.Quoted && name != "" {
		name = w.quote(name)
	}
	switch id := testID.FindStringSubmatch(t.CSS); {
	case id != nil:
		return sentenceOf(cmp.Or(noun, "element"), "with test id", w.quote(id[1]))
	case t.CSS != "":
		return sentenceOf(cmp.Or(noun, "element"), "with selector", w.quote(t.CSS))
	case t.Column != "" && strings.Trim(t.Column, "0123456789") == "":
		return sentenceOf(noun, "in column", t.Column)
	case t.Column != "":
		return sentenceOf(w.quote(t.Column), map[bool]string{true: "column", false: noun}[w.unusual])
	case t.Partial:
		return sentenceOf(noun, "containing", name)
	case w.nameLast && noun != "" && name != "":
		return sentenceOf(noun, "named", name)
	default:
		return sentenceOf(name, noun)
	}
}

// ordinal is empty for 0.
func ordinal(position int) string {
	words := []string{"", "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"}
	switch {
	case position == -1:
		return "last"
	case position < 0:
		return ordinal(-position) + " to last"
	case position < len(words):
		return words[position]
	default:
		return strings.TrimPrefix((&journey.Target{Ordinal: position}).String(), "the ")
	}
}

func sentenceOf(words ...string) string {
	var kept []string
	for _, word := range words {
		if word != "" {
			kept = append(kept, word)
		}
	}
	return strings.Join(kept, " ")
}
