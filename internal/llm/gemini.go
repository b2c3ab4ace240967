package llm

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/genai"
)

type geminiAdapter struct {
	models *genai.Models
	model  string
}

func connectGemini(e endpoint) (adapter, error) {
	// The SDK falls back on the process's environment for whatever is left out here.
	client, err := genai.NewClient(context.Background(), &genai.ClientConfig{
		APIKey:     e.key,
		Backend:    genai.BackendGeminiAPI,
		HTTPClient: e.client,
		// The default, v1, lacks aliases and preview models.
		HTTPOptions: genai.HTTPOptions{BaseURL: e.baseURL, APIVersion: "v1beta"},
	})
	if err != nil {
		return nil, err
	}
	return geminiAdapter{models: client.Models, model: e.model}, nil
}

func (a geminiAdapter) open(system string, tools []Tool) history {
	// Automatic continuation would bill any number of requests as one call.
	config := &genai.GenerateContentConfig{MaxOutputTokens: hostedOutputLimit, AutomaticContinuation: new(false)}
	if system != "" {
		config.SystemInstruction = genai.NewContentFromText(system, genai.RoleUser)
	}
	var functions []*genai.FunctionDeclaration
	for _, tool := range tools {
		functions = append(functions, &genai.FunctionDeclaration{Name: tool.Name, Description: tool.Description, ParametersJsonSchema: tool.Parameters})
	}
	if len(functions) > 0 {
		config.Tools = []*genai.Tool{{FunctionDeclarations: functions}}
	}
	return &geminiHistory{geminiAdapter: a, config: config}
}

type geminiHistory struct {
	geminiAdapter
	config   *genai.GenerateContentConfig
	contents []*genai.Content
	// calls are the last reply's, whose names and own ids the results must repeat.
	calls []*genai.FunctionCall
}

func (h *geminiHistory) ask(ctx context.Context, input Input) (draft, error) {
	contents := slices.Concat(h.contents, h.turns(input))
	response, err := h.generate(ctx, contents)
	if err != nil {
		return draft{}, err
	}
	var answer draft
	if usage := response.UsageMetadata; usage != nil {
		answer.Usage = Usage{
			Input:  int(usage.PromptTokenCount),
			Cached: int(usage.CachedContentTokenCount),
			Output: int(usage.CandidatesTokenCount) + int(usage.ThoughtsTokenCount),
		}
	}
	content, err := geminiContent(response)
	if err != nil {
		return answer, err
	}

	var echo []*genai.Part
	var calls []*genai.FunctionCall
	for _, part := range content.Parts {
		if part == nil || (part.Text == "" && part.FunctionCall == nil && len(part.ThoughtSignature) == 0) {
			continue // The SDK would send it back as {}, which the API refuses.
		}
		echo = append(echo, part)
		if call := part.FunctionCall; call != nil {
			arguments, err := json.Marshal(call.Args)
			if err != nil {
				return answer, fmt.Errorf("reading the arguments of %q: %w", call.Name, err)
			}
			calls = append(calls, call)
			answer.Calls = append(answer.Calls, Call{ID: call.ID, Name: call.Name, Arguments: arguments})
		} else if !part.Thought {
			answer.Text += part.Text
		}
	}
	answer.keep = func([]Call) {
		contents = append(contents, genai.NewContentFromParts(echo, genai.RoleModel))
		h.contents, h.calls = contents, calls
	}
	return answer, nil
}

func (h *geminiHistory) generate(ctx context.Context, contents []*genai.Content) (response *genai.GenerateContentResponse, err error) {
	// The SDK asserts the types in a reply, and panics on one of another shape.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("reading the reply: %v", cause)
		}
	}()
	return h.models.GenerateContent(ctx, h.model, contents, h.config)
}

// turns gives the results a turn of their own, which must hold exactly one for each call.
func (h *geminiHistory) turns(input Input) []*genai.Content {
	if strings.HasPrefix(h.model, "gemini-2") {
		// Pictures in results came with Gemini 3.
		input = input.withPicturesLast()
	}
	var results, parts []*genai.Part
	for i, result := range input.Results {
		field := "output"
		if result.IsError {
			field = "error"
		}
		response := &genai.FunctionResponse{ID: h.calls[i].ID, Name: h.calls[i].Name, Response: map[string]any{field: joinText(result.Parts)}}
		for _, part := range result.Parts {
			if isPicture(part) {
				response.Parts = append(response.Parts, genai.NewFunctionResponsePartFromBytes(part.JPEG, jpegType))
			}
		}
		results = append(results, &genai.Part{FunctionResponse: response})
	}
	for _, part := range input.Parts {
		if isPicture(part) {
			parts = append(parts, genai.NewPartFromBytes(part.JPEG, jpegType))
		} else {
			parts = append(parts, genai.NewPartFromText(part.Text))
		}
	}
	var turns []*genai.Content
	for _, turn := range [][]*genai.Part{results, parts} {
		if len(turn) > 0 {
			turns = append(turns, genai.NewContentFromParts(turn, genai.RoleUser))
		}
	}
	return turns
}

// geminiContent returns the content of a reply that the model finished.
func geminiContent(response *genai.GenerateContentResponse) (*genai.Content, error) {
	if feedback := response.PromptFeedback; feedback != nil && feedback.BlockReason != "" {
		return nil, &fault{kind: Refused, detail: string(feedback.BlockReason)}
	}
	if len(response.Candidates) == 0 || response.Candidates[0] == nil {
		return nil, &fault{kind: Empty}
	}
	candidate := response.Candidates[0]
	switch reason := candidate.FinishReason; reason {
	case genai.FinishReasonStop:
		if candidate.Content == nil {
			return nil, &fault{kind: Empty}
		}
		return candidate.Content, nil
	case genai.FinishReasonMaxTokens, genai.FinishReasonContinuation:
		return nil, &fault{kind: Truncated}
	case genai.FinishReasonSafety, genai.FinishReasonRecitation, genai.FinishReasonLanguage, genai.FinishReasonBlocklist,
		genai.FinishReasonProhibitedContent, genai.FinishReasonSPII, genai.FinishReasonImageSafety,
		genai.FinishReasonImageProhibitedContent, genai.FinishReasonEscalation, genai.FinishReasonModelArmor,
		genai.FinishReasonPupLimitedDisabled:
		return nil, &fault{kind: Refused, detail: string(reason)}
	case genai.FinishReasonMissingThoughtSignature:
		return nil, &fault{kind: Rejected, detail: string(reason)}
	default:
		return nil, &fault{kind: Malformed, detail: fmt.Sprintf("it stopped with %q", reason)}
	}
}
