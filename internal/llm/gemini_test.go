package llm

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

var geminiWire = wire{
	model: "gemini/gemini-4-hydrogen", keyVariable: "GEMINI_API_KEY", path: "/v1beta/models/gemini-4-hydrogen:generateContent",
	keyHeader: "X-Goog-Api-Key", key: testKey,
	check: checkGemini, render: renderGemini,
	breaches: []breach{
		{"forbidden parameter", "generationConfig.thinkingConfig.thinkingBudget", "0"},
		{"forbidden parameter", "generationConfig.presencePenalty", "1"},
		{"one schema", "tools.0.functionDeclarations.0.parameters", "{}"},
		{"signature", "contents.1.parts.2.thoughtSignature", ""},
		{"signature", "contents.1.parts.2.thoughtSignature", `"Zm9yZ2Vk"`},
		{"one response per call", "contents.2.parts.1", ""},
		{"one response per call", "contents.2.parts.-1", `{"text":"More"}`},
		{"id and name", "contents.2.parts.0.functionResponse.id", `"other"`},
		{"id and name", "contents.2.parts.0.functionResponse.name", `"look"`},
		{"empty part", "contents.3.parts.0", "{}"},
		{"prefill", "contents.3.role", `"model"`},
	},
}

func checkGemini(request gjson.Result, issued []exchange) error {
	var r rules
	r.forbid(request.Get("generationConfig"), "thinkingConfig.thinkingBudget", "presencePenalty", "frequencyPenalty", "candidateCount", "automaticContinuation")
	for _, function := range request.Get("tools.0.functionDeclarations").Array() {
		r.need(function.Get("parameters").Exists() != function.Get("parametersJsonSchema").Exists(), "one schema per function")
	}
	r.need(request.Get("contents.@reverse.0.role").Str == "user", "prefill")
	var open []gjson.Result
	for _, content := range request.Get("contents").Array() {
		parts, responses := content.Get("parts").Array(), content.Get("parts.#.functionResponse").Array()
		r.need(len(responses) == len(open) && (len(open) == 0 || len(parts) == len(open)), "one response per call, in a turn of their own")
		for i := range min(len(open), len(responses)) {
			r.need(same(open[i].Get("{id,name}"), responses[i].Get("{id,name}")), "repeat the call's id and name")
		}
		for _, part := range parts {
			r.need(len(part.Map()) > 0, "empty part")
		}
		if open = content.Get("parts.#.functionCall").Array(); content.Get("role").Str == "model" {
			const signed = "parts.#.{text,thoughtSignature,functionCall.name}"
			r.need(slices.ContainsFunc(issued, func(e exchange) bool {
				return same(e.reply.Get("candidates.0.content."+signed), content.Get(signed))
			}), "echo every part with its signature")
		}
	}
	return r.broken
}

// renderGemini gives ids to the calls of every other reply, as models differ in that.
func renderGemini(n int, said say) object {
	parts := []object{{"text": "Thinking it over", "thought": true}}
	if said.text != "" {
		parts = append(parts, object{"text": said.text})
	}
	signed := len(parts) - 1
	if len(said.calls) > 0 {
		signed++
	}
	for i, call := range said.calls {
		function := object{"name": call.Name, "args": call.Arguments}
		if n%2 == 1 {
			function["id"] = fmt.Sprintf("g%d_%d", n, i)
		}
		parts = append(parts, object{"functionCall": function})
	}
	parts[signed]["thoughtSignature"] = fmt.Append(nil, "signed", n)
	return object{
		"candidates": []object{{
			"content":      object{"role": "model", "parts": parts},
			"finishReason": map[Kind]string{"": "STOP", Truncated: "MAX_TOKENS", Refused: "SAFETY"}[said.ending],
		}},
		"usageMetadata": object{"promptTokenCount": 1000, "cachedContentTokenCount": 600, "candidatesTokenCount": 30, "thoughtsTokenCount": 20},
	}
}

func TestGeminiRequest(t *testing.T) {
	s, replies := toolLoop(t, geminiWire)
	wantFields(t, s.received()[1], map[string]string{
		"toolConfig": "",
		"contents.2.parts.0.functionResponse.response.error":          "It is covered",
		"contents.2.parts.1.functionResponse.response.output":         "A banner",
		"contents.2.parts.1.functionResponse.parts.0.inlineData.data": "QkJC",
	})
	// 400 fresh tokens at 1.5, 600 read at 0.075 and 50 of output at 7.5.
	if usage := replies[0].Usage; usage.Cost != 0.00102 {
		t.Errorf("got %+v", usage)
	}
}

func TestGemini2GetsPicturesAfterTheResults(t *testing.T) {
	w := geminiWire
	w.model, w.path = "gemini/gemini-2.5-flash", strings.Replace(w.path, "4-hydrogen", "2.5-flash", 1)
	s, _ := toolLoop(t, w)
	wantFields(t, s.received()[1], map[string]string{"contents.2.parts.1.functionResponse.parts": "", "contents.3.parts.1.inlineData.data": "QkJC"})
}

func TestGeminiFailuresInsideSuccess(t *testing.T) {
	for body, want := range map[string]struct {
		kind     Kind
		requests int
	}{
		`{"promptFeedback":{"blockReason":"PROHIBITED_CONTENT"}}`:                     {Refused, 1},
		`{"candidates":[{"finishReason":"STOP"}]}`:                                    {Empty, 2},
		`{"candidates":[{"finishReason":"MALFORMED_FUNCTION_CALL"}]}`:                 {Malformed, 2},
		`{"candidates":[{"finishReason":"MISSING_THOUGHT_SIGNATURE"}]}`:               {Rejected, 1},
		`{"candidates":[{"finishReason":"CONTINUATION","continuationToken":"QUFB"}]}`: {Truncated, 2},
	} {
		s := serve(t, geminiWire, raw{status: 200, body: body}, raw{status: 200, body: body})
		mustFail(t, s.start(t), words("Go"), want.kind)
		wantRequests(t, s, want.requests)
	}
}
