package llm

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/sashabaranov/go-openai"
	"github.com/tidwall/gjson"
)

// openAIAdapter speaks the Responses API, the only one in which current models take tools.
type openAIAdapter struct {
	client *openai.Client
	model  string
}

func connectOpenAI(e endpoint) (adapter, error) {
	return openAIAdapter{client: openAIClient(e), model: e.model}, nil
}

func openAIClient(e endpoint) *openai.Client {
	config := openai.DefaultConfig(e.key)
	config.BaseURL, config.HTTPClient = e.baseURL, e.client
	return openai.NewClientWithConfig(config)
}

// generation reads 6.1 from "gpt-6.1-sol" as 601, and gives 0 for other families.
func (a openAIAdapter) generation() int {
	var major, minor int
	// A name that ends early leaves the rest at zero.
	_, _ = fmt.Sscanf(a.model, "gpt-%d.%d", &major, &minor)
	return major*100 + minor
}

func (a openAIAdapter) open(system string, tools []Tool) history {
	h := &openAIHistory{client: a.client, request: openai.CreateResponseRequest{
		Model:           a.model,
		MaxOutputTokens: hostedOutputLimit,
		Store:           new(false),
		// JSON has its keys sorted, so equal prefixes get equal keys in every process.
		PromptCacheKey: fmt.Sprintf("approxima-%.16x", sha256.Sum256(fmt.Appendf(nil, "%s%s", system, toolsJSON(tools)))),
	}}
	if reasons := a.generation() == 0 || a.generation() >= 500; reasons {
		// With nothing stored, reasoning survives a turn only by being sent back.
		h.request.Include = []openai.ResponseInclude{openai.ResponseIncludeReasoningEncryptedContent}
	}
	for _, tool := range tools {
		function := openai.NewResponseFunctionTool(openai.FunctionDefinition{Name: tool.Name, Description: tool.Description, Parameters: tool.Parameters})
		// Left out, strict is on, and the model fills optional arguments with empty values.
		function.Parameters["strict"] = false
		h.request.Tools = append(h.request.Tools, function)
	}
	if system != "" {
		text := openai.ResponseInputText{Type: "input_text", Text: system}
		if a.generation() >= 506 {
			// These models reuse a prefix only up to a breakpoint, and their own is
			// after the newest message, which no other conversation shares.
			text.PromptCacheBreakpoint = &openai.ResponsePromptCacheBreakpoint{Mode: "explicit"}
		}
		h.items = []any{openai.ResponseInputMessage{Role: "developer", Content: []any{text}}}
	}
	return h
}

func toolsJSON(tools []Tool) []byte {
	// A schema that cannot be written fails the request itself.
	text, _ := json.Marshal(tools)
	return text
}

type openAIHistory struct {
	client  *openai.Client
	request openai.CreateResponseRequest
	items   []any
	// callIDs are the provider's own ids of the last reply's calls.
	callIDs []string
}

func (h *openAIHistory) ask(ctx context.Context, input Input) (draft, error) {
	items := slices.Clone(h.items)
	for i, result := range input.Results {
		items = append(items, openai.ResponseFunctionCallOutput{Type: "function_call_output", CallID: h.callIDs[i], Output: openAIContent(result.markedParts())})
	}
	if len(input.Parts) > 0 {
		items = append(items, openai.ResponseInputMessage{Role: "user", Content: openAIContent(input.Parts)})
	}
	request := h.request
	request.Input = items
	response, err := h.client.CreateResponse(ctx, request)
	if err != nil {
		return draft{}, err
	}
	reply, err := readOpenAI(response)
	var callIDs []string
	for _, call := range reply.Calls {
		callIDs = append(callIDs, call.ID)
	}
	return draft{Reply: reply, keep: func([]Call) {
		// The raw items, since the SDK's item type loses encrypted_content and phase.
		h.items, h.callIDs = slices.Concat(items, response.Output), callIDs
	}}, err
}

func openAIContent(parts []Part) []any {
	var content []any
	for _, part := range parts {
		if isPicture(part) {
			content = append(content, openai.ResponseInputImage{Type: "input_image", Detail: "high", ImageURL: dataURL(part.JPEG)})
		} else {
			content = append(content, openai.ResponseInputText{Type: "input_text", Text: part.Text})
		}
	}
	return content
}

func readOpenAI(response openai.CreateResponseResponse) (Reply, error) {
	var reply Reply
	if usage := response.Usage; usage != nil {
		reply.Usage = Usage{Input: usage.InputTokens, Output: usage.OutputTokens}
		if details := usage.InputTokensDetails; details != nil {
			reply.Usage.Cached, reply.Usage.CacheWritten = details.CachedTokens, details.CacheWriteTokens
		}
	}
	if response.Error != nil {
		text, err := json.Marshal(response.Error)
		if err != nil {
			return reply, fmt.Errorf("reading the error: %w", err)
		}
		return reply, classifyInner(gjson.ParseBytes(text))
	}
	switch {
	case response.IncompleteDetails != nil && response.IncompleteDetails.Reason == "content_filter":
		return reply, &fault{kind: Refused, detail: "content filter"}
	case response.Status == openai.ResponseStatusIncomplete:
		return reply, &fault{kind: Truncated}
	case response.Status != openai.ResponseStatusCompleted:
		return reply, &fault{kind: Malformed, detail: fmt.Sprintf("its status is %q", response.Status)}
	}

	output, err := json.Marshal(response.Output)
	if err != nil {
		return reply, fmt.Errorf("reading the output: %w", err)
	}
	var items []openai.ResponseOutputItem
	if err := json.Unmarshal(output, &items); err != nil {
		return reply, fmt.Errorf("reading the output: %w", err)
	}
	var lines []string
	for _, item := range items {
		if item.Status == "incomplete" {
			return reply, &fault{kind: Truncated}
		}
		if item.Type == "function_call" {
			reply.Calls = append(reply.Calls, Call{ID: item.CallID, Name: item.Name, Arguments: json.RawMessage(item.Arguments)})
		}
		for _, content := range item.Content {
			switch content.Type {
			case "refusal":
				return reply, &fault{kind: Refused, detail: content.Refusal}
			case "output_text":
				lines = append(lines, content.Text)
			}
		}
	}
	reply.Text = strings.Join(lines, "\n")
	return reply, nil
}
