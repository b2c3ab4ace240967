package literal

import (
	"approxima/internal/journey"
)

// navigationRules read addresses, history, waiting and the viewport.
var navigationRules = []rule{
	on(`(<go>|open~ [up]|load~|launch~|access~|goto|browse~|start~ (at|on|from)) [the] [url|page|address|path|site|website|link] [at|:]
		{address} [page] [in (the|a) browser|in a new <tab>]`, func(m match) []phrase {
		op := journey.Op{Kind: journey.Open, Values: []string{m.text("address")}}
		if m.said("new") {
			op.How = journey.InNewTab
		}
		if m.get("address").is(inQuotes) && m.said("open") && !m.said("url", "address", "path", "site", "website", "page") {
			return nil // `Open $TITLE` clicks
		}
		return when(!m.said("link") || !m.get("address").is(inQuotes), costing(-2, plan(op)))
	}),
	on(`open~ a new <tab> (at|with|on|to|and <go>) {address}`, func(m match) []phrase {
		return plan(journey.Op{Kind: journey.Open, How: journey.InNewTab, Values: []string{m.text("address")}})
	}),
	on(`((go~|navigate~|move~|step~) (back|backward~) [(one|a) page|to the (previous|last) page|in [the] [browser] [history]]|
		(go~|return~|navigate~) to the previous page|browser back|
		(<click>|<push>|use~) [the] browser ['s] back [button|arrow]|(<click>|<push>) [the] back [button] (in|of|on) the browser) [{times}]`,
		history(journey.Back)),
	on(`((go~|navigate~|move~|step~) forward~ [(one|a) page|to the next page|in [the] [browser] [history]]|browser forward|
		(<click>|<push>|use~) [the] browser ['s] forward [button|arrow]|(<click>|<push>) [the] forward [button] (in|of|on) the browser) [{times}]`,
		history(journey.Forward)),
	on(`((reload~|refresh~|re-load~) [<page>|the browser|the <tab>]|(<click>|<push>) [the] browser ['s] (reload|refresh) [button]) [{times}]`,
		history(journey.Reload)),

	on(`(wait~|pause~|sleep~) [for] [about|another] {duration}`, func(m match) []phrase {
		return plan(journey.Op{Kind: journey.Wait, Values: []string{m.text("duration")}})
	}),
	on(`wait~ (for (<page>|it|everything) to [fully] (load|reload|settle|finish loading|be (ready|loaded|idle))|for [the] page load|
		for [the] network [to be] idle|for loading to (finish|end|complete)|
		(until|till) (<page>|the network) ([is|has] [fully] (loaded|settled|ready|idle|finished loading)|loads|settles|finishes loading))`,
		means(phrase{cost: -3, ops: journey.Plan{{Kind: journey.Wait}}})),

	on(`(resize~|set~|change~|make~) [the] (browser [window]|window|viewport|screen) [size|resolution] [to] {viewport}|
		resize~ to {viewport}`, func(m match) []phrase { return costing(-5, pass(m)) }),
	on(`(use~|switch~ to|change~ to|emulate~|set~) [a|the] {viewport} (viewport|screen|window|view|size|layout|resolution)|
		(use~|set~) a (viewport|window|screen) [size] of {viewport}`, func(m match) []phrase { return costing(-5, pass(m)) }),

	on(`scroll~ [back] [{area}] [all the way] [back] [{direction}] to [the] [very] {edge} [(of|in) {area}]`, func(m match) []phrase {
		return costing(-3, scrolling(m, m.text("edge"), nil))
	}),
	on(`scroll~ [{area}] all the way {direction}`, func(m match) []phrase {
		edge := map[string]string{"down": "bottom", "up": "top"}[m.text("direction")]
		return when(edge != "", scrolling(m, edge, nil))
	}),
	on(`scroll~ [back] [{area}] [to the] {direction} [by] [{length}|a (bit|little)] [{area}]|
		scroll~ [{area}] [by] {length} [of the way] [[to the] {direction}] [{area}]|
		scroll~ [{area}] halfway {direction} [{area}]|scroll~ {direction} {area} by {length}`, func(m match) []phrase {
		found := scrolling(m, m.text("direction"), nil)
		for _, meaning := range found {
			if op := &meaning.ops[0]; m.has("length") || m.said("halfway") {
				op.Values = []string{either(m.said("halfway"), "50%", m.text("length"))}
				if op.How == "" {
					op.How = journey.Down
				}
			}
		}
		return costing(-1, found)
	}),
	on(`(scroll~|keep~ scrolling) [back] [{direction}] [{area}] [{direction}] ((to [find|reveal|see]|until [<actor>] [can] (see|reach|find)) {target}|
		(until|till) {target} ((is|are|becomes) (<shown>|in view|loaded)|<appear>|comes into view) [<in> {area}])`, scrollingTo),
	on(`(scroll~|bring~) {target} into (view|the viewport)`, scrollingTo),
}

func history(kind journey.Kind) builder {
	return func(m match) []phrase { return costing(-5, repeated(m, plan(journey.Op{Kind: kind}))) }
}

var viewportRules = []rule{
	on(`{size}`, func(m match) []phrase { return plan(journey.Op{Kind: journey.Viewport, Values: texts(m.get("size"))}) }),
	on(`[a] (mobile|phone) [size]`, does(journey.Op{Kind: journey.Viewport, Values: []string{"mobile"}})),
	on(`[a] desktop [size]`, does(journey.Op{Kind: journey.Viewport, Values: []string{"desktop"}})),
}

var directionRules = []rule{
	on(`down|downward~`, means(phrase{text: string(journey.Down)})),
	on(`up|upward~`, means(phrase{text: string(journey.Up)})),
	on(`left`, means(phrase{text: string(journey.Left)})),
	on(`right`, means(phrase{text: string(journey.Right)})),
}

var edgeRules = []rule{
	on(`top|start|beginning`, means(phrase{text: string(journey.Top)})),
	on(`bottom|end`, means(phrase{text: string(journey.Bottom)})),
}

// areaRules read what is scrolled.
var areaRules = []rule{
	on(`[<in>|on] (<page>|the window)`, means(phrase{})),
	on(`[<in>|on|through] {target}`, func(m match) []phrase {
		area := m.get("target")
		words := m.parser.tokens[m.from:m.to]
		for _, t := range words {
			if t.among(setOf("to up down by")) {
				return nil
			}
		}
		if area.target.Noun == "box" {
			area.target = withRole(area.target, journey.RoleSection)
		}
		return when(!area.is(indefinite) && (area.is(article|inQuotes) || area.named() && !words[0].data()), one(area.plus(swallowing(area))))
	}),
}

func scrolling(m match, how string, to *journey.Target) []phrase {
	seen := map[string]bool{}
	for _, slot := range m.slots {
		if seen[slot.as] {
			return nil
		}
		seen[slot.as] = true
	}
	return plan(journey.Op{Kind: journey.Scroll, Target: m.target("area"), How: journey.Manner(how), To: to})
}

func scrollingTo(m match) []phrase {
	to := m.get("target")
	found := scrolling(m, m.text("direction"), to.target)
	if found != nil && !m.has("area") && hasRole(to.target.Within, journey.RoleList, journey.RoleTable, journey.RoleSection) {
		// A long list may not hold the element until the list itself is scrolled.
		found[0].ops[0].Target = to.target.Within
	}
	return when(!to.is(indefinite) && (to.named() || to.target.Role != ""), found)
}

func opening(m match) []phrase {
	return plan(journey.Op{Kind: journey.Open, Values: []string{m.text("address")}})
}
