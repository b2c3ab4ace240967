package datacheck

import (
	"encoding/json"
	"testing"
	"unicode/utf8"
)

func FuzzExpect(f *testing.F) {
	f.Add(`{"items":[{"id":1,"name":"a'b"},{"id":"2"}]}`, `$.items[?@.name == '$V'].id`, `1`, `a'b`)
	f.Add(`{"a":[1.10,null,{"b":"c"}]}`, `$..*`, `{"count":{"at_least":1},"matches":"^$V"}`, `"]`)
	f.Add(`[[1,2],"x"]`, `$[0]`, `[1,"$V",{"as_json":"$V"}]`, `2`)
	f.Fuzz(func(t *testing.T, body, place, expected, value string) {
		lookup := func(string) (string, bool) { return value, true }
		passes := func(expected string) bool {
			_, err := Check(Subject{Body: []byte(body)}, map[string]json.RawMessage{place: []byte(expected)}, lookup)
			if err != nil && err.Error() == "" {
				t.Fatal("the error is empty")
			}
			return err == nil
		}
		passes(expected)
		for _, opposites := range [][2]string{{"equals", "not"}, {"contains", "not_contains"}, {"greater_than", "at_most"}, {"exists", "absent"}} {
			if json.Valid([]byte(expected)) && passes(`{"`+opposites[0]+`":`+expected+`}`) && passes(`{"`+opposites[1]+`":`+expected+`}`) {
				t.Fatalf("at %s in %s, %q both pass for %s, with the variable %q", place, body, opposites, expected, value)
			}
		}
		if !utf8.ValidString(value) {
			return
		}
		// Whatever a variable holds, it is only a name in a path.
		own := Subject{Body: []byte(encode(map[string]string{value: "own", value + "x": "other"}))}
		if saved, err := Save(own, map[string]string{"A": `$['$V']`, "B": `$["$V"]`}, lookup); saved["A"] != "own" || saved["B"] != "own" {
			t.Fatalf("the key %q finds %q, %v", value, saved, err)
		}
	})
}
