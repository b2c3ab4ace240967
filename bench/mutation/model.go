package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

type object = map[string]any

// scriptedModel is a Chat Completions server that does each task by its steps. It only points
// at lines of the outline, so the targets in the recordings are described by the engine.
type scriptedModel []*course

func (m scriptedModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // What is cut short names no task.
	tool, arguments, err := m.answer(gjson.ParseBytes(body))
	if err != nil {
		tool, arguments = "fail", object{"saw": err.Error()}
	}
	encoded, _ := json.Marshal(arguments) // They are texts, numbers and lists of them.
	call := object{"type": "function", "function": object{"name": tool, "arguments": string(encoded)}}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(object{"choices": []object{{"message": object{"role": "assistant", "tool_calls": []object{call}}}}})
}

func (m scriptedModel) answer(request gjson.Result) (tool string, arguments object, err error) {
	switch first := request.Get("tools.0.function.name").Str; first {
	case "verdict":
		return first, object{"answer": "yes", "reason": "The checks show it"}, nil
	case "review":
		return first, object{"decisions": []object{}}, nil
	}
	var told []string
	turn := 0
	for _, message := range request.Get(`messages.#(role!="system")#`).Array() {
		if message.Get("role").Str == "assistant" {
			turn++
			continue
		}
		text := message.Get("content").Str
		for _, part := range message.Get("content.#.text").Array() {
			text += part.Str + "\n"
		}
		told = append(told, text)
	}
	for _, c := range m {
		for _, t := range c.Tasks {
			if len(told) > 0 && strings.Contains(told[0], "YOUR STEP: "+t.Say+"\n") {
				return t.call(turn, told)
			}
		}
	}
	return "", nil, fmt.Errorf("no task is named in %q", told)
}

// call does one action a turn, and then hands in the checks.
func (t task) call(turn int, told []string) (tool string, arguments object, err error) {
	isCheck := func(s step) bool { return s.Shows != "" || s.Lacks != "" }
	if actions := slices.DeleteFunc(slices.Clone(t.Steps), isCheck); turn < len(actions) {
		tool, arguments = actions[turn].action()
		arguments["why"] = t.Say
		return tool, arguments, actions[turn].point(arguments, told)
	} else if turn > len(actions) {
		return "", nil, fmt.Errorf("the checks were refused: %s", strings.Join(told, "\n"))
	}
	var checks []object
	for _, s := range t.Steps {
		if !isCheck(s) {
			continue
		}
		check := object{"value": s.Shows + s.Lacks, "not": s.Lacks != ""}
		if s.Whole {
			check["compare"] = "equals"
		}
		if err := s.point(check, told); err != nil {
			return "", nil, err
		}
		checks = append(checks, check)
	}
	return "done", object{"why": t.Say, "checks": checks}, nil
}

func (s step) action() (tool string, arguments object) {
	switch {
	case s.Fill != "":
		return "fill", object{"text": s.Fill}
	case s.Select != "":
		return "select", object{"options": []string{s.Select}}
	case s.Press != "":
		return "press", object{"keys": []string{s.Press}}
	case s.Open != "":
		return "navigate", object{"url": s.Open}
	case s.Tick:
		return "check", object{}
	case s.Accept:
		return "dialog", object{"accept": true}
	default:
		return "click", object{}
	}
}

// point adds the ref of the step's line, from the latest outline that has it.
func (s step) point(arguments object, told []string) error {
	if s.Line == "" {
		return nil
	}
	after, line, isAfter := strings.Cut(s.Line, " … ")
	if !isAfter {
		after, line = "", after
	}
	pattern := regexp.MustCompile(`(?s)<page>.*?` + regexp.QuoteMeta(after) + `.*?\[(\d+)\] ` + regexp.QuoteMeta(line))
	for _, text := range slices.Backward(told) {
		if found := pattern.FindStringSubmatch(text); found != nil {
			arguments["ref"] = found[1]
			return nil
		}
	}
	return fmt.Errorf("no line %s in: %s", s.Line, strings.Join(told, "\n"))
}
