package literal

import (
	"strconv"
	"strings"

	"approxima/internal/journey"
)

// windowRules read dialogs and tabs.
var windowRules = []rule{
	on(`(accept~|confirm~|ok|okay|approve~|acknowledge~|agree~ to|(say~|answer~) (yes|ok) (to|in)) {dialog}`, answering(accept)),
	on(`(dismiss~|cancel~|reject~|decline~|close~|deny~|refuse~|(say~|answer~) no (to|in)) {dialog}`, answering(dismiss)),
	on(`(accept~|confirm~) {dialog} (with|using|(by|after) (entering|typing)|and (enter~|type~)) [the (text|value|answer)] {value}|
		(answer~|(reply~|respond~) to|fill~ [in]) {dialog} with {value} [<then> {ok}]|
		(answer~|reply~|respond~) [with] {value} (to|in|at) {dialog} [<then> {ok}]`, answering(accept)),
	on(`<type> {value} (in|into|at) [the] [browser] prompt [dialog] [<then> {ok}]|in the prompt [dialog] [,] <type> {value} [<then> {ok}]`, answering(accept)),
	on(`(<click>|<push>|<choose>) {answer} (in|on|of) <dialog>|(in|on) <dialog> [,] (<click>|<push>|<choose>) {answer}`, func(m match) []phrase {
		// The page's own modal has a real button, which is surer to click than to guess.
		if m.said("alert", "confirm", "prompt", "browser", "native", "javascript", "js") {
			return costing(-5, plan(m.get("answer").ops...))
		}
		return costing(5, plan(m.get("answer").ops...))
	}),

	on(`<switch> {window}`, func(m match) []phrase { return costing(-3, pass(m)) }),
	on(`switch~ [over] to [the] [new] (pop-up|popup|pop up)`, does(newestTab)),
	on(`<switch> [the] {number:ordinal} <tab>|<switch> <tab> [number] {number}`, func(m match) []phrase {
		op := journey.Op{Kind: journey.Tab, How: journey.ByPosition, Values: []string{strconv.Itoa(m.get("number").number)}}
		if m.get("number").number == -1 {
			op = newestTab
		}
		return when(m.get("number").number > 0 || op.How == journey.Newest, costing(-3, plan(op)))
	}),
	on(`<switch> [the] ({name} <tab>|<tab> [<called>|with [the] (url|address)|at|showing|whose (title|url) (is|contains)] {name})`, func(m match) []phrase {
		cost := 4 // after a tab of the page's own
		if m.said("browser", "window", "titled", "title", "url", "address") {
			cost = -2
		}
		return when(m.get("name").named(), costing(cost, plan(journey.Op{Kind: journey.Tab, Values: []string{m.text("name")}})))
	}),
	on(`close~ [the|this] [current|active] <tab>`, does(closeTab)),
	on(`close~ <new-tab>`, does(newestTab, closeTab)),
	on(`close~ [the] {number:ordinal} <tab>`, func(m match) []phrase {
		op := journey.Op{Kind: journey.Tab, How: journey.ByPosition, Values: []string{strconv.Itoa(m.get("number").number)}}
		return when(m.get("number").number > 0, plan(op, closeTab))
	}),

	on(`<store> {aspect} (as|in|into|to|under) [a|the] [variable] [called|named] {variableName} [variable]`, func(m match) []phrase {
		aspect, name := m.get("aspect"), m.get("variableName")
		// `Save the draft as "Notes"` is something the app does.
		sure := name.is(proper) || m.said("variable") || m.said("as") && m.said("store", "remember", "capture", "memorize", "memorise", "extract", "note")
		return when(sure && (aspect.check.Subject != journey.Text || aspect.target != nil),
			plan(journey.Op{Kind: journey.Store, Target: aspect.target, Check: &aspect.check, Values: []string{name.text}}))
	}),
}

// tabRules read a browser tab that needs no name.
var tabRules = []rule{
	on(`<new-tab>`, does(newestTab)),
	on(`<old-tab>`, does(firstTab)),
	on(`[the] (previous|prior|earlier) <tab>`, does(journey.Op{Kind: journey.Tab, How: journey.Previous})),
}

// dialogRules read a dialog to answer, with a check of its text if the step quotes one.
var dialogRules = []rule{
	on(`<dialog> [that (appears|opens|pops up)]`, means(phrase{})),
	on(`<dialog> [<called>] {quoted}|[the] {quoted} <dialog>`, func(m match) []phrase {
		return plan(expect(nil, journey.Check{Subject: journey.DialogText, Compare: journey.Contains, Value: m.text("quoted")}))
	}),
}

var okRules = []rule{
	on(`(accept~|confirm~|submit~) [it|<dialog>]|<push> enter`, means(phrase{})),
	on(`(<click>|<push>) {answer}`, func(m match) []phrase { return when(m.get("answer").ops[0].How == journey.Accept, pass(m)) }),
}

// answerRules read a dialog's button.
var answerRules = []rule{on(`[the] {name} [button]`, func(m match) []phrase {
	switch strings.ToLower(m.text("name")) {
	case "ok", "okay":
		return plan(accept)
	case "cancel":
		return plan(dismiss)
	default:
		return nil
	}
})}

func answering(op journey.Op) builder {
	return func(m match) []phrase {
		answer := op
		if m.has("value") {
			answer.Values = []string{m.text("value")}
		}
		return costing(-5, plan(append(append(journey.Plan{}, m.get("dialog").ops...), answer)...))
	}
}

var (
	newestTab = journey.Op{Kind: journey.Tab, How: journey.Newest}
	firstTab  = journey.Op{Kind: journey.Tab, How: journey.ByPosition, Values: []string{"1"}}
	closeTab  = journey.Op{Kind: journey.Tab, How: journey.Close}
	accept    = journey.Op{Kind: journey.Dialog, How: journey.Accept}
	dismiss   = journey.Op{Kind: journey.Dialog, How: journey.Dismiss}
)
