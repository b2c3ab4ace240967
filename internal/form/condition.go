package form

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// maxChecks is the most checks and groups in one condition.
const maxChecks = 50

// Condition is one check, or several joined. One field is set.
type Condition struct {
	Check    string
	All, Any []Condition
	Not      *Condition
}

// IsZero reports whether none was given.
func (c Condition) IsZero() bool { return c.Check == "" && len(c.parts()) == 0 }

func (c Condition) parts() []Condition {
	if c.Not != nil {
		return []Condition{*c.Not}
	}
	return slices.Concat(c.All, c.Any)
}

// Checks lists its sentences, in order.
func (c Condition) Checks() []string {
	checks := named(c.Check)
	for _, part := range c.parts() {
		checks = append(checks, part.Checks()...)
	}
	return checks
}

// UnmarshalJSON takes a sentence, or an object with one of the keys all, any and not.
func (c *Condition) UnmarshalJSON(data []byte) error {
	var written any
	if err := json.Unmarshal(data, &written); err != nil || written == nil || written == "" {
		return err
	}
	return c.read(written, new(int))
}

func (c *Condition) read(written any, count *int) error {
	if *count++; *count > maxChecks {
		return fmt.Errorf("a condition has at most %d parts", maxChecks)
	}
	if text, _ := written.(string); strings.TrimSpace(text) != "" {
		c.Check = strings.TrimSpace(text)
		return nil
	}
	group, _ := written.(map[string]any)
	for key, into := range map[string]*[]Condition{"all": &c.All, "any": &c.Any} {
		if parts, _ := group[key].([]any); len(parts) > 0 && len(group) == 1 {
			*into = make([]Condition, len(parts))
			for at, part := range parts {
				if err := (*into)[at].read(part, count); err != nil {
					return err
				}
			}
			return nil
		}
	}
	if group["not"] != nil && len(group) == 1 {
		c.Not = &Condition{}
		return c.Not.read(group["not"], count)
	}
	return errors.New("a check is wanted here, or {all: [checks]}, {any: [checks]} or {not: check}")
}

func (c Condition) String() string {
	var texts []string
	for _, part := range c.parts() {
		if texts = append(texts, part.String()); part.Check == "" || c.Not != nil {
			texts[len(texts)-1] = "(" + texts[len(texts)-1] + ")"
		}
	}
	switch {
	case c.Not != nil:
		return "not " + texts[0]
	case len(c.All) > 0:
		return strings.Join(texts, " and ")
	case len(c.Any) > 0:
		return strings.Join(texts, " or ")
	}
	for _, opening := range []string{"The ", "There ", "A ", "An ", "No "} {
		if strings.HasPrefix(c.Check, opening) {
			return strings.ToLower(opening) + c.Check[len(opening):]
		}
	}
	return c.Check
}

// ChecksOf lists the sentences in the condition of a step, if it has one.
func ChecksOf(fields Fields) []string {
	switch f := fields.(type) {
	case *If:
		return f.If.Checks()
	case *Repeat:
		return append(f.Until.Checks(), f.While.Checks()...)
	default:
		return nil
	}
}
