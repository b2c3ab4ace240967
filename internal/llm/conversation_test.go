package llm

import (
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/sjson"
)

const testSystem = "You operate a shop's web page."

var (
	testTools = []Tool{
		{Name: "click", Description: "Click an element.", Parameters: object{
			"type": "object", "required": []string{"ref"},
			"properties": object{
				"ref":    object{"type": "string"},
				"button": object{"type": "string", "enum": []string{"left", "right"}},
				"points": object{"type": "array", "items": object{"type": "object", "properties": object{"x": object{"type": "number"}}}},
			},
		}},
		{Name: "look", Description: "Look at the page."},
	}
	twoCalls = say{text: "Adding the lamp.", calls: []Call{
		{Name: "click", Arguments: []byte(`{"ref":"e7"}`)},
		{Name: "look", Arguments: []byte(`{}`)},
	}}
	done = say{text: "Done."}
	// In base64 these are QUFB, QkJC and Q0ND.
	pictureA, pictureB, pictureC = []byte("AAA"), []byte("BBB"), []byte("CCC")
)

// toolLoop holds three turns with parallel calls, pictures in every place, and failed and empty results.
func toolLoop(t *testing.T, w wire) (*server, []Reply) {
	t.Helper()
	s := serve(t, w, twoCalls, say{calls: twoCalls.calls}, done)
	c := s.start(t)
	first := mustSend(t, c, Input{Parts: []Part{{Text: "Add the lamp", JPEG: pictureA}, {Text: " "}}})
	second := mustSend(t, c, Input{
		Results: []Result{
			{CallID: first.Calls[0].ID, Parts: []Part{{Text: "It is covered"}}, IsError: true},
			{CallID: first.Calls[1].ID, Parts: []Part{{Text: "A banner"}, {JPEG: pictureB}}},
		},
		Parts: []Part{{Text: "Go on"}},
	})
	third := mustSend(t, c, Input{Results: []Result{
		{CallID: second.Calls[0].ID},
		{CallID: second.Calls[1].ID, Parts: []Part{{JPEG: pictureC}}, IsError: true},
	}})
	return s, []Reply{first, second, third}
}

func TestToolLoop(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		s, replies := toolLoop(t, w)
		last := wantRequests(t, s, 3)[2].Raw
		for _, want := range []string{testSystem, "QUFB", "QkJC", "Q0ND", "It is covered", "Go on", "(no output)", `"required":["ref"]`} {
			if strings.Count(last, want) != 1 {
				t.Errorf("the last request does not hold %s once:\n%s", want, last)
			}
		}
		var got []string
		for _, reply := range replies {
			got = append(got, reply.Text)
			for _, call := range reply.Calls {
				got = append(got, call.Name+string(call.Arguments))
			}
			if usage := reply.Usage; usage.Input != 1000 || usage.Cached != 600 || usage.Output != 50 || reply.Blind {
				t.Errorf("got %+v", reply)
			}
		}
		if want := []string{"Adding the lamp.", `click{"ref":"e7"}`, "look{}", "", `click{"ref":"e7"}`, "look{}", "Done."}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestServersRefuseWhatBreaksTheirRules(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		s, _ := toolLoop(t, w)
		good := s.received()[1].Raw
		post := func(body string) (int, string) {
			request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, s.URL+w.path, strings.NewReader(body))
			if err != nil {
				t.Fatal(err)
			}
			request.Header = s.headers[1]
			response, err := s.Client().Do(request)
			if err != nil {
				t.Fatal(err)
			}
			defer response.Body.Close()
			text, err := io.ReadAll(response.Body)
			if err != nil {
				t.Fatal(err)
			}
			return response.StatusCode, string(text)
		}
		if status, text := post(good); status != http.StatusGone {
			t.Fatalf("the sound request did not reach the end of the script: %d %s", status, text)
		}
		for _, b := range w.breaches {
			bad, err := sjson.Delete(good, b.path)
			if b.raw != "" {
				bad, err = sjson.SetRaw(good, b.path, b.raw)
			}
			if err != nil {
				t.Fatal(err)
			}
			if status, text := post(bad); status != http.StatusBadRequest || !strings.Contains(text, b.rule) {
				t.Errorf("changing %s gave %d %s, want 400 for %q", b.path, status, text, b.rule)
			}
		}
	})
}

func TestNoToolsAndNoSystemPrompt(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		c := mustNew(t, serve(t, w, done, done).config()).Start("", nil)
		for range 2 {
			if reply := mustSend(t, c, words("Is it blue?")); reply.Text != done.text {
				t.Errorf("got %+v", reply)
			}
		}
	})
}

func TestUnusableRepliesAreAskedForOnceMore(t *testing.T) {
	unusable := map[Kind]say{
		Empty:     {text: " "},
		Truncated: {text: "Half a thought", calls: twoCalls.calls, ending: Truncated},
		Malformed: {text: "Half a thought", calls: []Call{twoCalls.calls[0], {Name: "click", Arguments: []byte(`["e7"]`)}}},
	}
	eachWire(t, func(t *testing.T, w wire) {
		for kind, bad := range unusable {
			t.Run(string(kind), func(t *testing.T) {
				s := serve(t, w, bad, bad, bad, twoCalls, done)
				c := s.start(t)
				lost, _ := mustFail(t, c, words("First try"), kind)
				reply := mustSend(t, c, words("Second try"))
				// Gemini's SDK cannot read a reply whose arguments are no object, nor its usage.
				if unread := kind == Malformed && w.model == geminiWire.model; !unread && (lost.Usage.Input != 2000 || reply.Usage.Input != 2000) {
					t.Errorf("billed %+v and %+v, want two requests each", lost.Usage, reply.Usage)
				}
				mustSend(t, c, Input{Results: []Result{{CallID: reply.Calls[0].ID}, {CallID: reply.Calls[1].ID}}})
				last := wantRequests(t, s, 5)[4].Raw
				if strings.Contains(last, "First try") || strings.Contains(last, "Half a thought") || strings.Count(last, reminders[kind]) != 1 {
					t.Errorf("the history is %s", last)
				}
			})
		}
	})
}

func TestRefusalIsFinalAndBilled(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		s := serve(t, w, say{calls: twoCalls.calls, ending: Refused})
		config := s.config()
		config.Price = &Price{Output: 20_000}
		reply, _ := mustFail(t, mustNew(t, config).Start(testSystem, testTools), words("Go"), Refused)
		wantRequests(t, s, 1)
		if reply.Usage.Cost != 1 {
			t.Errorf("billed %+v, want one dollar", reply.Usage)
		}
	})
}

func TestFailedSendCanBeRepeated(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		s := serve(t, w, twoCalls, failed(402, "no credit"), done)
		c := s.start(t)
		calls := mustSend(t, c, words("Go")).Calls
		input := Input{Results: []Result{{CallID: calls[0].ID}, {CallID: calls[1].ID}}}
		mustFail(t, c, input, Quota)
		mustSend(t, c, input)
		if requests := wantRequests(t, s, 3); !same(requests[1], requests[2]) {
			t.Errorf("the request changed from %s to %s", requests[1], requests[2])
		}
	})
}

func TestBadInputIsNotSent(t *testing.T) {
	s := serve(t, localWire, twoCalls)
	c := s.start(t)
	refuse := func(input Input, want string) {
		t.Helper()
		if _, err := c.Send(t.Context(), input); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	refuse(words("\n"), "empty")
	calls := mustSend(t, c, words("Go")).Calls
	refuse(words("Go on"), "0 results for 2 tool calls")
	refuse(Input{Results: []Result{{CallID: calls[1].ID}, {CallID: calls[0].ID}}}, "result 1 answers")
	wantRequests(t, s, 1)
}

func TestGarbageIsNeverAReply(t *testing.T) {
	bodies := []string{
		``, `null`, `[]`, `<html>Sign in</html>`, `{"choices":[`, `{}`,
		`{"choices":7,"candidates":7,"content":7,"output":7}`,
		`{"choices":[null],"candidates":[null],"content":[null],"output":[null],"status":"completed","stop_reason":"end_turn"}`,
		`{"candidates":[{"finishReason":"STOP","content":{"parts":[null,{}]}}],"content":[{"type":"novel"}],"stop_reason":"end_turn"}`,
		`{"text":"` + strings.Repeat("x", largestReply) + `"}`,
	}
	eachWire(t, func(t *testing.T, w wire) {
		for _, body := range bodies {
			s := serve(t, w, raw{status: 200, body: body}, raw{status: 200, body: body})
			_, err := s.start(t).Send(t.Context(), words("Go"))
			if !strings.Contains(fmt.Sprint(err), "malformed reply") && !strings.Contains(fmt.Sprint(err), "empty reply") {
				t.Errorf("%.80s gave %v", body, err)
			}
			wantRequests(t, s, 2)
		}
	})
}

func TestConversationsKeepToThemselves(t *testing.T) {
	const conversations = 8
	eachWire(t, func(t *testing.T, w wire) {
		s := serve(t, w, slices.Repeat([]any{done}, 2*conversations)...)
		m := mustNew(t, s.config())
		var group sync.WaitGroup
		for n := range conversations {
			group.Go(func() {
				c := m.Start(testSystem, testTools)
				for range 2 {
					if _, err := c.Send(t.Context(), words(fmt.Sprintf("Task %d.", n))); err != nil {
						t.Error(err)
					}
				}
			})
		}
		group.Wait()
		for _, request := range wantRequests(t, s, 2*conversations) {
			own := regexp.MustCompile(`Task \d`).FindString(request.Raw)
			if strings.Count(request.Raw, own) != strings.Count(request.Raw, "Task ") {
				t.Errorf("conversations are mixed in %s", request)
			}
		}
	})
}
