package literal

import (
	"slices"
	"strings"

	"approxima/internal/journey"
)

// scanQuoted reads text in quotes, or a variable.
func scanQuoted(p *parser, s span) []phrase {
	t := p.tokens[s.from]
	return when(t.kind == quotedToken || t.kind == variableToken, one(phrase{text: t.text, marks: inQuotes}))
}

// quotedName refuses quotes that cannot name an element.
func quotedName(m match) []phrase {
	name := m.text("quoted")
	return when(strings.TrimSpace(name) != "" && !isAlias(name), pass(m))
}

// isAlias recognises a page object's key, such as "Shop > Cart > pay_button".
func isAlias(name string) bool {
	return strings.Contains(name, " > ") && strings.Contains(name, "_") && !isSelector(name) &&
		len(journey.VariablesIn(name)) == 0
}

func isSelector(name string) bool {
	startsName := len(name) > 1 && (name[1]|0x20 >= 'a' && name[1]|0x20 <= 'z')
	return startsName && strings.ContainsRune("#.[", rune(name[0])) ||
		strings.Contains(name, "=") && strings.Contains(name, "[") && strings.HasSuffix(name, "]")
}

// isShortened tells "Your order..." from a text whose dots are on the page, such as "Saving changes...".
func isShortened(text string) bool {
	words := strings.Fields(strings.ToLower(text))
	return hasSuffix(text, "...", "…") && len(words) > 1 && words[0] != "please" && !strings.HasSuffix(words[0], "ing")
}

// bare returns an unquoted run of words, if nothing in it belongs to the sentence around it.
func bare(p *parser, s span) (phrase, bool) {
	tokens := p.tokens[s.from:s.to]
	first, last := tokens[0], tokens[len(tokens)-1]
	if first.kind == punctuationToken || last.kind == punctuationToken || first.lower == "'s" || last.among(danglers) ||
		len(tokens) == 1 && first.kind == variableToken {
		return phrase{}, false
	}
	for i, t := range tokens {
		switch {
		case t.kind == quotedToken, t.among(clauseWords), t.lower == "." || t.lower == ";", isPlaceholder(t),
			t.kind == wordToken && (arrows[t.lower] || hasSuffix(t.text, `"`, "”", "`", "**") && !t.data()):
			return phrase{}, false
		case i+1 < len(tokens) && startsClause(t, tokens[i+1]):
			return phrase{}, false
		}
	}
	run := phrase{text: p.raw(s)}
	switch {
	case len(journey.VariablesIn(run.text)) > 0:
		run.marks = inQuotes | proper
	case first.proper():
		run.marks = proper
	case first.kind == wordToken && !first.small():
		run.marks = capital
	}
	return run, true
}

var (
	arrows       = setOf(strings.ReplaceAll(synonyms["arrow"], "|", " "))
	articles     = setOf(`the a an`)
	placeWords   = setOf(`in on at for`)
	controlWords = setOf(`button link icon field checkbox dropdown tab`)
	newSubjects  = setOf(`the a an it i you we user`)
	pageWords    = setOf(`page pages screen view window app application site website user ui step`)
	// afterOrdinal are the words with which "first" and "last" are part of a name.
	afterOrdinal = setOf(`name names login seen updated modified`)
)

// isPlaceholder recognises <name> and [name], which stand for a value given elsewhere.
func isPlaceholder(t token) bool {
	return t.kind == wordToken && len(t.text) > 1 &&
		(strings.ContainsRune("<[{", rune(t.text[0])) && variableSize(t.text) == 0 || strings.HasSuffix(t.text, ">"))
}

func startsClause(t, next token) bool {
	return (t.lower == "and" || t.lower == ",") && (stepVerbs[next.lower] || next.among(newSubjects) || next.lower == "i") ||
		t.lower == "next" && next.lower == "to" || t.lower == "," && next.lower == "and"
}

// scanLabel reads an element's name without quotes. A capitalised one may be a
// short sentence ("Create an account"); a lower-case one must be a few plain words.
func scanLabel(p *parser, s span) []phrase {
	label, ok := bare(p, s)
	tokens := p.tokens[s.from:s.to]
	first, last := tokens[0], tokens[len(tokens)-1]
	if !ok || first.kind == asideToken || first.kind == jsonToken || first.among(vagueWords) ||
		first.among(glueWords) && !first.among(setOf("my about no")) || first.initial && first.lower == "no" ||
		ordinalOf(first) != 0 && (len(tokens) == 1 || !afterOrdinal[tokens[1].lower]) {
		return nil
	}
	_, endsInNoun := nouns[last.lower]
	if endsInNoun && last.small() && len(tokens) > 1 {
		label.marks |= nounInName
	}
	if !label.named() {
		return when(plainName(tokens), one(label))
	}
	smallWords := 0
	for i, t := range tokens[1:] {
		if t.small() {
			smallWords++
		}
		switch {
		case t.lower == ":", t.kind == asideToken && (len(hintsIn(t.text)) > 0 || strings.Count(t.text, " ") > 1 || altersStep(t.text)):
			return nil
		case t.small() && t.lower == "the" && scopeWords[tokens[i].lower]:
			if endsInNoun || slices.ContainsFunc(tokens, smallNoun) || last.among(sides) || last.among(pageWords) {
				return nil
			}
			label.cost += 4
		case t.lower == ",":
			label.cost += 3
		case t.lower == "and" && slices.ContainsFunc(tokens[i+2:], func(t token) bool { return t.among(articles) }),
			t.among(placeWords) && tokens[i].among(controlWords):
			return nil
		case t.lower == "and" && slices.ContainsFunc(tokens, func(t token) bool { return t.among(scopeWords) }):
			label.cost += 4 // "Size to Large and Colour" is two names
		case t.among(sides) && scopeWords[tokens[i].lower], t.among(colours) && tokens[i].lower == "in":
			return nil
		}
	}
	const mostSmallWords = 4
	return when(smallWords <= mostSmallWords, one(label))
}

func smallNoun(t token) bool {
	_, known := nouns[t.lower]
	return known && t.small()
}

func plainName(tokens []token) bool {
	const longest = 4
	if len(tokens) > longest || tokens[0].lower == "all" && smallNoun(tokens[len(tokens)-1]) || len(tokens) == 1 && tokens[0].among(pageWords) && tokens[0].lower != "user" {
		return false
	}
	for i, t := range tokens {
		inner := i > 0 && t.among(lowerGlue) || i == 0 && t.among(glueWords)
		if !inner && !t.proper() && !plainWord(t) || i == 0 && len(tokens) > 1 && lookWord(t) && !t.among(setOf("dark light")) {
			return false
		}
	}
	return true
}

// scanValue reads something to type or choose that has no quotes.
func scanValue(p *parser, s span) []phrase {
	value, ok := bare(p, s)
	tokens := p.tokens[s.from:s.to]
	first, last := tokens[0], tokens[len(tokens)-1]
	if !ok || last.kind == asideToken && len(tokens) > 1 && (strings.Contains(last.text, " ") || altersStep(last.text)) {
		return nil
	}
	if len(tokens) == 1 && first.among(setOf("on off no")) {
		return one(value)
	}
	if first.among(glueWords) || first.among(valueKinds) || last.among(valueKinds) && !value.named() ||
		ordinalOf(first) != 0 && !first.data() || first.among(setOf("all next new previous current one")) {
		return nil
	}
	smallWords := 0
	for i, t := range tokens {
		if t.small() {
			smallWords++
		}
		switch {
		case t.among(vagueWords) && (len(tokens) > 1 || !t.among(setOf("active inactive enabled disabled checked unchecked available"))),
			i > 0 && tokens[0].data() && t.among(setOf("characters character chars digits letters words spaces")):
			return nil
		case t.among(glueWords) || t.lower == ",":
			// "Isle of Man" is one value, but "Bob and save" is not.
			if !value.named() || !last.proper() {
				return nil
			}
			value.cost += 3
		}
	}
	const mostSmallWords = 3
	return when(smallWords <= mostSmallWords, one(value))
}

// scanText reads unquoted words that can only be the page's own: an amount, a file name, a capitalised label.
func scanText(p *parser, s span) []phrase {
	text, ok := bare(p, s)
	tokens := p.tokens[s.from:s.to]
	first, last := tokens[0], tokens[len(tokens)-1]
	if !ok || !text.named() || first.among(glueWords) || first.among(vagueWords) || last.kind == asideToken && !last.data() ||
		last.among(pageWords) || ordinalOf(first) != 0 || isSelector(text.text) ||
		!text.is(proper) && (len(tokens) == 1 || !tokens[1].proper() || stepVerbs[first.lower] || first.lower == "confirm") {
		return nil
	}
	if noun, known := nouns[last.lower]; known && last.small() &&
		(!first.data() || noun.role != journey.RoleItem && noun.role != journey.RoleMessage && noun.role != "") {
		return nil
	}
	smallWords := 0
	for _, t := range tokens[1:] {
		if t.small() {
			smallWords++
		}
		switch {
		case t.among(vagueWords) && !first.data(), t.among(colours), t.among(setOf("the a an more less fewer")) && !last.proper():
			return nil
		case t.among(setOf("in on at with as from and by")):
			if !last.proper() {
				return nil
			}
			text.cost += 4
		case t.lower == ",":
			text.cost += 2
		}
	}
	const mostSmallWords = 3
	return when(smallWords <= mostSmallWords, one(text.plus(1)))
}

// scanWordValue reads any single word, where the pattern leaves no doubt that it is a value.
func scanWordValue(p *parser, s span) []phrase {
	t := p.tokens[s.from]
	return when(t.data() && t.kind != asideToken || plainWord(t) && !t.among(valueKinds), one(phrase{cost: 2, text: t.text}))
}

// scanOwnWords reads words that change nothing, such as a purpose, provided they hide no value or further step.
func scanOwnWords(p *parser, s span) []phrase {
	return when(!slices.ContainsFunc(p.tokens[s.from:s.to], func(t token) bool {
		return t.kind != wordToken || t.data() || clauseWords[t.lower] || t.lower == "and" || t.lower == "all" ||
			slices.Contains(numberWords, t.lower)
	}), one(phrase{text: p.raw(s)}))
}

// scanAside reads a remark in parentheses for its hints.
func scanAside(p *parser, s span) []phrase {
	t := p.tokens[s.from]
	if t.kind != asideToken {
		return nil
	}
	if at := pointIn(t.text); at != nil {
		return one(phrase{marks: loose, target: &journey.Target{At: at}})
	}
	return when(!altersStep(t.text), one(phrase{cost: 1, marks: loose, target: &journey.Target{Hints: hintsIn(t.text)}}))
}

var alteringWords = setOf(`if unless when until or not don't never only twice times optional optionally then and
	should must except last after before again without each every all for`)

// altersStep reports whether an aside holds a condition, a count, another name or another step.
func altersStep(aside string) bool {
	return strings.ContainsAny(aside, `"“$`) || slices.ContainsFunc(strings.Fields(strings.ToLower(aside)), func(word string) bool {
		word = strings.Trim(word, ".,;:")
		return alteringWords[word] || stepVerbs[word] || word == "row" || word != "" && ordinalOf(token{text: word, lower: word}) != 0
	})
}

var hintWords = strings.NewReplacer("upper", "top", "lower", "bottom", "most", "", "-", " ", ",", " ")

func hintsIn(words string) []string {
	var hints []string
	for _, word := range strings.Fields(hintWords.Replace(strings.ToLower(words))) {
		if colours[word] || sides[word] {
			hints = append(hints, word)
		}
	}
	return hints
}
