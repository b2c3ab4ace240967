package main

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
)

// mutation is one change at one place of a journey. The zero value changes nothing.
type mutation struct {
	Kind    string `json:"kind"`
	Variant string `json:"variant"`
	Breaks  bool   `json:"breaks"`
	// Place is the number of a step, or of a request for a change that the server makes.
	Place int `json:"place"`
	// Dice decides the details, such as how long a delay is.
	Dice uint32 `json:"dice"`
}

// redesign is the shop's second design, in place of the first on every page.
var redesign = mutation{Kind: "markup", Variant: "redesign"}

// trial is one run of a journey.
type trial struct {
	course *course
	form   form
	mutation
}

func (t trial) id() string {
	return fmt.Sprintf("%s/%d/%s/%s/%s", t.course.Name, t.Place, cmp.Or(t.Kind, "none"), cmp.Or(t.Variant, "none"), t.form)
}

// candidates are all distinct mutations that fit the unchanged runs, each in both forms, in the seed's order.
func candidates(courses []*course, seed int) []trial {
	var all []trial
	for _, c := range courses {
		distinct := map[mutation]bool{}
		for _, m := range c.unchanged.fitting {
			distinct[m] = true
		}
		for at, request := range c.unchanged.requests {
			for _, change := range requestChanges {
				if change.fits(c, request) {
					distinct[mutation{Kind: change.kind, Variant: change.variant, Breaks: change.breaks, Place: at + 1}] = true
				}
			}
		}
		if c.Site == shopSite {
			distinct[redesign] = true
		}
		for m := range distinct {
			for _, f := range []form{literal, recorded} {
				t := trial{c, f, m}
				digest := sha256.Sum256(fmt.Append(nil, seed, t.id()))
				t.Dice = binary.BigEndian.Uint32(digest[:])
				all = append(all, t)
			}
		}
	}
	slices.SortFunc(all, func(a, b trial) int { return cmp.Or(cmp.Compare(a.Dice, b.Dice), cmp.Compare(a.id(), b.id())) })
	return all
}

// draw takes the kinds in turn, and within a kind its variants in turn. No mutation is taken twice,
// and each kind alternates between the two forms.
func draw(all []trial, breaks bool, wanted int) []trial {
	kinds, turns := map[string]bool{}, map[string]int{}
	left := slices.DeleteFunc(slices.Clone(all), func(t trial) bool { return t.Breaks != breaks })
	for _, t := range left {
		kinds[t.Kind] = true
	}
	var drawn []trial
	for len(drawn) < wanted && len(left) > 0 {
		for _, kind := range slices.Sorted(maps.Keys(kinds)) {
			ofKind := slices.DeleteFunc(slices.Clone(left), func(t trial) bool { return t.Kind != kind || (t.form == literal) != (turns[kind]%2 == 0) })
			if len(ofKind) == 0 || len(drawn) == wanted {
				continue
			}
			next := slices.MinFunc(ofKind, func(a, b trial) int { return cmp.Compare(turns[kind+"/"+a.Variant], turns[kind+"/"+b.Variant]) })
			turns[kind]++
			turns[kind+"/"+next.Variant]++
			drawn = append(drawn, next)
			left = slices.DeleteFunc(left, func(t trial) bool {
				return t.course == next.course && t.Place == next.Place && t.Kind == kind && t.Variant == next.Variant
			})
		}
	}
	return drawn
}
