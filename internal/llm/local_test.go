package llm

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

var localWire = wire{
	model: "local/acme/small", path: "/v1/chat/completions",
	check: checkLocal, render: renderLocal,
	breaches: []breach{
		{"streaming", "stream", "true"},
		{"forbidden parameter", "max_completion_tokens", "100"},
		{"forbidden parameter", "tool_choice", `"required"`},
		{"tool messages first", "messages.4", ""},
		{"tool messages first", "messages.3.role", `"user"`},
		{"tool messages first", "messages.3.tool_call_id", `"other"`},
		{"text only", "messages.3.content", ""},
		{"text only", "messages.3.content", `[{"type":"text","text":"Hello"}]`},
		{"call needs", "messages.2.tool_calls.0.function.arguments", `"{"`},
		{"base64", "messages.1.content.1.image_url.url", `"file:///a.jpg"`},
		{"alternate", "messages.-1", `{"role":"user","content":"More"}`},
	},
}

// checkLocal holds a request to what llama-server, Ollama and vLLM all accept.
func checkLocal(request gjson.Result, _ []exchange) error {
	var r rules
	r.need(!request.Get("stream").Bool(), "no streaming")
	r.forbid(request, "max_completion_tokens", "tool_choice")
	var open []string
	previous := ""
	for _, message := range request.Get("messages").Array() {
		role := message.Get("role").Str
		r.need((role == "tool") == (len(open) > 0), "tool messages first")
		r.need(role == "tool" || role != previous, "roles must alternate")
		previous = role
		if role == "tool" && len(open) > 0 {
			r.need(message.Get("tool_call_id").Str == open[0], "tool messages first, in order")
			r.need(message.Get("content").Str != "", "a tool message is text only")
			open = open[1:]
		}
		for _, call := range message.Get("tool_calls").Array() {
			r.need(call.Get("id").Str != "" && call.Get("type").Str == "function" && gjson.Valid(call.Get("function.arguments").Str), "a call needs an id, a type and JSON")
			open = append(open, call.Get("id").Str)
		}
		for _, address := range texts(message.Get("content.#.image_url.url")) {
			r.need(strings.HasPrefix(address, "data:image/jpeg;base64,"), "pictures must be base64")
		}
	}
	r.need(len(open) == 0, "tool messages first")
	return r.broken
}

func renderLocal(n int, said say) object {
	var calls []object
	for i, call := range said.calls {
		calls = append(calls, object{"id": fmt.Sprintf("c%d_%d", n, i), "type": "function", "function": object{"name": call.Name, "arguments": string(call.Arguments)}})
	}
	return object{
		"choices": []object{{
			"message":       object{"role": "assistant", "content": said.text, "tool_calls": calls},
			"finish_reason": map[Kind]string{"": "stop", Truncated: "length", Refused: "content_filter"}[said.ending],
		}},
		"usage": object{"prompt_tokens": 1000, "prompt_tokens_details": object{"cached_tokens": 600}, "completion_tokens": 50},
	}
}

var picturedStep = Input{Parts: []Part{{Text: "Look", JPEG: pictureA}}}

func TestLocalRequest(t *testing.T) {
	s, _ := toolLoop(t, localWire)
	wantFields(t, s.received()[1], map[string]string{
		"model": "acme/small", "parallel_tool_calls": "true",
		"messages.#.role":           `["system","user","assistant","tool","tool","user"]`,
		"messages.3.content":        "Error:\nIt is covered",
		"messages.5.content.#.type": `["text","image_url","text"]`,
	})
}

func TestLocalSendsOnlyItsOwnKey(t *testing.T) {
	for own, want := range map[string]string{"": "", testKey: "Bearer " + testKey} {
		s := serve(t, localWire, done)
		config := s.config()
		config.Getenv = environment("OPENAI_API_KEY", "another", "APPROXIMA_MODEL_KEY", own)
		mustSend(t, mustNew(t, config).Start("", nil), words("Go"))
		if got := s.headers[0].Get("Authorization"); got != want {
			t.Errorf("sent %q, want %q", got, want)
		}
	}
}

func TestLocalToleratesSparseReplies(t *testing.T) {
	sparse := raw{status: 200, body: `{"choices":[{"message":{"content":null,"tool_calls":[
		{"function":{"name":"look"}},
		{"id":"0","function":{"name":"look","arguments":"null"}},
		{"id":"0","function":{"name":"look","arguments":" {} "}}]}}]}`}
	c := serve(t, localWire, sparse, sparse, sparse).start(t)
	ids := map[string]bool{"": true}
	input := words("Go")
	for range 3 {
		reply := mustSend(t, c, input)
		input = Input{}
		for _, call := range reply.Calls {
			if ids[call.ID] || string(call.Arguments) != "{}" || reply.Usage != (Usage{}) {
				t.Fatalf("got %+v", reply)
			}
			ids[call.ID] = true
			input.Results = append(input.Results, Result{CallID: call.ID})
		}
	}
	if len(ids) != 10 {
		t.Errorf("got the ids %v, want nine", ids)
	}
}

func TestLocalRemembersThatPicturesAreRejected(t *testing.T) {
	for _, rejection := range []raw{
		failed(500, "image input is not supported - hint: if this is unexpected, you may need to provide the mmproj"),
		failed(500, "this model has no vision support"),
		failed(400, "content must be a string"),
		failed(404, "No endpoint takes such input"),
	} {
		s := serve(t, localWire, rejection, done, done, done)
		m := mustNew(t, s.config())
		for range 2 {
			if reply := mustSend(t, m.Start(testSystem, testTools), picturedStep); !reply.Blind {
				t.Error("the reply is not marked as blind")
			}
		}
		if mustSend(t, m.Start(testSystem, testTools), words("Go")).Blind {
			t.Error("a conversation without pictures is marked as blind")
		}
		for _, request := range wantRequests(t, s, 4)[1:3] {
			wantFields(t, request, map[string]string{"messages.1.content": "Look\n" + missingPicture})
		}
	}
}

func TestOtherFailuresDoNotBlindTheModel(t *testing.T) {
	unknown := failed(404, "no such model")
	s := serve(t, localWire, unknown, unknown, failed(500, "out of memory"), failed(503, "loading the vision model"), done)
	c := s.start(t)
	mustFail(t, c, picturedStep, Rejected)
	if mustSend(t, c, picturedStep).Blind {
		t.Error("the reply is marked as blind")
	}
	for _, request := range wantRequests(t, s, 5)[2:] {
		wantFields(t, request, map[string]string{"messages.1.content.1.type": "image_url"})
	}
}

func TestLocalErrorsInsideSuccess(t *testing.T) {
	for body, want := range map[string]Kind{
		`{"error":{"code":402,"message":"Out of credit"}}`:                                            Quota,
		`{"error":{"code":429,"message":"Slow down"}}`:                                                Unavailable,
		`{"error":"The model crashed"}`:                                                               Unavailable,
		`{"choices":[{"message":{"content":"Half"},"finish_reason":"error"}]}`:                        Unavailable,
		`{"choices":[{"message":{"content":"Half"},"error":{"code":400,"message":"No"}}]}`:            Rejected,
		`{"choices":[{"message":{"tool_calls":[{"function":{"name":"click","arguments":"{\"r"}}]}}]}`: Malformed,
	} {
		inner := raw{status: 200, body: body}
		mustFail(t, serve(t, localWire, inner, inner, inner, inner, inner).start(t), words("Go"), want)
	}
}

func TestLocalNamesTheProviderOfAResponsesModel(t *testing.T) {
	w := localWire
	w.model = "local/gpt-6.1-sol"
	if _, failure := mustFail(t, serve(t, w).start(t), words("Go"), Rejected); !strings.Contains(failure.Message, "openai/gpt-6.1-sol") {
		t.Error(failure)
	}
}
