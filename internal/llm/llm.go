// Package llm puts every model provider behind one conversation interface,
// with one retry layer and one price list.
package llm

import (
	"context"
	"encoding/json"

	"approxima/internal/journey"
)

// Tool is something that the model may call.
type Tool struct {
	Name, Description string
	// Parameters is a JSON Schema of objects, arrays, basic types and string
	// enums. Optional properties stay optional, and no provider enforces the
	// schema, so the caller validates the arguments.
	Parameters map[string]any
}

// Part is text, a picture, or text followed by a picture.
type Part struct {
	Text string
	JPEG []byte
}

// Call is the model's request to use a tool. Its ID is unique in the
// conversation, and Arguments is always a complete JSON object. Name is as the
// model wrote it, and may be no tool's.
type Call struct {
	ID, Name  string
	Arguments json.RawMessage
}

// Result answers a Call.
type Result struct {
	CallID  string
	Parts   []Part
	IsError bool
}

// Input is the caller's turn: one Result for each call of the last reply, in
// order, then optional Parts from the user.
type Input struct {
	Results []Result
	Parts   []Part
}

// Usage counts billed tokens.
type Usage struct {
	// Input is all input tokens; Cached and CacheWritten are shares of it.
	// Output includes reasoning.
	Input, Cached, CacheWritten, Output int
	// Cost is in USD, and 0 for a model whose price is unknown.
	Cost float64
}

// Reported is the usage as a result has it.
func (u Usage) Reported() journey.Usage {
	return journey.Usage{InputTokens: u.Input, CachedTokens: u.Cached, OutputTokens: u.Output, CostUSD: u.Cost}
}

// Add returns the sum of both.
func (u Usage) Add(other Usage) Usage {
	return Usage{
		Input:        u.Input + other.Input,
		Cached:       u.Cached + other.Cached,
		CacheWritten: u.CacheWritten + other.CacheWritten,
		Output:       u.Output + other.Output,
		Cost:         u.Cost + other.Cost,
	}
}

// Reply is the model's turn. It has text, calls or both.
type Reply struct {
	Text  string
	Calls []Call
	Usage Usage
	// Blind is set when the conversation's pictures were left out because the
	// server takes none. Such a reply is no evidence of how anything looks.
	Blind bool
}

// Conversation is an append-only history. It is not safe for concurrent use.
type Conversation interface {
	// Send adds the input and the model's reply to the history. On failure the
	// history is unchanged and the Reply holds only the Usage that was billed.
	// The error is an *Error unless ctx ended or the input breaks its rules.
	Send(ctx context.Context, input Input) (Reply, error)
}

// Model starts conversations. It is safe for concurrent use.
type Model interface {
	// Name is "PROVIDER/NAME".
	Name() string
	// Priced reports whether Usage.Cost means anything.
	Priced() bool
	// Start sends nothing. Conversations with the same system prompt and tools
	// share the provider's prompt cache.
	Start(system string, tools []Tool) Conversation
}
