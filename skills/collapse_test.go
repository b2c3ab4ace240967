package skills_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"approxima/internal/journey"
	"approxima/internal/proptest"
	"approxima/skills"
)

func named(name string, texts ...string) journey.Journey {
	skill := journey.Journey{Name: name}
	for _, text := range texts {
		skill.Steps = append(skill.Steps, journey.Step{Text: text})
	}
	return skill
}

// doneOf reads a step, or "skill: Name", with "@FROM>TO" at its end if its pages are known.
func doneOf(lines []string) []skills.Done {
	done := make([]skills.Done, len(lines))
	for i, line := range lines {
		text, pages, _ := strings.Cut(line, " @")
		done[i].From, done[i].To, _ = strings.Cut(pages, ">")
		if name, isSkill := strings.CutPrefix(text, "skill: "); isSkill {
			done[i].Skill = name
		} else {
			done[i].Text = text
		}
	}
	return done
}

func linesOf(steps []journey.Step) []string { return (&journey.Discovery{Steps: steps}).Lines() }

// collapse puts a reference in the place of each run of steps that Runs finds.
func collapse(done []skills.Done, library []journey.Journey, variables map[string]string) []journey.Step {
	var steps []journey.Step
	next := 0
	for _, run := range append(skills.Runs(done, library, variables), skills.Run{Start: len(done)}) {
		for _, kept := range done[next:run.Start] {
			steps = append(steps, kept.Step)
		}
		if next = run.End; run.Skill != "" {
			steps = append(steps, journey.Step{Skill: run.Skill})
		}
	}
	return steps
}

func TestCollapse(t *testing.T) {
	signIn := []string{"Go to /login", "Type $EMAIL into Email and press Enter", `I should see "Hello"`}
	library := []journey.Journey{
		named("Sign in", signIn...),
		named("Open the cart", append(slices.Clone(signIn), "Click Cart")...),
		named("Save", `Click "Save"`, `I should see "Saved"`),
		named("Remove", `Click "Remove"`, `Click "Yes"`),
		named("Vague", `Click "Next"`, `Click "Next"`, "Deal with whatever comes up"),
	}
	const visit, email, enter = "Open /login", `Enter $EMAIL in the "Email" field`, "Press Enter"
	for name, c := range map[string]struct{ done, want []string }{
		"other words":           {[]string{"Reload the page", visit, email, enter, `Click "Help"`}, []string{"Reload the page", "skill: Sign in", `Click "Help"`}},
		"the skill's own check": {[]string{visit, email, enter, `I should see "Hello"`}, []string{"skill: Sign in"}},
		"the longest":           {[]string{visit, email, enter, `Click the "Cart" link`}, []string{"skill: Open the cart"}},
		"around a skill":        {[]string{"skill: Sign in", `Click the "Cart" link`}, []string{"skill: Open the cart"}},
		"a link to its page":    {[]string{`Click the "Log in" link @/>/login`, email, enter}, []string{"skill: Sign in"}},
		"already on its page":   {[]string{email + " @/login>/login", enter}, []string{"skill: Sign in"}},
		"a variable's value":    {[]string{visit, `Enter "ann@example.com" in the "Email" field`, enter}, []string{"skill: Sign in"}},
		"a region":              {[]string{`Click "Remove"`, `Click the "Yes" button in the dialog`}, []string{"skill: Remove"}},

		"another page":          {done: []string{email + " @/join>/join", enter}},
		"another variable":      {done: []string{visit, `Enter $RANDOM_EMAIL in the "Email" field`, enter}},
		"a check in between":    {done: []string{visit, email, `I should see "Valid"`, enter}},
		"a part":                {done: []string{visit, email}},
		"a row":                 {done: []string{`Click "Remove" in the "Ann" row`, `Click "Yes"`}},
		"a lone click":          {done: []string{`Click "Save"`}},
		"half a step":           {done: []string{`Click "Remove"`, `Click "Yes" and press Escape`}},
		"a skill for the model": {done: []string{`Click "Next"`, `Click "Next"`}},
	} {
		done := doneOf(c.done)
		if c.want == nil {
			c.want = linesOf(collapse(done, nil, nil))
		}
		if got := linesOf(collapse(done, library, map[string]string{"EMAIL": "ann@example.com"})); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestExpandingWhatWasCollapsedKeepsEveryActionAndCheck(t *testing.T) {
	isCheck := func(text string) bool { return strings.HasPrefix(text, "I should") }
	sentence := rapid.SampledFrom([]string{`Click "A"`, `Click "B"`, "Enter $X in the Name field", `I should see "A"`, `I should see "B"`})
	references := 0
	proptest.Check(t, 100, func(t *rapid.T) {
		var library []journey.Journey
		byKey := map[string]journey.Journey{}
		for i, texts := range rapid.SliceOfN(rapid.SliceOfN(sentence, 1, 4), 1, 4).Draw(t, "skills") {
			library = append(library, named(fmt.Sprint("s", i), texts...))
			byKey[library[i].Name] = library[i]
		}
		original := rapid.SliceOfN(sentence, 0, 12).Draw(t, "steps")
		collapsed := collapse(doneOf(original), library, nil)
		expanded, err := skills.Expand(collapsed, func(key string) (journey.Journey, bool) { skill, found := byKey[key]; return skill, found })
		if err != nil {
			t.Fatal(err)
		}
		references += len(slices.DeleteFunc(collapsed, func(step journey.Step) bool { return step.Skill == "" }))
		rest := original
		for _, text := range linesOf(expanded) {
			if len(rest) > 0 && rest[0] == text {
				rest = rest[1:]
			} else if !isCheck(text) {
				t.Fatalf("%q has an action that %q has not", linesOf(expanded), original)
			}
		}
		if len(rest) > 0 {
			t.Fatalf("%q has lost %q", linesOf(expanded), rest)
		}
	})
	if references < 10 {
		t.Errorf("only %d skills were matched, so little was tested", references)
	}
}

func TestCollapsingWhatWasExpandedGivesBackTheReferences(t *testing.T) {
	sentence := rapid.SampledFrom([]string{`Click "A"`, "Enter $X in the Name field", "Press Enter", `I should see "A"`, `Tick "B" and press Tab`})
	proptest.Check(t, 50, func(t *rapid.T) {
		var library []journey.Journey
		byKey, pool := map[string]journey.Journey{}, []journey.Step{{Text: "Reload the page"}, {Text: "Think it over"}}
		for i, texts := range rapid.SliceOfN(rapid.SliceOfN(sentence, 1, 3), 1, 3).Draw(t, "skills") {
			// Each opens with a step of its own, so that there is only one way back.
			skill := named(fmt.Sprint("s", i), append([]string{fmt.Sprintf(`Click "Open %d"`, i)}, texts...)...)
			library, byKey[skill.Name], pool = append(library, skill), skill, append(pool, journey.Step{Skill: skill.Name})
		}
		original := rapid.SliceOfN(rapid.SampledFrom(pool), 1, 5).Draw(t, "steps")
		expanded, err := skills.Expand(original, func(key string) (journey.Journey, bool) { skill, found := byKey[key]; return skill, found })
		if got := linesOf(collapse(doneOf(linesOf(expanded)), library, nil)); err != nil || !slices.Equal(got, linesOf(original)) {
			t.Fatalf("%q came back as %q, %v", linesOf(original), got, err)
		}
	})
}
