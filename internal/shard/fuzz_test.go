package shard

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"approxima/internal/journey"
	"approxima/internal/report"
)

// FuzzReport covers what merge and compare read, and the reports that merge writes of it.
func FuzzReport(f *testing.F) {
	f.Add(`{"status":"passed","shard":{"index":1,"count":1,"selection":"a","total":1,"places":[1]},"journeys":[{"id":"a","name":"A","status":"passed","steps":[{"text":"Go","status":"passed"}]}]}`)
	f.Add(`{"status":"failed","shard":{"index":2,"count":2,"selection":"a","total":3,"places":[2]},"journeys":[{"name":"<B>","status":"failed","reason":"a\u001b","steps":[{"status":"failed","evidence":[{}],"steps":[{}]}]}]}`)
	f.Add("2/8")
	f.Fuzz(func(t *testing.T, text string) {
		if shard, err := Parse(text); err == nil && (shard.Index < 1 || shard.Index > shard.Count) {
			t.Fatalf("%q is the shard %s", text, shard)
		}
		document, err := report.ReadDocument(strings.NewReader(text))
		if err != nil {
			return
		}
		results, err := Merge([]Part{{File: "a.json", Document: document}})
		if err != nil {
			return
		}
		if document.Shard.Count > 1 && journey.Overall(results) == journey.Passed {
			t.Fatalf("%s passes without the other shards", text)
		}
		var written bytes.Buffer
		if err := report.WriteJSON(&written, results); err != nil {
			t.Fatal(err)
		}
		if again, err := report.ReadJSON(&written); err != nil || journey.Overall(again) != journey.Overall(results) {
			t.Fatalf("%s is merged into a report that reads as %+v, %v", text, again, err)
		}
		if err := report.WriteJUnit(io.Discard, results, func(key string) string { return key }); err != nil {
			t.Fatal(err)
		}
		if err := report.WriteHTML(io.Discard, results, func(string) ([]byte, error) { return nil, io.EOF }); err != nil {
			t.Fatal(err)
		}
	})
}
