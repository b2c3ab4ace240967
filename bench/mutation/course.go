package main

import (
	_ "embed"
	"fmt"
	"slices"

	"github.com/goccy/go-yaml"
)

//go:embed journeys.yaml
var coursesFile []byte

// course is a journey, with what only the benchmark knows: the elements that its steps mean.
type course struct {
	Name string
	// Site is "shop", or the name of a case of the browser's tests.
	Site  string
	Start string
	Tasks []task

	// lock holds the recordings of the tasks, and unchanged is what the server saw of the unchanged run.
	lock      []byte
	unchanged sighting
}

// task is a sentence that needs a model, and the literal steps that do the same.
type task struct {
	Say   string
	Steps []step
}

// step is a literal sentence. One with no key for another action, and none for a check, is a click.
type step struct {
	Do string `json:"do"`
	// On selects the element, Also what else the step may click, and Row is the text that names the element's row.
	On   string `json:"on"`
	Also string `json:"also"`
	Row  string `json:"row"`
	// Line begins the line of the outline that the scripted model points at. "A … B" is the first B after A.
	Line string `json:"line"`

	Fill   string `json:"fill"`
	Select string `json:"select"`
	Press  string `json:"press"`
	Open   string `json:"open"`
	Tick   bool   `json:"tick"`
	Accept bool   `json:"accept"`

	Shows string `json:"shows"`
	Lacks string `json:"lacks"`
	// Whole says that Shows is all of the element's text, and Brief that it is gone within a moment.
	Whole bool `json:"whole"`
	Brief bool `json:"brief"`
}

func readCourses() ([]*course, error) {
	var courses []*course
	if err := yaml.UnmarshalWithOptions(coursesFile, &courses, yaml.Strict()); err != nil {
		return nil, fmt.Errorf("journeys.yaml: %w", err)
	}
	return courses, nil
}

func (c *course) steps() []step {
	var steps []step
	for _, t := range c.Tasks {
		steps = append(steps, t.Steps...)
	}
	return steps
}

// form is how a course is worded, and is also the "by" that each of its steps must report.
type form string

const (
	literal  form = "literal"
	recorded form = "replay"
)

func (c *course) sentences(f form) []string {
	var sentences []string
	for _, t := range c.Tasks {
		if f == recorded {
			sentences = append(sentences, t.Say)
			continue
		}
		for _, s := range t.Steps {
			sentences = append(sentences, s.Do)
		}
	}
	return sentences
}

// sentenceOf is the index of the sentence that does the step with this number.
func (c *course) sentenceOf(place int, f form) int {
	if f == literal {
		return place - 1
	}
	return slices.IndexFunc(c.Tasks, func(t task) bool {
		place -= len(t.Steps)
		return place <= 0
	})
}
