package llm

import (
	"context"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"
)

type anthropicAdapter struct {
	messages *anthropic.MessageService
	model    string
}

func connectAnthropic(e endpoint) (adapter, error) {
	// Unlike the whole client, the service reads nothing from the environment.
	messages := anthropic.NewMessageService(
		// The SDK sends a key and a token alike, as a bearer token.
		option.WithAPIKey(e.key),
		option.WithBaseURL(e.baseURL),
		option.WithHTTPClient(e.client),
		option.WithMaxRetries(0),
		option.WithoutOpenTelemetry(),
		// Without a timeout the SDK demands streaming for some models. The retry layer's comes first.
		option.WithRequestTimeout(2*hostedTimeLimit),
	)
	return anthropicAdapter{messages: &messages, model: e.model}, nil
}

func (a anthropicAdapter) open(system string, tools []Tool) history {
	breakpoint := anthropic.NewCacheControlEphemeralParam()
	// The request's own breakpoint follows the last message, for the next turn.
	request := anthropic.MessageNewParams{Model: a.model, MaxTokens: hostedOutputLimit, CacheControl: breakpoint}
	for _, tool := range tools {
		request.Tools = append(request.Tools, anthropic.ToolUnionParam{OfTool: &anthropic.ToolParam{
			Name:        tool.Name,
			Description: anthropic.String(tool.Description),
			InputSchema: param.Override[anthropic.ToolInputSchemaParam](tool.Parameters),
		}})
	}
	// A second one follows the tools and the system prompt, for other conversations.
	if system != "" {
		request.System = []anthropic.TextBlockParam{{Text: system, CacheControl: breakpoint}}
	} else if len(tools) > 0 {
		request.Tools[len(tools)-1].OfTool.CacheControl = breakpoint
	}
	return &anthropicHistory{messages: a.messages, request: request}
}

// anthropicHistory never edits a message: a thinking block's signature covers all that came before it.
type anthropicHistory struct {
	messages *anthropic.MessageService
	request  anthropic.MessageNewParams
	// callIDs are the provider's own ids of the last reply's calls.
	callIDs []string
}

func (h *anthropicHistory) ask(ctx context.Context, input Input) (draft, error) {
	var blocks []anthropic.ContentBlockParamUnion
	for i, result := range input.Results {
		blocks = append(blocks, anthropicResult(h.callIDs[i], result))
	}
	for _, part := range input.Parts {
		blocks = append(blocks, anthropicBlock(part))
	}
	request := h.request
	request.Messages = append(slices.Clone(request.Messages), anthropic.NewUserMessage(blocks...))
	message, err := h.messages.New(ctx, request)
	if err != nil {
		return draft{}, err
	}

	usage := message.Usage
	reply := Reply{Usage: Usage{
		Input:        int(usage.InputTokens + usage.CacheReadInputTokens + usage.CacheCreationInputTokens),
		Cached:       int(usage.CacheReadInputTokens),
		CacheWritten: int(usage.CacheCreationInputTokens),
		Output:       int(usage.OutputTokens),
	}}
	var echo []anthropic.ContentBlockParamUnion
	var lines, callIDs []string
	for _, block := range message.Content {
		switch block.Type {
		case "text":
			if strings.TrimSpace(block.Text) == "" {
				continue // The API writes blank text, but does not take it back.
			}
			lines = append(lines, block.Text)
		case "tool_use":
			reply.Calls = append(reply.Calls, Call{ID: block.ID, Name: block.Name, Arguments: block.Input})
			callIDs = append(callIDs, block.ID)
		}
		echo = append(echo, block.ToParam())
	}
	reply.Text = strings.Join(lines, "\n")
	return draft{Reply: reply, keep: func([]Call) {
		request.Messages = append(request.Messages, anthropic.NewAssistantMessage(echo...))
		h.request, h.callIDs = request, callIDs
	}}, anthropicStop(message)
}

func anthropicBlock(part Part) anthropic.ContentBlockParamUnion {
	if isPicture(part) {
		return anthropic.NewImageBlockBase64(jpegType, base64.StdEncoding.EncodeToString(part.JPEG))
	}
	return anthropic.NewTextBlock(part.Text)
}

func anthropicResult(callID string, result Result) anthropic.ContentBlockParamUnion {
	block := anthropic.ToolResultBlockParam{ToolUseID: callID}
	parts := result.Parts
	if slices.ContainsFunc(parts, isPicture) {
		// A result that is flagged as an error may hold only text.
		parts = result.markedParts()
	} else if result.IsError {
		block.IsError = anthropic.Bool(true)
	}
	for _, part := range parts {
		content := anthropicBlock(part)
		block.Content = append(block.Content, anthropic.ToolResultBlockParamContentUnion{OfText: content.OfText, OfImage: content.OfImage})
	}
	return anthropic.ContentBlockParamUnion{OfToolResult: &block}
}

func anthropicStop(message *anthropic.Message) error {
	switch message.StopReason {
	case anthropic.StopReasonEndTurn, anthropic.StopReasonToolUse, anthropic.StopReasonStopSequence:
		return nil
	case anthropic.StopReasonMaxTokens, anthropic.StopReasonPauseTurn:
		return &fault{kind: Truncated}
	case anthropic.StopReasonRefusal:
		return &fault{kind: Refused, detail: message.StopDetails.Explanation}
	case anthropic.StopReasonModelContextWindowExceeded:
		return &fault{kind: ContextFull}
	default:
		return &fault{kind: Malformed, detail: fmt.Sprintf("it stopped with %q", message.StopReason)}
	}
}
