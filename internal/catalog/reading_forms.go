package catalog

import (
	"slices"

	"approxima/internal/form"
)

// FormReading is what a Form says of itself, even while it is half written.
type FormReading struct {
	Title string `json:"title,omitempty"`
	// Faults are by the key of the field.
	Faults map[string]string `json:"faults,omitempty"`
	// Inside names the variables that a loop gives to the rows inside it.
	Inside []string `json:"inside,omitempty"`
}

// DescribeForms adds a FormReading for each Form of the document that was read.
func (r Readings) DescribeForms(read Document) {
	describeForms(r.Steps, read.Steps)
	describeForms(r.After, read.After)
}

func describeForms(readings []Reading, steps []Step) {
	for at, step := range steps[:min(len(steps), len(readings))] {
		if step.Form == nil {
			continue
		}
		row := &readings[at]
		kind, fields, faults := form.Read(step.Form.Fields)
		// A fault of another field is no reason to do without the title.
		if row.Faults = faults; fields != nil && faults[kind.Key] == "" {
			row.Title = fields.Title()
		}
		if loop, defines := fields.(form.Definer); defines && len(kind.Lists) > 0 {
			row.Inside = slices.Compact(slices.Sorted(slices.Values(loop.Defines())))
		}
		describeForms(row.Steps, step.Form.Steps)
		describeForms(row.Else, step.Form.Else)
	}
}
