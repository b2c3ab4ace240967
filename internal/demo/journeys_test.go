package demo

import (
	"cmp"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"

	"approxima/internal/journey"
)

// caughtAt is the step, counted from 1 with skills expanded, at which each
// journey fails when the bugs are on. The others pass.
var caughtAt = map[string]int{
	"Browse by price":    5,  // Prices are sorted as text.
	"Change the cart":    9,  // Remove does nothing.
	"Use a coupon":       8,  // The discount is 15%, not 20%.
	"Download a receipt": 18, // The receipt's total leaves out the shipping.
}

type document struct {
	Name, Start, Expect, Credential string
	Steps                           []any
	Variables                       map[string]string
}

func readDocument(path string) document {
	var read document
	if err := yaml.Unmarshal(must(fs.ReadFile(Journeys(), path)), &read); err != nil {
		panic(err)
	}
	return read
}

func allJourneys() []document {
	var all []document
	for _, path := range must(fs.Glob(Journeys(), "*.yaml")) {
		if path != "approxima.yaml" {
			all = append(all, readDocument(path))
		}
	}
	return all
}

func (d document) sentences() []string {
	variables := readDocument("approxima.yaml").Variables
	var sentences []string
	if d.Credential != "" {
		sentences = append(readDocument("skills/sign-in.yaml").sentences(), "Go to "+d.Start)
	}
	for _, step := range d.Steps {
		if text, isText := step.(string); isText {
			sentences = append(sentences, journey.Substitute(text, func(name string) (string, bool) {
				return journey.Quote(variables[name]), true
			}))
		} else {
			sentences = append(sentences, readDocument("skills/sign-in.yaml").sentences()...)
		}
	}
	if d.Expect != "" {
		sentences = append(sentences, d.Expect)
	}
	return sentences
}

// follow does one of the journeys' sentences over HTTP, and reports whether it held.
func (v *visitor) follow(sentence string) bool {
	var part []string
	is := func(pattern string) bool {
		part = regexp.MustCompile("^" + pattern + "$").FindStringSubmatch(sentence)
		return part != nil
	}
	switch {
	case is(`Go to (.+)`):
		v.open(part[1])
	case is(`Click (?:the )?"(.+?)"(?: link| button| radio button| in the "(.+)" (?:card|row))?`):
		v.click(v.named("a, button, [type=submit], [type=radio]", part[1], part[2]))
	case is(`Enter "(.+?)" in the "?(.+?)"? field(?: in the "(.+)" row)?( and press Enter)?`):
		field := v.named("input, textarea", part[2], part[3]).SetAttr("value", part[1])
		if part[4] != "" {
			v.submit(field)
		}
	case is(`Select "(.+?)" from the "?(.+?)"? dropdown`):
		v.choose(part[1], v.named("select", part[2], ""))
	case is(`Accept the confirmation dialog`):
		v.submit(v.confirming)
	case is(`I should (not )?see "(.+)"`):
		return v.shows(part[2]) == (part[1] == "")
	case is(`A toast saying "(.+)" appears`):
		return v.page.Find("[data-toast]").Text() == part[1]
	case is(`The total should be "(.+)"`):
		return v.shows("Total " + part[1])
	case is(`The first card should contain "(.+)"`):
		return strings.Contains(v.page.Find("article, li").First().Text(), part[1])
	case is(`The (.+) column of the "(.+)" row should be "(.+)"`):
		return v.cell(part[1], part[2]) == part[3]
	case is(`The "(.+)" link is visible`):
		v.named("a", part[1], "")
	case is(`A file named "(.+)" is downloaded`):
		return v.fileName == part[1]
	case is(`The downloaded file should contain "(.+)"`):
		return strings.Contains(v.fileText, part[1])
	default:
		v.t.Fatalf("the test's visitor cannot follow %q", sentence)
	}
	return true
}

func TestJourneysPassUnlessTheyCatchABug(t *testing.T) {
	for _, options := range []Options{{}, {Redesign: true}, {Bugs: true}, {Redesign: true, Bugs: true}} {
		// The journeys share one shop, at once and twice over.
		base := serve(t, options)
		for _, test := range slices.Repeat(allJourneys(), 2) {
			t.Run(fmt.Sprintf("%+v/%s", options, test.Name), func(t *testing.T) {
				t.Parallel()
				v := newVisitor(t, base)
				v.open(cmp.Or(test.Start, "/"))
				failedAt := 1 + slices.IndexFunc(test.sentences(), func(sentence string) bool { return !v.follow(sentence) })
				want := 0
				if options.Bugs {
					want = caughtAt[test.Name]
				}
				if failedAt != want {
					t.Errorf("failed at step %d, want %d (0 is a pass)", failedAt, want)
				}
			})
		}
	}
}

func TestJourneysThatOthersRelyOn(t *testing.T) {
	steps := map[string]int{}
	for _, test := range allJourneys() {
		steps[test.Name] = len(test.sentences())
	}
	if steps["Buy a lamp"] != 10 {
		t.Errorf("Buy a lamp has %d steps, want 10", steps["Buy a lamp"])
	}
	for name, step := range caughtAt {
		if steps[name] < step {
			t.Errorf("%q has no step %d", name, step)
		}
	}
}

func TestRedesignKeepsTheWordsAndChangesTheClasses(t *testing.T) {
	words := func(v *visitor) []string {
		text := v.page.Find("body").Clone()
		text.Find("textarea").Remove()
		all := strings.Fields(text.Text())
		for _, control := range text.Find("input[type=submit], [placeholder]").EachIter() {
			all = append(all, strings.Fields(control.AttrOr("placeholder", control.AttrOr("value", "")))...)
		}
		slices.Sort(all)
		return all
	}
	classic, redesign := serve(t, Options{}), serve(t, Options{Redesign: true})
	for _, test := range allJourneys() {
		before, after := newVisitor(t, classic), newVisitor(t, redesign)
		for _, sentence := range append([]string{"Go to " + cmp.Or(test.Start, "/")}, test.sentences()...) {
			before.follow(sentence)
			after.follow(sentence)
			if !slices.Equal(words(before), words(after)) {
				t.Fatalf("after %q the words differ:\n%v\n%v", sentence, words(before), words(after))
			}
			for _, element := range before.page.Find("[class]").EachIter() {
				if class := element.AttrOr("class", ""); after.page.Find("[class='"+class+"']").Length() > 0 {
					t.Fatalf("both designs use the class %q", class)
				}
			}
		}
	}
}
