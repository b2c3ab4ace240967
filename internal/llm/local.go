package llm

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/sashabaranov/go-openai"
)

const missingPicture = "(picture left out: this model cannot see pictures)"

// localAdapter speaks the part of Chat Completions that all compatible servers share.
type localAdapter struct {
	client *openai.Client
	model  string
	// blind is set once the server has rejected a request and taken it without its pictures.
	blind atomic.Bool
}

func connectLocal(e endpoint) (adapter, error) {
	return &localAdapter{client: openAIClient(e), model: e.model}, nil
}

func (a *localAdapter) open(system string, tools []Tool) history {
	// Ollama knows only max_tokens, and llama-server makes one call a reply unless told otherwise.
	request := openai.ChatCompletionRequest{Model: a.model, MaxTokens: localOutputLimit}
	for _, tool := range tools {
		request.ParallelToolCalls = true
		request.Tools = append(request.Tools, openai.Tool{
			Type:     openai.ToolTypeFunction,
			Function: &openai.FunctionDefinition{Name: tool.Name, Description: tool.Description, Parameters: tool.Parameters},
		})
	}
	if errors.Is(openai.NewReasoningValidator().Validate(request), openai.ErrReasoningModelMaxTokensDeprecated) {
		request.MaxTokens, request.MaxCompletionTokens = 0, localOutputLimit //nolint:staticcheck // Clears the older field.
	}
	if system != "" {
		request.Messages = []openai.ChatCompletionMessage{{Role: openai.ChatMessageRoleSystem, Content: system}}
	}
	return &localHistory{adapter: a, request: request}
}

type localHistory struct {
	adapter *localAdapter
	request openai.ChatCompletionRequest
}

func (h *localHistory) ask(ctx context.Context, input Input) (draft, error) {
	request := h.request
	request.Messages = slices.Concat(request.Messages, chatMessages(input))
	response, blind, err := h.adapter.complete(ctx, request)
	if errors.Is(err, openai.ErrReasoningToolsRequireResponses) || errors.Is(err, openai.ErrChatCompletionInvalidModel) {
		return draft{}, &fault{kind: Rejected, detail: "this model takes no tools in Chat Completions; write openai/" + request.Model}
	}
	if err != nil {
		return draft{}, err
	}

	answer := draft{Reply: Reply{Blind: blind, Usage: Usage{Input: response.Usage.PromptTokens, Output: response.Usage.CompletionTokens}}}
	if details := response.Usage.PromptTokensDetails; details != nil {
		answer.Usage.Cached = details.CachedTokens
	}
	if len(response.Choices) == 0 {
		return answer, &fault{kind: Empty}
	}
	message := response.Choices[0].Message
	switch reason := response.Choices[0].FinishReason; {
	case reason == openai.FinishReasonContentFilter, message.Refusal != "":
		return answer, &fault{kind: Refused, detail: message.Refusal}
	case reason == openai.FinishReasonLength:
		return answer, &fault{kind: Truncated}
	case reason == "error", reason == "abort":
		return answer, &fault{kind: Unavailable, retry: always, detail: "the server gave up on the reply"}
	}
	answer.Text = message.Content
	for _, part := range message.MultiContent {
		answer.Text += part.Text
	}
	for _, call := range message.ToolCalls {
		answer.Calls = append(answer.Calls, Call{ID: call.ID, Name: call.Function.Name, Arguments: json.RawMessage(call.Function.Arguments)})
	}
	echo := openai.ChatCompletionMessage{Role: openai.ChatMessageRoleAssistant, Content: answer.Text, ReasoningContent: message.ReasoningContent}
	answer.keep = func(calls []Call) {
		for _, call := range calls {
			echo.ToolCalls = append(echo.ToolCalls, openai.ToolCall{
				ID: call.ID, Type: openai.ToolTypeFunction,
				Function: openai.FunctionCall{Name: call.Name, Arguments: string(call.Arguments)},
			})
		}
		h.request.Messages = slices.Concat(request.Messages, []openai.ChatCompletionMessage{echo})
	}
	return answer, nil
}

// complete sends the request, without its pictures if the server takes none.
func (a *localAdapter) complete(ctx context.Context, request openai.ChatCompletionRequest) (response openai.ChatCompletionResponse, blind bool, err error) {
	pictured := slices.ContainsFunc(request.Messages, func(m openai.ChatCompletionMessage) bool { return m.MultiContent != nil })
	if !pictured || !a.blind.Load() {
		response, err = a.client.CreateChatCompletion(ctx, request)
		if !pictured || !mayRejectPictures(err) {
			return response, false, err
		}
	}
	request.Messages = withoutPictures(request.Messages)
	if response, err = a.client.CreateChatCompletion(ctx, request); err == nil {
		a.blind.Store(true)
	}
	return response, true, err
}

// mayRejectPictures takes any rejection as a reason to try without pictures,
// but a server error only if it mentions them: an outage must not blind the model.
func mayRejectPictures(err error) bool {
	var failure *fault
	if !errors.As(err, &failure) {
		return false
	}
	serverError := failure.kind == Unavailable && (failure.status == http.StatusInternalServerError || failure.status == http.StatusOK)
	return failure.kind == Rejected ||
		serverError && regexp.MustCompile(`(?i)image|vision|multi-?modal`).MatchString(failure.detail)
}

// chatMessages puts all tool messages first and the pictures in one user
// message after them. Only a message with pictures has MultiContent, as some
// servers take nothing but a string.
func chatMessages(input Input) []openai.ChatCompletionMessage {
	input = input.withPicturesLast()
	var messages []openai.ChatCompletionMessage
	for _, result := range input.Results {
		messages = append(messages, openai.ChatCompletionMessage{Role: openai.ChatMessageRoleTool, ToolCallID: result.CallID, Content: joinText(result.markedParts())})
	}
	if len(input.Parts) == 0 {
		return messages
	}
	if !slices.ContainsFunc(input.Parts, isPicture) {
		return append(messages, openai.ChatCompletionMessage{Role: openai.ChatMessageRoleUser, Content: joinText(input.Parts)})
	}
	user := openai.ChatCompletionMessage{Role: openai.ChatMessageRoleUser}
	for _, part := range input.Parts {
		content := openai.ChatMessagePart{Type: openai.ChatMessagePartTypeText, Text: part.Text}
		if isPicture(part) {
			content = openai.ChatMessagePart{Type: openai.ChatMessagePartTypeImageURL, ImageURL: &openai.ChatMessageImageURL{URL: dataURL(part.JPEG)}}
		}
		user.MultiContent = append(user.MultiContent, content)
	}
	return append(messages, user)
}

func withoutPictures(messages []openai.ChatCompletionMessage) []openai.ChatCompletionMessage {
	messages = slices.Clone(messages)
	for i, message := range messages {
		if message.MultiContent == nil {
			continue
		}
		var lines []string
		for _, part := range message.MultiContent {
			if part.ImageURL != nil {
				part.Text = missingPicture
			}
			lines = append(lines, part.Text)
		}
		messages[i].Content, messages[i].MultiContent = strings.Join(lines, "\n"), nil
	}
	return messages
}
