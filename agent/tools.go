package agent

import (
	"encoding/json"
	"maps"
	"strconv"
	"strings"

	"approxima/internal/llm"
)

type schema = map[string]any

func typed(kind, description string) schema {
	if description == "" {
		return schema{"type": kind}
	}
	return schema{"type": kind, "description": description}
}

func oneOf(description string, values ...string) schema {
	choice := typed("string", description)
	choice["enum"] = values
	return choice
}

func listOf(item schema) schema { return schema{"type": "array", "items": item} }

func object(required []string, groups ...schema) schema {
	properties := schema{}
	for _, group := range groups {
		maps.Copy(properties, group)
	}
	built := schema{"type": "object", "properties": properties}
	if len(required) > 0 {
		built["required"] = required
	}
	return built
}

func tool(name, description, required string, groups ...schema) llm.Tool {
	return llm.Tool{Name: name, Description: description, Parameters: object(strings.Fields(required), groups...)}
}

var (
	why      = schema{"why": typed("string", "What you are doing and why, in one line")}
	byRef    = schema{"ref": typed("integer", ""), "by_position": typed("boolean", "The step means its place, such as first or latest")}
	byName   = schema{"name": typed("string", "The element's label, only if the outline has no ref for it")}
	atPoint  = schema{"x": typed("number", "Screenshot pixels: a point in a canvas, or which of several with one name"), "y": typed("number", "")}
	optional = schema{"optional": typed("boolean", "It appears only sometimes")}
	reading  = schema{
		"subject": oneOf("Default text. value is what a field holds; options holds if one option of a dropdown fits; dialog is the browser's alert; download is a file's name, download-content its text",
			"text", "value", "count", "state", "url", "title", "attribute", "style", "options", "dialog", "download", "download-content", "looks"),
		"property": typed("string", "The attribute or CSS property, or the state: visible, enabled, disabled, checked, selected, expanded, focused, empty, invalid"),
		"every":    typed("boolean", "The ref stands for all like it"),
	}
	checks = schema{"checks": listOf(object(nil, byRef, reading, schema{
		"compare": oneOf("Default contains, by whole words and ignoring case; for count, equals",
			"contains", "equals", "starts-with", "ends-with", "matches", "greater-than", "less-than", "at-least", "at-most", "ascending", "descending"),
		"value": typed("string", `Text, a number, a regular expression, a formula that begins with "=", or the claim for looks`),
		"not":   typed("boolean", ""),
	}))}
)

var tools = []llm.Tool{
	tool("click", "Click an element.", "why", why, byRef, byName, atPoint, optional, schema{
		"kind": oneOf("Default single", "single", "double", "right"), "hold": typed("string", "A modifier key to hold"),
	}),
	tool("hover", "Move the pointer onto an element.", "why", why, byRef, byName, atPoint),
	tool("fill", "Replace a field's content; empty text clears it. Dates are YYYY-MM-DD.", "why text", why, byRef, byName, schema{
		"text": typed("string", ""), "append": typed("boolean", "Add to the end instead"),
	}),
	tool("select", "Choose options by their text in a dropdown, list, autocomplete or radio group.", "why options", why, byRef, byName, schema{
		"options": listOf(typed("string", "")), "deselect": typed("boolean", ""),
	}),
	tool("check", "Tick a checkbox, radio button or switch.", "why", why, byRef, byName, schema{"untick": typed("boolean", "")}),
	tool("press", "Press keys or chords, such as Enter or Ctrl+A, on an element or wherever the focus is.", "why keys", why, byRef, schema{"keys": listOf(typed("string", ""))}),
	tool("upload", "Give files that the journey names to a file field or upload button.", "why files", why, byRef, schema{"files": listOf(typed("string", ""))}),
	tool("drag", "Drag an element onto another. In a canvas, give its ref and the points.", "why ref to", why, byRef, atPoint, schema{
		"to": typed("integer", "A ref"), "to_x": typed("number", ""), "to_y": typed("number", ""),
	}),
	tool("scroll", "Scroll the page or a box, to load more or to see it. Other tools scroll by themselves.", "why", why, byRef, schema{
		"direction": oneOf("", "down", "up", "left", "right", "top", "bottom"), "until": typed("string", "Text to scroll to"),
	}),
	tool("navigate", "Open an address or path, or move in the history.", "why", why, schema{"url": typed("string", ""), "go": oneOf("", "back", "forward", "reload")}),
	tool("dialog", "Answer the browser's alert, confirm or prompt.", "why accept", why, schema{"accept": typed("boolean", ""), "text": typed("string", "")}),
	tool("tab", "Switch to a browser tab by its number, or close the current one. A new tab comes to the front by itself.", "why", why, schema{
		"number": typed("integer", ""), "close": typed("boolean", ""),
	}),
	tool("set_viewport", "Resize the browser's viewport.", "why width height", why, schema{"width": typed("integer", ""), "height": typed("integer", "")}),
	tool("wait", "Wait for the page to change. Checks wait by themselves.", "why", why),
	tool("remember", "Read a value from the page into a variable, anew on every run.", "why as", why, byRef, reading, schema{
		"as": typed("string", "A name in capitals, without $"), "pattern": typed("string", "A regular expression whose first group is the part to keep"),
	}),
	tool("look", "Search the whole page's outline for text, or read one element in full.", "", schema{
		"text": typed("string", ""), "ref": typed("integer", ""), "after": typed("integer", "Skip the lines up to this ref"),
	}),
	tool("crop", "See 400×400 pixels of the screenshot around a point.", "x y", schema{"x": typed("number", ""), "y": typed("number", "")}),
	tool("done", "End the step with checks that prove it.", "why checks", why, checks),
	tool("fail", "End the step because it cannot pass.", "saw", schema{
		"saw":        typed("string", "What was expected and what you saw instead"),
		"unclear":    typed("boolean", "The step is unclear or beyond these tools, so the app may not be at fault"),
		"suggestion": typed("string", "Better wording for the step, if the app has only been reworded"),
	}),
}

var verdictTool = tool("verdict", "Give your answer.", "reason answer", schema{
	"reason": typed("string", "What you saw, in one line"), "answer": oneOf("", "yes", "no", "unsure"),
})

// arguments are those of all tools. No provider enforces a schema, so each tool checks what it needs.
type arguments struct {
	Why, Name, Kind, Hold, Direction, Until, URL, Go string
	As, Pattern, Subject, Property, Compare          string
	Saw, Suggestion, Reason, Answer                  string
	Text, Value                                      looseText
	Ref, To, After, Number, Width, Height            looseNumber
	X, Y                                             *float64
	ToX                                              *float64 `json:"to_x"`
	ToY                                              *float64 `json:"to_y"`
	Options, Keys, Files                             []string
	Checks                                           []arguments
	ByPosition                                       bool `json:"by_position"`
	Accept                                           *bool
	Optional, Append, Deselect, Untick, Close        bool
	Every, Not, Unclear                              bool
}

// looseText is a string that a model may have written as a number.
type looseText string

func (t *looseText) UnmarshalJSON(data []byte) error {
	if _, err := strconv.ParseFloat(string(data), 64); err == nil {
		*t = looseText(data)
		return nil
	}
	return json.Unmarshal(data, (*string)(t))
}

// looseNumber is a whole number that a model may have written as a string, or as "[12]".
type looseNumber int

func (n *looseNumber) UnmarshalJSON(data []byte) error {
	return json.Unmarshal([]byte(strings.Trim(string(data), `"[]`)), (*int)(n))
}
