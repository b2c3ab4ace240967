package skills

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"approxima/internal/journey"
)

type shelf map[string]journey.Journey

func (s shelf) lookup(key string) (journey.Journey, bool) { skill, ok := s[key]; return skill, ok }

func (s shelf) add(name string, lines ...string) {
	s[Key(name)] = journey.Journey{Name: name, Steps: steps(lines...)}
}

// steps reads "@Name" as a reference.
func steps(lines ...string) []journey.Step {
	var all []journey.Step
	for i, line := range lines {
		step := journey.Step{Text: line, Origin: journey.Origin{Line: i + 1}}
		if name, found := strings.CutPrefix(line, "@"); found {
			step.Text, step.Skill = "", name
		}
		all = append(all, step)
	}
	return all
}

func TestExpandsInPlace(t *testing.T) {
	s := shelf{"sign in": {Name: "Sign in", Steps: steps("type"), Expect: journey.Step{Text: "greeted"}}}
	s.add("Buy", "@SIGN  in", "pay")
	expanded, err := Expand(steps("first", "@buy", "@Sign in", "last"), s.lookup)
	var got []string
	for _, step := range expanded {
		got = append(got, fmt.Sprintf("%s/%s/%d", step.Text, step.Origin.Skill, step.Origin.Line))
	}
	want := []string{"first//1", "type/Sign in/1", "greeted/Sign in/0", "pay/Buy/2", "type/Sign in/1", "greeted/Sign in/0", "last//4"}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	if s["sign in"].Steps[0].Origin.Skill != "" {
		t.Error("the skill itself was changed")
	}
}

func TestReportsEveryFault(t *testing.T) {
	s := shelf{}
	s.add("Outer", "@A")
	s.add("A", "@B")
	s.add("B", "step", "@a")
	_, err := Expand(steps("@Outer", "@Nope"), s.lookup)
	if err == nil || err.Error() != "a skill uses itself: A → B → A\nunknown skill \"Nope\"" {
		t.Fatalf("got %v", err)
	}
	if fault, _ := errors.AsType[*Error](err); fault.Step.Origin != (journey.Origin{Line: 2, Skill: "B"}) {
		t.Errorf("the cycle is placed at %+v", fault.Step.Origin)
	}
}

func TestLimit(t *testing.T) {
	s := shelf{}
	s.add("Half", slices.Repeat([]string{"step"}, MaxSteps/2)...)
	if expanded, err := Expand(steps("@Half", "@Half"), s.lookup); err != nil || len(expanded) != MaxSteps {
		t.Errorf("at the limit: %d steps, %v", len(expanded), err)
	}
	if _, err := Expand(steps("@Half", "@Half", "more"), s.lookup); !errors.Is(err, ErrTooLong) {
		t.Errorf("past the limit: %v", err)
	}
	for _, innermost := range [][]string{{"step"}, nil} {
		s.add("0", innermost...)
		for level := 1; level <= 200; level++ {
			s.add(fmt.Sprint(level), fmt.Sprint("@", level-1), fmt.Sprint("@", level-1))
		}
		if _, err := Expand(steps("@200"), s.lookup); !errors.Is(err, ErrTooLong) {
			t.Errorf("doubling %q: %v", innermost, err)
		}
	}
}
