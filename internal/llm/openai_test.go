package llm

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

var openAIWire = wire{
	model: "openai/gpt-6.1-sol", keyVariable: "OPENAI_API_KEY", path: "/v1/responses",
	keyHeader: "Authorization", key: "Bearer " + testKey,
	check: checkOpenAI, render: renderOpenAI,
	breaches: []breach{
		{"forbidden parameter", "temperature", "0.2"},
		{"forbidden parameter", "max_tokens", "100"},
		{"strict", "tools.0.strict", ""},
		{"tool shape", "tools.1.parameters", ""},
		{"cache key", "prompt_cache_key", `"` + strings.Repeat("k", 65) + `"`},
		{"breakpoint", "model", `"gpt-5.2"`},
		{"encrypted content", "model", `"gpt-4.1"`},
		{"echo", "input.2", ""},
		{"echo", "input.2.encrypted_content", ""},
		{"echo", "input.3.phase", ""},
		{"one output per call", "input.7", ""},
		{"one output per call", "input.7.call_id", `"other"`},
		{"content type", "input.7.output.0.type", `"text"`},
	},
}

func checkOpenAI(request gjson.Result, issued []exchange) error {
	var r rules
	r.forbid(request, "temperature", "top_p", "max_tokens", "messages", "stream")
	r.need(len(request.Get("prompt_cache_key").Str) <= 64, "cache key is too long")
	model := request.Get("model").Str
	r.need(!strings.HasPrefix(model, "gpt-4") || !request.Get("include").Exists(), "encrypted content needs a reasoning model")
	r.need(model >= "gpt-5.6" || !strings.Contains(request.Raw, "prompt_cache_breakpoint"), "breakpoint needs GPT-5.6")
	for _, tool := range request.Get("tools").Array() {
		r.need(tool.Get("name").Str != "" && tool.Get("parameters.type").Str == "object", "tool shape")
		allRequired := len(tool.Get("parameters.required").Array()) == len(tool.Get("parameters.properties").Map())
		r.need(tool.Get("strict").Type == gjson.False || allRequired, "strict tools require every property")
	}
	items := request.Get("input").Array()
	var open []string
	for i, item := range items {
		for _, earlier := range issued {
			output := earlier.reply.Get("output").Array()
			if at := slices.IndexFunc(output, func(o gjson.Result) bool { return same(o.Get("id"), item.Get("id")) }); at >= 0 {
				whole := i >= at && i-at+len(output) <= len(items) && slices.EqualFunc(items[i-at:i-at+len(output)], output, same)
				r.need(whole, "echo every output item unchanged")
			}
		}
		switch item.Get("type").Str {
		case "function_call":
			open = append(open, item.Get("call_id").Str)
		case "function_call_output":
			at := slices.Index(open, item.Get("call_id").Str)
			if r.need(at >= 0, "one output per call"); at >= 0 {
				open = slices.Delete(open, at, at+1)
			}
			for _, kind := range texts(item.Get("output.#.type")) {
				r.need(kind == "input_text" || kind == "input_image", "content type")
			}
		}
	}
	r.need(len(open) == 0, "one output per call")
	return r.broken
}

func renderOpenAI(n int, said say) object {
	output := []object{{"type": "reasoning", "id": fmt.Sprint("rs_", n), "summary": []any{}, "encrypted_content": fmt.Sprint("sealed", n)}}
	message := func(content object) {
		output = append(output, object{"type": "message", "id": fmt.Sprint("msg_", n), "role": "assistant", "phase": "commentary", "content": []any{content}})
	}
	if said.ending == Refused {
		message(object{"type": "refusal", "refusal": "I cannot help with that."})
	} else if said.text != "" {
		message(object{"type": "output_text", "text": said.text, "annotations": []any{}})
	}
	for i, call := range said.calls {
		id := fmt.Sprintf("%d_%d", n, i)
		output = append(output, object{"type": "function_call", "id": "fc_" + id, "call_id": "call_" + id, "name": call.Name, "arguments": string(call.Arguments)})
	}
	reply := object{"status": "completed", "error": nil, "output": output, "usage": object{
		"input_tokens": 1000, "input_tokens_details": object{"cached_tokens": 600, "cache_write_tokens": 300},
		"output_tokens": 50, "output_tokens_details": object{"reasoning_tokens": 20},
	}}
	if said.ending == Truncated {
		reply["status"], reply["incomplete_details"] = "incomplete", object{"reason": "max_output_tokens"}
	}
	return reply
}

func TestOpenAIRequest(t *testing.T) {
	s, replies := toolLoop(t, openAIWire)
	wantFields(t, s.received()[1], map[string]string{
		"store": "false", "include.0": "reasoning.encrypted_content", "tool_choice": "", "parallel_tool_calls": "",
		"input.0.content.0.prompt_cache_breakpoint.mode": "explicit",
		"input.6.output.#.text":                          `["Error:","It is covered"]`,
		"input.7.output.1.image_url":                     "data:image/jpeg;base64,QkJC",
	})
	// 100 fresh tokens at 2, 300 written at 2.5, 600 read at 0.1 and 50 of output at 10.
	if usage := replies[0].Usage; usage.CacheWritten != 300 || usage.Cost != 0.00151 {
		t.Errorf("got %+v", usage)
	}
}

func TestOpenAICacheKeyFollowsThePrefix(t *testing.T) {
	s := serve(t, openAIWire, done, done, done, done)
	mustSend(t, s.start(t), words("One step"))
	mustSend(t, s.start(t), words("Another step"))
	mustSend(t, mustNew(t, s.config()).Start("You judge pictures.", testTools), words("One step"))
	mustSend(t, mustNew(t, s.config()).Start(testSystem, testTools[:1]), words("One step"))
	var keys []string
	for _, request := range s.received() {
		keys = append(keys, request.Get("prompt_cache_key").Str)
	}
	if keys[0] != keys[1] || keys[0] == keys[2] || keys[0] == keys[3] {
		t.Errorf("got the keys %q", keys)
	}
}

func TestOlderOpenAIModels(t *testing.T) {
	for _, name := range []string{"gpt-4.1", "gpt-4o", "gpt-5.2", "gpt-5-mini"} {
		w := openAIWire
		w.model = "openai/" + name
		if _, replies := toolLoop(t, w); replies[2].Text != done.text {
			t.Errorf("%s: got %+v", name, replies[2])
		}
	}
}

func TestOpenAIFailuresInsideSuccess(t *testing.T) {
	broken := raw{status: 200, body: `{"status":"failed","error":{"code":"server_error","message":"Oops"},"usage":{"input_tokens":7}}`}
	filtered := raw{status: 200, body: `{"status":"incomplete","incomplete_details":{"reason":"content_filter"}}`}
	badImage := raw{status: 200, body: `{"status":"failed","error":{"code":"invalid_image","message":"Unreadable"}}`}
	c := serve(t, openAIWire, broken, done, filtered, badImage).start(t)
	if reply := mustSend(t, c, words("Go")); reply.Usage.Input != 1007 {
		t.Errorf("billed %+v, want both attempts", reply.Usage)
	}
	mustFail(t, c, words("Go"), Refused)
	mustFail(t, c, words("Go"), Rejected)
}
