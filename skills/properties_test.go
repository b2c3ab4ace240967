package skills

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"approxima/internal/journey"
	"approxima/internal/proptest"
)

// anySteps draws sentences, ifs, and uses of the skills numbered first to last, with and without arguments.
func anySteps(t *rapid.T, first, last, depth int) (drawn []journey.Step) {
	for range rapid.IntRange(0, 3).Draw(t, "steps") {
		step := journey.Step{Text: rapid.StringMatching(`[a-z]\$A`).Draw(t, "text")}
		switch kind := rapid.IntRange(0, 4).Draw(t, "kind"); {
		case kind == 0 && depth > 0:
			step.Form = &journey.Form{Steps: anySteps(t, first, last, depth-1), Else: anySteps(t, first, last, depth-1)}
		case kind > 1 && first <= last:
			name := rapid.SampledFrom([]string{"skill %d", " SKILL  %d"}).Draw(t, "spelling")
			use := journey.Step{Skill: fmt.Sprintf(name, rapid.IntRange(first, last).Draw(t, "skill"))}
			if kind == 4 {
				use.With = map[string]string{"A": step.Text}
			}
			step = use
		}
		drawn = append(drawn, step)
	}
	return drawn
}

// inlined is what Expand must give, found the slow way. It is false if a skill is reached from itself.
func (s shelf) inlined(steps []journey.Step, chain []string) (all []journey.Step, ends bool) {
	for _, step := range steps {
		if len(chain) > 0 {
			step.Origin.Skill = chain[len(chain)-1]
		}
		if step.Form != nil {
			body, bodyEnds := s.inlined(step.Form.Steps, chain)
			otherwise, elseEnds := s.inlined(step.Form.Else, chain)
			if step.Form = (&journey.Form{Steps: body, Else: otherwise}); !bodyEnds || !elseEnds {
				return nil, false
			}
		}
		if step.Skill == "" {
			all = append(all, step)
			continue
		}
		skill := s[Key(step.Skill)]
		if slices.Contains(chain, skill.Name) {
			return nil, false
		}
		inner, ends := s.inlined(skill.Steps, append(slices.Clip(chain), skill.Name))
		if !ends {
			return nil, false
		}
		for at := 0; at < len(inner) && step.With != nil; at++ {
			inner[at].Uses = slices.Insert(inner[at].Uses, 0, journey.Use{With: step.With, Opens: at == 0})
		}
		all = append(all, inner...)
	}
	return all, true
}

func TestExpandingIsInliningEachUseWithItsOwnArguments(t *testing.T) {
	const last = 2
	cycles, arguments := 0, 0
	proptest.Check(t, 500, func(t *rapid.T) {
		s, mayCycle := shelf{}, rapid.Bool().Draw(t, "may cycle")
		for number := range last + 1 {
			first, name := number+1, fmt.Sprint("Skill ", number)
			if mayCycle {
				first = 0
			}
			s[Key(name)] = journey.Journey{Name: name, Steps: anySteps(t, first, last, 1)}
		}
		steps := anySteps(t, 0, last, 1)
		got, err := Expand(steps, s.lookup)
		want, ends := s.inlined(steps, nil)
		if errors.Is(err, ErrCycle) == ends || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v, %v\nwant %+v", got, err, want)
		}
		if !ends {
			cycles++
		} else if slices.ContainsFunc(got, func(step journey.Step) bool { return len(step.Uses) > 1 }) {
			arguments++
		}
	})
	if cycles < 10 || arguments < 3 {
		t.Errorf("only %d cycles and %d arguments within arguments were drawn, so little was tested", cycles, arguments)
	}
}

func TestTheLimitsHoldHoweverTheyAreReached(t *testing.T) {
	proptest.Check(t, 100, func(t *rapid.T) {
		s, size, depth := shelf{}, rapid.IntRange(1, 40).Draw(t, "size"), 0
		s.add("0", slices.Repeat([]string{"step"}, size)...)
		levels := rapid.IntRange(15, 26).Draw(t, "levels")
		for level := 1; level <= levels; level++ {
			use := journey.Step{Skill: fmt.Sprint(level - 1)}
			steps := []journey.Step{use}
			switch rapid.SampledFrom([]string{"arguments", "if", "arguments", "if", "twice"}).Draw(t, "how") {
			case "arguments":
				steps[0].With, depth = map[string]string{"A": "b"}, depth+1
			case "if":
				steps[0], size, depth = journey.Step{Form: &journey.Form{Else: []journey.Step{use}}}, size+1, depth+1
			default:
				steps, size = append(steps, use, use), size*3
			}
			s[fmt.Sprint(level)] = journey.Journey{Steps: steps}
		}
		got, err := Expand([]journey.Step{{Skill: fmt.Sprint(levels)}}, s.lookup)
		isRefused := size > MaxSteps && errors.Is(err, ErrTooLong) || depth > journey.MaxDepth && errors.Is(err, ErrTooDeep)
		if !isRefused && (size > MaxSteps || depth > journey.MaxDepth || len(slices.Collect(journey.Walk(got))) != size) {
			t.Fatalf("%d steps, %d deep, gave %v", size, depth, err)
		}
	})
}
