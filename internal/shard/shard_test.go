package shard

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"approxima/internal/journey"
	"approxima/internal/report"
)

// checkout has size journeys under root, in an order that the seed decides. Some share a file, and some are disabled.
func checkout(root, accent string, size, repeat int, seed uint64) Selection {
	s := Selection{Repeat: repeat}
	for _, n := range rand.New(rand.NewPCG(seed, 0)).Perm(size) {
		s.Paths = append(s.Paths, fmt.Sprintf("%s/%s/%d.feature", root, []string{accent, "f"}[n%2], n/6))
		s.Jobs = append(s.Jobs, journey.Job{Journey: journey.Journey{
			Name: fmt.Sprint(n), Case: fmt.Sprint("row-", n), Disabled: n%5 == 4, Steps: []journey.Step{{Text: "Reload"}, {
				Text: "GET /", Form: &journey.Form{Fields: []byte(`{"request":"GET /"}`)}, Uses: []journey.Use{{With: map[string]string{"ITEM": "lamp"}}},
			}},
		}})
	}
	return s
}

func passing(jobs []journey.Job, repeat int) (results []journey.Result) {
	for round := range repeat {
		for _, job := range jobs {
			if round == 0 || !job.Journey.Disabled {
				results = append(results, journey.Result{ID: fmt.Sprint(job.Journey.Name, "#", round), Status: journey.Passed})
			}
		}
	}
	return results
}

func partOf(s Selection, index, count int) Part {
	jobs, shard := s.Take(report.Shard{Index: index, Count: count})
	part := Part{File: shard.String(), Document: report.Document{Shard: &shard, Journeys: passing(jobs, s.Repeat)}}
	part.Status = part.Verdict()
	return part
}

func ids(results []journey.Result) (all []string) {
	for _, result := range results {
		all = append(all, result.ID)
	}
	return all
}

func TestEveryMachineSplitsAlikeAndTheMergeIsTheWholeRun(t *testing.T) {
	for seed := range uint64(150) {
		size, count, repeat := 1+int(seed%23), 1+int(seed%7), 1+int(seed%3)
		here, there := checkout("/ci/a", "\u00e9", size, repeat, seed), checkout("C:/z", "e\u0301", size, repeat, seed+1)
		var parts []Part
		var sizes, work []int
		for index := count; index > 0; index-- {
			part, other := partOf(here, index, count), partOf(there, index, count)
			if !slices.Equal(slices.Sorted(slices.Values(ids(part.Journeys))), slices.Sorted(slices.Values(ids(other.Journeys)))) || part.Shard.Selection != other.Shard.Selection {
				t.Fatalf("seed %d: one machine has %v, and another %v", seed, ids(part.Journeys), ids(other.Journeys))
			}
			jobs, _ := here.Take(*part.Shard)
			parts, sizes = append(parts, part), append(sizes, len(jobs))
			work = append(work, len(slices.DeleteFunc(jobs, func(job journey.Job) bool { return job.Journey.Disabled })))
		}
		if slices.Max(sizes)-slices.Min(sizes) > 1 || slices.Max(work)-slices.Min(work) > 1 {
			t.Errorf("seed %d: the sizes are %v, of which %v run", seed, sizes, work)
		}
		merged, err := Merge(parts)
		if want := ids(passing(here.Jobs, repeat)); err != nil || !slices.Equal(ids(merged), want) {
			t.Fatalf("seed %d: merged %v, %v, want %v", seed, ids(merged), err, want)
		}
		if rest, err := Merge(parts[1:]); err == nil && journey.Overall(rest) != journey.Indeterminate {
			t.Errorf("seed %d: with a shard missing the verdict is %s", seed, journey.Overall(rest))
		}
	}
}

func TestReportsThatDoNotBelongTogetherAreRefused(t *testing.T) {
	suite := func() Selection { return checkout("/ci", "e", 4, 1, 0) }
	changed := func(change func(*Selection)) func(*Part) {
		return func(p *Part) {
			s := suite()
			change(&s)
			*p = partOf(s, 2, 2)
		}
	}
	for i, test := range []struct {
		want  string
		spoil func(*Part)
	}{
		{"both shard 1/2", func(p *Part) { *p = partOf(suite(), 1, 2) }},
		{"another split", func(p *Part) { *p = partOf(suite(), 2, 3) }},
		{"different journeys", changed(func(s *Selection) { s.Jobs[0].Journey.Steps[0].Text = "Go back" })},
		{"different journeys", changed(func(s *Selection) {
			s.Jobs[0].Journey.Steps[1].Form.Fields = []byte(`{"request":"GET /","status":404}`)
		})},
		{"different journeys", changed(func(s *Selection) { s.Jobs[0].Journey.Steps[1].Uses[0].With["ITEM"] = "kettle" })},
		{"different journeys", changed(func(s *Selection) { s.Jobs[0].Journey.Quarantined = true })},
		{"different journeys", changed(func(s *Selection) { s.Paths[0] += "x" })},
		{"different journeys", changed(func(s *Selection) { s.Settings = []string{"nightly"} })},
		{"not the report of a shard", func(p *Part) { p.Shard = nil }},
		{"not the report of a shard", func(p *Part) { p.Shard.Index = 3 }},
		{"lists 1 of the 2 runs", func(p *Part) { p.Journeys = p.Journeys[:1] }},
		{"list 3 runs", func(p *Part) { p.Journeys, p.Shard.Places = p.Journeys[:1], p.Shard.Places[:1] }},
		{"repeats a run", func(p *Part) { p.Journeys = partOf(suite(), 1, 2).Journeys }},
		{"not that of its journeys", func(p *Part) { p.Status = journey.Failed }},
	} {
		second := partOf(suite(), 2, 2)
		test.spoil(&second)
		if _, err := Merge([]Part{partOf(suite(), 1, 2), second}); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("case %d: got %v, want %q", i, err, test.want)
		}
	}
}
