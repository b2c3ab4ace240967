package form

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"approxima/internal/journey"
	"approxima/internal/secret"
)

// MaxRounds is the most rounds of one loop.
const MaxRounds = 1000

func flowKinds() []Kind {
	return []Kind{
		{Key: "if", Summary: "Do steps only if a check holds", Lists: []string{"then", "else"}, New: func() Fields { return &If{} }},
		{Key: "repeat", Summary: "Do steps several times", Lists: []string{"steps"}, New: func() Fields { return &Repeat{} }},
		{Key: "each", Summary: "Do steps for each item, row or element", Lists: []string{"steps"}, New: func() Fields { return &Each{} }},
		{Key: "log", Summary: "Write a note into the report", New: func() Fields { return &Log{} }},
	}
}

// If picks one of two lists of steps.
type If struct {
	If   Condition `json:"if" doc:"A check, or several as {all: [...]}, {any: [...]} or {not: ...}." example:"The \"Accept cookies\" button is visible"`
	Wait string    `json:"wait,omitempty" doc:"How long to wait for the check to come true. Without it, the settled page decides." example:"3s"`
}

// Title implements Fields.
func (f *If) Title() string { return "If " + f.If.String() }

// Patience is Wait as a duration. A bare number counts seconds.
func (f *If) Patience() (time.Duration, error) {
	if _, err := strconv.ParseFloat(f.Wait, 64); err == nil {
		return time.ParseDuration(f.Wait + "s")
	}
	return time.ParseDuration(cmp.Or(f.Wait, "0"))
}

// Faults implements Fields.
func (f *If) Faults() map[string]string {
	faults := map[string]string{}
	if f.If.IsZero() {
		faults["if"] = `if needs a check, such as: The "Accept" button is visible`
	}
	if fault := f.If.fault(); fault != "" {
		faults["if"] = fault
	}
	if wait, err := f.Patience(); err != nil || wait < 0 {
		faults["wait"] = "wait needs a duration, such as 3s"
	}
	return faults
}

// Repeat does its steps a number of times, or at most so often.
type Repeat struct {
	Repeat string    `json:"repeat" doc:"How many rounds: a number up to 1000, or a variable. With until or while, the most that may be needed." example:"3"`
	Until  Condition `json:"until,omitzero" doc:"Stop once this check holds. The step fails if it never does." example:"The \"Load more\" button is not visible"`
	While  Condition `json:"while,omitzero" doc:"Stop once this check no longer holds. The step fails if it always does." example:"The \"Load more\" button is visible"`
	As     string    `json:"as,omitempty" doc:"A variable for the number of the round, from 1." example:"ROUND"`
}

// Title implements Fields.
func (f *Repeat) Title() string {
	times := f.Repeat + " times"
	if f.Repeat == "1" {
		times = "once"
	}
	switch {
	case !f.Until.IsZero():
		return fmt.Sprintf("Repeat at most %s, until %s", times, f.Until)
	case !f.While.IsZero():
		return fmt.Sprintf("Repeat at most %s, while %s", times, f.While)
	default:
		return "Repeat " + times
	}
}

// Rounds reads a number of rounds.
func Rounds(text string) (int, error) {
	rounds, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || rounds < 0 || rounds > MaxRounds {
		return 0, fmt.Errorf("repeat needs a whole number up to %d, not %s", MaxRounds, journey.Quote(text))
	}
	return rounds, nil
}

// Faults implements Fields.
func (f *Repeat) Faults() map[string]string {
	faults := nameFaults(f.As)
	switch rounds, err := Rounds(f.Repeat); {
	case len(journey.VariablesIn(f.Repeat)) > 0:
	case err != nil:
		faults["repeat"] = err.Error()
	case rounds == 0:
		faults["repeat"] = "repeat: 0 would do nothing; give 1 or more"
	}
	for key, condition := range map[string]Condition{"until": f.Until, "while": f.While} {
		if fault := condition.fault(); fault != "" {
			faults[key] = fault
		}
	}
	if !f.Until.IsZero() && !f.While.IsZero() {
		faults["while"] = "give until or while, not both"
	}
	return faults
}

// Defines implements Definer. The variable lasts as long as the loop.
func (f *Repeat) Defines() []string { return named(f.As) }

// Each does its steps once for each item.
type Each struct {
	Each       Items  `json:"each" doc:"A list, a variable that holds one, {csv: FILE} or {elements: TARGET}." example:"[\"red\", \"green\"]"`
	As         string `json:"as,omitempty" doc:"The variable for the item, ITEM unless given. A row's fields are variables too." example:"COLOUR"`
	AllowEmpty bool   `json:"allow_empty,omitempty" doc:"Pass when there are no items."`
}

// Items are what a loop goes over. One field is set.
type Items struct {
	List []Value `json:"-"`
	// Variable is a text that gives a JSON list once its variables are filled in.
	Variable string `json:"-"`
	CSV      string `json:"csv,omitempty"`
	Elements string `json:"elements,omitempty"`
}

const itemsWanted = "a list, a variable that holds one, {csv: FILE} or {elements: TARGET} is wanted here"

// UnmarshalJSON takes any of the four ways of writing them.
func (i *Items) UnmarshalJSON(data []byte) error {
	var source map[string]string
	if json.Unmarshal(data, &i.Variable) == nil || json.Unmarshal(data, &i.List) == nil {
		return nil
	}
	err := json.Unmarshal(data, &source)
	if i.CSV, i.Elements = source["csv"], source["elements"]; err != nil || len(source) != 1 || i.CSV+i.Elements == "" {
		return errors.New(itemsWanted)
	}
	return nil
}

// Name is the variable that holds the item.
func (f *Each) Name() string { return cmp.Or(f.As, "ITEM") }

// Title implements Fields.
func (f *Each) Title() string {
	switch items := f.Each; {
	case items.CSV != "":
		return "For each row of " + items.CSV
	case items.Elements != "":
		return fmt.Sprintf("For each %s among %s", f.Name(), items.Elements)
	case items.Variable != "":
		return fmt.Sprintf("For each %s in %s", f.Name(), items.Variable)
	}
	var texts []string
	for _, item := range f.Each.List {
		texts = append(texts, TextOf(item))
	}
	if listed := strings.Join(texts, ", "); len(listed) <= 60 && len(texts) > 0 && !strings.ContainsAny(listed, "{\n") && !secret.NamesPassword(f.As) {
		return fmt.Sprintf("For each %s in %s", f.Name(), listed)
	}
	return fmt.Sprintf("For each %s in a list of %d", f.Name(), len(texts))
}

// Faults implements Fields.
func (f *Each) Faults() map[string]string {
	faults := nameFaults(f.As)
	switch items := f.Each; {
	case items.CSV+items.Elements != "" || len(journey.VariablesIn(items.Variable)) > 0:
	case items.List == nil:
		faults["each"] = "each: " + itemsWanted
	case len(items.List) > MaxRounds:
		faults["each"] = fmt.Sprintf("a loop has at most %d rounds; split the list", MaxRounds)
	case len(items.List) == 0 && !f.AllowEmpty:
		faults["each"] = "the list is empty; give it items"
	}
	return faults
}

// Defines implements Definer. The variables last as long as the loop.
func (f *Each) Defines() []string {
	names := []string{f.Name()}
	for _, item := range f.Each.List {
		for name := range FieldsOf(f.Name(), item) {
			names = append(names, name)
		}
	}
	return names
}

// DefinesMore reports whether the items may bring variables whose names are known only once it runs.
func (f *Each) DefinesMore() bool { return f.Each.CSV != "" || f.Each.Variable != "" }

// FieldsOf gives the variables of an item that is an object: each field under its own name, and as NAME.field.
func FieldsOf(name string, item Value) map[string]string {
	var fields map[string]Value
	_ = json.Unmarshal(item, &fields) // Other items have no fields.
	variables := map[string]string{}
	for key, value := range fields {
		variables[key], variables[name+"."+key] = TextOf(value), TextOf(value)
	}
	return variables
}

// Log writes a note into the report.
type Log struct {
	Log string `json:"log" doc:"The note. Its variables are filled in." example:"The order is $ORDER"`
}

// Title implements Fields.
func (f *Log) Title() string { return "Log " + strings.Join(strings.Fields(f.Log), " ") }

// Faults implements Fields.
func (f *Log) Faults() map[string]string {
	if strings.TrimSpace(f.Log) == "" {
		return map[string]string{"log": "log needs a text"}
	}
	return nil
}

func named(name string) []string {
	if name == "" {
		return nil
	}
	return []string{name}
}

func nameFaults(name string) map[string]string {
	if name != "" && !journey.ValidVariableName(name) {
		return map[string]string{"as": "as needs the name of a variable, with no dollar sign, such as ITEM"}
	}
	return map[string]string{}
}
