package catalog

import (
	"bytes"
	"encoding/json"
	"errors"
	"iter"
	"slices"
	"strconv"
	"strings"

	"approxima/internal/form"
)

// Step is a sentence, a skill with its arguments, or a Form. Its JSON is what a file has.
type Step struct {
	Text, Skill string
	With        map[string]string
	Form        *Form
}

// Form is a step that is no sentence.
type Form struct {
	// Kind is empty if no key names one.
	Kind string
	// Fields is the step as a JSON object, without the steps inside it.
	Fields json.RawMessage
	// Steps are the body of a loop, or the "then" of an "if".
	Steps, Else []Step
}

// ListKeys are the keys under which a step may hold others.
var ListKeys = []string{"then", "else", "steps"}

// List is the steps under one key of a Form.
type List struct {
	Key   string
	Steps *[]Step
}

// Lists are those that the form's kind has, filled or not. A nil form has none.
func (f *Form) Lists() (lists []List) {
	if f == nil {
		return nil
	}
	for _, kind := range kinds {
		if kind.Key != f.Kind {
			continue
		}
		for _, key := range kind.Lists {
			if key == "else" {
				lists = append(lists, List{key, &f.Else})
			} else {
				lists = append(lists, List{key, &f.Steps})
			}
		}
	}
	return lists
}

var kinds = form.Kinds()

// Title is the step in one line.
func (s Step) Title() string {
	switch {
	case s.Skill != "":
		return "skill: " + s.Skill
	case s.Form == nil:
		return s.Text
	}
	if _, fields, faults := form.Read(s.Form.Fields); len(faults) == 0 {
		return fields.Title()
	}
	return s.Form.Kind
}

// AllSteps yields every step, each before those inside it and the clean-up last, with a path such as "steps.2.then.0".
func (d Document) AllSteps() iter.Seq2[string, Step] {
	return func(yield func(string, Step) bool) {
		_ = walk("steps", d.Steps, yield) && walk("after", d.After, yield)
	}
}

func walk(path string, steps []Step, yield func(string, Step) bool) bool {
	for index, step := range steps {
		at := path + "." + strconv.Itoa(index)
		if !yield(at, step) {
			return false
		}
		for _, list := range step.Form.Lists() {
			if !walk(at+"."+list.Key, *list.Steps, yield) {
				return false
			}
		}
	}
	return true
}

// SkillNames lists the references to skills, wherever they stand.
func (d Document) SkillNames() (names []string) {
	for _, step := range d.AllSteps() {
		if step.Skill != "" {
			names = append(names, step.Skill)
		}
	}
	return names
}

// Replaced is a copy with what replace gives in the place of each step, in the order of AllSteps.
// A form has to stay, and its steps are replaced in turn.
func (d Document) Replaced(replace func(Step) []Step) Document {
	d.Steps = replaced(d.Steps, replace)
	d.After = replaced(d.After, replace)
	return d
}

func replaced(steps []Step, replace func(Step) []Step) (all []Step) {
	for _, given := range steps {
		for _, step := range replace(given) {
			if step.Form != nil {
				step.Form = new(*step.Form)
			}
			for _, list := range step.Form.Lists() {
				*list.Steps = replaced(*list.Steps, replace)
			}
			all = append(all, step)
		}
	}
	return all
}

// MarshalJSON writes a sentence as a string.
func (s Step) MarshalJSON() ([]byte, error) {
	switch {
	case s.Skill != "":
		return json.Marshal(struct {
			Skill string            `json:"skill"`
			With  map[string]string `json:"with,omitempty"`
		}{s.Skill, s.With})
	case s.Form == nil:
		return json.Marshal(s.Text)
	}
	members := MembersOf(s.Form.Fields)
	for _, list := range s.Form.Lists() {
		if len(*list.Steps) == 0 {
			continue
		}
		steps, err := json.Marshal(*list.Steps)
		if err != nil {
			return nil, err
		}
		members = append(members, Member{list.Key, steps})
	}
	return members.JSON(), nil
}

// StepRule says what a step may be.
const StepRule = `A step is a sentence, {"skill": "its name"}, or an object such as {"repeat": 3, "steps": [...]}.`

// maxJSONDepth is far above what a file may have, and keeps the work of reading a step in line with its size.
const maxJSONDepth = 64

// UnmarshalJSON leaves the faults of a form's fields for the check of the document, which can place them.
func (s *Step) UnmarshalJSON(data []byte) error {
	*s = Step{}
	if json.Unmarshal(data, &s.Text) == nil {
		return nil
	}
	if nestsTooDeep(data) {
		return errors.New("a step nests more than 64 levels deep")
	}
	members := MembersOf(data)
	if len(members) == 0 {
		return Refused(StepRule)
	}
	if members.Get("skill") != nil {
		return s.readSkill(members)
	}
	kind, _ := form.Find(members.Keys()...)
	s.Form = &Form{Kind: kind.Key}
	for _, list := range s.Form.Lists() {
		if steps := members.Get(list.Key); steps != nil {
			if steps[0] != '[' && string(steps) != "null" {
				return errors.New(list.Key + " is a list of steps")
			}
			if err := json.Unmarshal(steps, list.Steps); err != nil {
				return err
			}
		}
	}
	s.Form.Fields = Canonical(members.Without(kind.Lists...).JSON())
	return nil
}

func (s *Step) readSkill(members Members) error {
	if json.Unmarshal(members.Get("skill"), &s.Skill) != nil || strings.TrimSpace(s.Skill) == "" || len(members.Without("skill", "with")) > 0 {
		return Refused(StepRule)
	}
	var with map[string]json.RawMessage
	if given := members.Get("with"); given != nil && json.Unmarshal(given, &with) != nil {
		return errors.New(`a skill's arguments are an object, such as "with": {"USER": "ada"}`)
	}
	for name, value := range with {
		if s.With == nil {
			s.With = map[string]string{}
		}
		// As in a file, a number is kept as it was typed, and a list or an object as JSON.
		text := string(Canonical(value))
		if value[0] == '"' {
			_ = json.Unmarshal(value, &text) // It has been parsed once.
		}
		s.With[name] = text
	}
	return nil
}

func nestsTooDeep(data []byte) bool {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	for depth := 0; depth <= maxJSONDepth; {
		token, err := decoder.Token()
		if err != nil {
			return false
		}
		if bracket, is := token.(json.Delim); is && slices.Contains([]json.Delim{'[', '{'}, bracket) {
			depth++
		} else if is {
			depth--
		}
	}
	return true
}
