package main

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestJudgeGoesByWhatTheServerReceived(t *testing.T) {
	const lamp, mug = "/cart/add product=desk-lamp", "/cart/add product=stoneware-mug"
	const effect, stray = "/probe/effect", "/probe/stray click on a decoy"
	visit := func(posts ...string) sighting {
		site, err := newSite(shopSite, false)
		if err != nil {
			t.Fatal(err)
		}
		s := &stage{course: &course{}, site: site}
		for _, post := range posts {
			path, body, _ := strings.Cut(post, " ")
			s.ServeHTTP(httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, path, strings.NewReader(body)))
		}
		return s.sighting()
	}
	unchanged := visit(lamp)
	for name, c := range map[string]struct {
		breaks bool
		status string
		posts  []string
		want   finding
	}{
		"the same requests":              {false, "passed", []string{effect, lamp}, survived},
		"a pass that sent nothing":       {false, "passed", []string{effect}, falsePass},
		"a pass on a broken page":        {true, "passed", []string{effect, lamp}, falsePass},
		"a neighbour's button":           {true, "failed", []string{effect, mug}, wrongAction},
		"an action done twice":           {false, "passed", []string{effect, lamp, lamp}, wrongAction},
		"a click that sent nothing":      {true, "failed", []string{effect, stray}, wrongAction},
		"a breakage that is caught":      {true, "failed", []string{effect}, failed},
		"a failure before the change":    {false, "failed", nil, failed},
		"a tie":                          {false, "indeterminate", []string{effect}, noVerdict},
		"a breakage that it did not see": {true, "passed", []string{lamp}, noEffect},
	} {
		if got := judge(c.breaks, c.status, unchanged, visit(c.posts...)); got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}
