package project

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

// place is where something was written: its own line under "", and those of its fields by JSON path.
type place struct {
	file  string
	lines map[string]int
}

func (p place) origin(key string) journey.Origin {
	outer, _, _ := strings.Cut(key, ".")
	return journey.Origin{File: p.file, Line: cmp.Or(p.lines[key], p.lines[outer], p.lines[""])}
}

func (d *document) place(listed field) place { return place{d.file, map[string]int{"": listed.line}} }

// refuse reports the faults that a check found in what was written at a place.
func (d *document) refuse(at place, invalid catalog.Invalid) {
	for _, key := range slices.Sorted(maps.Keys(invalid)) {
		d.report(at.origin(key).Line, key+": "+strings.TrimSuffix(invalid[key], "."), "")
	}
}
