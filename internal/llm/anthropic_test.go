package llm

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

var anthropicWire = wire{
	model: "anthropic/claude-sonnet-5-5", keyVariable: "ANTHROPIC_API_KEY", path: "/v1/messages",
	keyHeader: "Authorization", key: "Bearer " + testKey,
	check: checkAnthropic, render: renderAnthropic,
	breaches: []breach{
		{"forbidden parameter", "temperature", "0.2"},
		{"forbidden parameter", "thinking", `{"type":"enabled","budget_tokens":2000}`},
		{"max_tokens", "max_tokens", ""},
		{"forced tool", "tool_choice", `{"type":"any"}`},
		{"input_schema", "tools.1.input_schema", ""},
		{"four breakpoints", "system", "[" + strings.Repeat(`{"cache_control":{}},`, 4) + "{}]"},
		{"prefill", "messages.2", ""},
		{"echo", "messages.1.content.0", ""},
		{"echo", "messages.1.content.0.signature", `"forged"`},
		{"different conversation", "messages.0.content.1", ""},
		{"different conversation", "system.0.text", `"Edited"`},
		{"results first", "messages.2.content.1", ""},
		{"results first", "messages.2.content.0", `{"type":"text","text":"Early"}`},
		{"only text", "messages.2.content.1.is_error", "true"},
		{"blank text", "messages.2.content.2.text", `" "`},
	},
}

func checkAnthropic(request gjson.Result, issued []exchange) error {
	var r rules
	r.forbid(request, "temperature", "top_p", "top_k", "thinking.budget_tokens", "stream")
	r.need(request.Get("max_tokens").Int() > 0, "max_tokens is required")
	r.need(!slices.Contains([]string{"any", "tool"}, request.Get("tool_choice.type").Str), "forced tool")
	r.need(strings.Count(request.Raw, `"cache_control"`) <= 4, "at most four breakpoints")
	for _, tool := range request.Get("tools").Array() {
		r.need(tool.Get("input_schema.type").Str == "object", "input_schema must be an object")
	}
	messages := request.Get("messages").Array()
	r.need(request.Get("messages.@reverse.0.role").Str == "user", "prefill")
	var open []string
	for i, message := range messages {
		blocks := message.Get("content").Array()
		for at, id := range open {
			r.need(at < len(blocks) && blocks[at].Get("tool_use_id").Str == id, "results first, one per call")
		}
		r.need(len(message.Get("content.#.tool_use_id").Array()) == len(open), "results first, one per call")
		open = texts(message.Get(`content.#(type=="tool_use")#.id`))
		for _, block := range blocks {
			r.need(block.Get("type").Str != "text" || strings.TrimSpace(block.Get("text").Str) != "", "blank text")
			r.need(!block.Get("is_error").Bool() || !block.Get(`content.#(type!="text")`).Exists(), "an error result holds only text")
		}
		if message.Get("role").Str != "assistant" {
			continue
		}
		at := slices.IndexFunc(issued, func(e exchange) bool { return same(e.reply.Get("content"), message.Get("content")) })
		if r.need(at >= 0, "echo every block unchanged"); at >= 0 {
			signed := issued[at].request
			bound := same(signed.Get("[system,tools]"), request.Get("[system,tools]")) && slices.EqualFunc(signed.Get("messages").Array(), messages[:i], same)
			r.need(bound, "the signature is bound to a different conversation")
		}
	}
	return r.broken
}

func renderAnthropic(n int, said say) object {
	content := []object{
		{"type": "thinking", "thinking": "", "signature": fmt.Sprint("signed", n)},
		{"type": "redacted_thinking", "data": "sealed"},
	}
	if said.text != "" {
		content = append(content, object{"type": "text", "text": said.text})
	}
	stop := "end_turn"
	for i, call := range said.calls {
		stop = "tool_use"
		content = append(content, object{"type": "tool_use", "id": fmt.Sprintf("toolu_%d_%d", n, i), "name": call.Name, "input": call.Arguments})
	}
	stop = map[Kind]string{"": stop, Truncated: "max_tokens", Refused: "refusal"}[said.ending]
	return object{"type": "message", "role": "assistant", "content": content, "stop_reason": stop, "usage": object{
		"input_tokens": 100, "cache_read_input_tokens": 600, "cache_creation_input_tokens": 300, "output_tokens": 50,
	}}
}

func TestAnthropicRequest(t *testing.T) {
	s, replies := toolLoop(t, anthropicWire)
	wantFields(t, s.received()[2], map[string]string{
		"cache_control.type": "ephemeral", "system.0.cache_control.type": "ephemeral", "tool_choice": "",
		"messages.2.content.0.is_error":              "true",
		"messages.2.content.1.content.1.source.data": "QkJC",
		"messages.4.content.1.content.0.text":        "Error:",
	})
	if usage := replies[0].Usage; usage.CacheWritten != 300 || usage.Cost != 0.00151 {
		t.Errorf("got %+v", usage)
	}
}

func TestAnthropicStopReasons(t *testing.T) {
	for reason, want := range map[string]Kind{"model_context_window_exceeded": ContextFull, "pause_turn": Truncated, "schema_enforcement_failed": Malformed} {
		reply := renderAnthropic(1, twoCalls)
		reply["stop_reason"] = reason
		stopped := raw{status: 200, body: encode(reply)}
		mustFail(t, serve(t, anthropicWire, stopped, stopped).start(t), words("Go"), want)
	}
}
