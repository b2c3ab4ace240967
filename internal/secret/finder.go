package secret

import (
	"regexp"
	"unicode"
	"unicode/utf8"
)

type pattern struct {
	text, label string
	wholeWord   bool
}

// match is a span of bytes and what replaces it.
type match struct {
	start, end int
	label      string
}

// finder is an Aho-Corasick automaton over characters. It reads a text once,
// however many patterns it has, and folds case without losing byte positions.
type finder struct {
	fold    func(rune) rune
	states  []state
	edges   map[edge]int
	longest int
}

type edge struct {
	from int
	by   rune
}

type state struct {
	depth int
	// ends is the pattern that ends here, if any.
	ends *pattern
	// suffix is the longest proper suffix that is a state, and shorter the longest that ends a pattern.
	suffix, shorter int
}

func newFinder(patterns []pattern, fold func(rune) rune) *finder {
	f := &finder{fold: fold, states: []state{{}}, edges: map[edge]int{}}
	var levels [][]edge
	for i := range patterns {
		at := 0
		for _, c := range patterns[i].text {
			step, depth := edge{at, fold(c)}, f.states[at].depth
			if f.edges[step] == 0 {
				f.edges[step], f.states = len(f.states), append(f.states, state{depth: depth + 1})
				if depth == len(levels) {
					levels = append(levels, nil)
				}
				levels[depth] = append(levels[depth], step)
			}
			at = f.edges[step]
		}
		if rival := f.states[at].ends; rival == nil || rival.wholeWord && !patterns[i].wholeWord {
			f.states[at].ends = &patterns[i]
		}
	}
	f.longest = len(levels)
	for depth := 1; depth < len(levels); depth++ {
		for _, step := range levels[depth] {
			reached := &f.states[f.edges[step]]
			reached.suffix = f.advance(f.states[step.from].suffix, step.by)
			reached.shorter = reached.suffix
			if suffix := f.states[reached.suffix]; suffix.ends == nil {
				reached.shorter = suffix.shorter
			}
		}
	}
	return f
}

func (f *finder) advance(at int, by rune) int {
	for {
		if next := f.edges[edge{at, by}]; next != 0 || at == 0 {
			return next
		}
		at = f.states[at].suffix
	}
}

// find returns the matches that lie inside no other, in order.
func (f *finder) find(text string) []match {
	var found []match
	// starts is a ring of the byte positions of the latest characters.
	starts := make([]int, min(f.longest, len(text)))
	for at, end, read := 0, 0, 0; end < len(text); {
		c, size := utf8.DecodeRuneInString(text[end:])
		starts[read%len(starts)] = end
		at, end, read = f.advance(at, f.fold(c)), end+size, read+1
		for candidate := at; candidate != 0; candidate = f.states[candidate].shorter {
			reached := f.states[candidate]
			if reached.ends == nil {
				continue
			}
			start := starts[(read-reached.depth)%len(starts)]
			if !reached.ends.wholeWord || standsAlone(text, start, end) {
				found = keepLongest(found, match{start, end, reached.ends.label})
				break
			}
		}
	}
	return found
}

// keepLongest adds next, which ends no sooner than any of matches, and leaves
// out whichever lies inside another.
func keepLongest(matches []match, next match) []match {
	for len(matches) > 0 {
		last := matches[len(matches)-1]
		if last.start <= next.start && last.end == next.end {
			return matches
		}
		if last.start < next.start {
			break
		}
		matches = matches[:len(matches)-1]
	}
	return append(matches, next)
}

// endsInEscape finds an encoded separator, whose last letter is no part of the next word.
var endsInEscape = regexp.MustCompile(`(%[[:xdigit:]]{2}|\\[nrt]|\\u[[:xdigit:]]{4})$`)

func standsAlone(text string, start, end int) bool {
	if joined(text[:end], text[end:]) {
		return false
	}
	return !joined(text[:start], text[start:]) || endsInEscape.MatchString(text[max(0, start-6):start])
}

func joined(before, after string) bool {
	left, _ := utf8.DecodeLastRuneInString(before)
	right, _ := utf8.DecodeRuneInString(after)
	return inWord(left) && inWord(right)
}

// inWord leaves out the scripts without case, many of which put no space between words.
func inWord(c rune) bool { return unicode.IsLower(c) || unicode.IsUpper(c) || unicode.IsDigit(c) }
