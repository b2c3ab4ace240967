package llm

import (
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

const jpegType = "image/jpeg"

// withSchemas gives every tool the object schema that providers insist on,
// even a tool with no arguments.
func withSchemas(tools []Tool) []Tool {
	tools = slices.Clone(tools)
	for i, tool := range tools {
		schema := map[string]any{"type": "object", "properties": map[string]any{}}
		maps.Copy(schema, tool.Parameters)
		tools[i].Parameters = schema
	}
	return tools
}

// tidy checks an input against the calls that it must answer. In the copy that
// it returns, each part is either text or a picture, and no result is empty.
func tidy(input Input, pending []Call) (Input, error) {
	if len(input.Results) != len(pending) {
		return Input{}, fmt.Errorf("the input has %d results for %d tool calls", len(input.Results), len(pending))
	}
	tidied := Input{Parts: splitParts(input.Parts)}
	for i, result := range input.Results {
		if result.CallID != pending[i].ID {
			return Input{}, fmt.Errorf("result %d answers the call %q instead of %q", i+1, result.CallID, pending[i].ID)
		}
		if result.Parts = splitParts(result.Parts); len(result.Parts) == 0 {
			result.Parts = []Part{{Text: "(no output)"}}
		}
		tidied.Results = append(tidied.Results, result)
	}
	if len(tidied.Results)+len(tidied.Parts) == 0 {
		return Input{}, errors.New("the input is empty")
	}
	return tidied, nil
}

// splitParts also drops blank text, which some providers refuse.
func splitParts(parts []Part) []Part {
	var split []Part
	for _, part := range parts {
		if strings.TrimSpace(part.Text) != "" {
			split = append(split, Part{Text: part.Text})
		}
		if isPicture(part) {
			split = append(split, Part{JPEG: slices.Clone(part.JPEG)})
		}
	}
	return split
}

func isPicture(part Part) bool { return len(part.JPEG) > 0 }

func dataURL(jpeg []byte) string {
	return "data:" + jpegType + ";base64," + base64.StdEncoding.EncodeToString(jpeg)
}

func joinText(parts []Part) string {
	var lines []string
	for _, part := range parts {
		if !isPicture(part) {
			lines = append(lines, part.Text)
		}
	}
	return strings.Join(lines, "\n")
}

// markedParts says in words that a result is an error, for formats with no flag for it.
func (r Result) markedParts() []Part {
	if !r.IsError {
		return r.Parts
	}
	return append([]Part{{Text: "Error:"}}, r.Parts...)
}

// withPicturesLast moves the results' pictures into the user's parts, for
// formats whose results are text alone.
func (in Input) withPicturesLast() Input {
	var moved Input
	for i, result := range in.Results {
		var text []Part
		for _, part := range result.Parts {
			if isPicture(part) {
				moved.Parts = append(moved.Parts, Part{Text: fmt.Sprintf("Picture from tool result %d of %d:", i+1, len(in.Results))}, part)
			} else {
				text = append(text, part)
			}
		}
		if result.Parts = text; len(text) == 0 {
			result.Parts = []Part{{Text: "(a picture, which follows)"}}
		}
		moved.Results = append(moved.Results, result)
	}
	moved.Parts = append(moved.Parts, in.Parts...)
	return moved
}
