package browser

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"approxima/internal/compare"
	"approxima/internal/journey"
)

func (a *attempt) expect() error {
	err := a.until(a.evaluate)
	// A missing page has the right address too.
	if subject := a.op.Check.Subject; err == nil && !a.isNegated() && subject != journey.URL && subject != journey.TabCount && a.root != nil {
		a.page.update(func() { a.root.tab.isRecognised = true })
	}
	return err
}

// expectNone demands that a negative check hold in every reading that applies
// to the page. A reading with no scope cannot stand alone beside one whose scope
// is missing, since the misread name that it looks for is always absent.
func (a *attempt) expectNone(readings []journey.Op) error {
	return a.until(func() error {
		var inapplicable error
		var proof *journey.Outcome
		var provedOn element
		isScopedProof := false
		for index, op := range readings {
			a.op, a.outcome.Choice = op, index
			err := a.evaluate()
			isScoped := op.Target != nil && (op.Check.Subject != journey.State || op.Check.Name != journey.Visible || op.Target.Within != nil || op.Target.Anchor != nil)
			if f, isFault := errors.AsType[*fault](err); isFault && f.absent && len(readings) > 1 {
				inapplicable = cmp.Or(inapplicable, err)
			} else if err != nil {
				return err
			} else if proof == nil || isScoped && !isScopedProof {
				proof, provedOn, isScopedProof = new(a.outcome), a.subject, isScoped
			}
		}
		if inapplicable != nil && !isScopedProof {
			return inapplicable
		}
		a.op, a.outcome, a.subject = readings[proof.Choice], *proof, provedOn
		return nil
	})
}

func (a *attempt) isNegated() bool { return a.op.Kind == journey.ExpectNot }

func (a *attempt) mismatch(seen string) *fault {
	return &fault{cause: journey.Mismatch, reason: fmt.Sprintf("expected %s, but %s", a.op.Expectation(), seen), awaited: a.op.Expectation()}
}

func (a *attempt) voided(seen string) *fault {
	f := a.mismatch(seen)
	f.void = true
	return f
}

// evaluate looks once at whether the op's check is as the op expects.
func (a *attempt) evaluate() error {
	a.subject = element{}
	if isAbsence(a.op) {
		if err := cmp.Or(a.seekClosedRoots(), a.pageStands()); err != nil {
			return err
		}
	}
	check := *a.op.Check
	switch check.Subject {
	case journey.State:
		if check.Name == journey.Visible {
			return a.evaluatePresence()
		}
	case journey.Placement:
		return a.evaluatePlacement()
	case journey.ConsoleError:
		return a.evaluateConsole()
	case journey.DialogText, journey.DownloadName, journey.DownloadContent, journey.URL, journey.Title, journey.TabCount, journey.Count:
		texts, err := a.readPage()
		if err != nil {
			return err
		}
		err = a.judge(check, texts)
		if err == nil && strings.HasPrefix(string(check.Subject), "download") {
			a.page.claimDownloads()
		}
		return a.doubtingCount(err)
	}
	seen, err := a.readTarget()
	if err != nil {
		return err
	}
	if check.Compare == journey.Ascending || check.Compare == journey.Descending {
		return a.judgeOrder(seen)
	}
	if err := a.judgeEach(seen); err != nil {
		return a.afterUncovering(err)
	}
	return nil
}

// pageStands refuses to find anything absent from a page that shows nothing, or only an error.
func (a *attempt) pageStands() error {
	facts, err := call[pageFacts](a, a.root.world, "page")
	if err != nil {
		return err
	}
	t := a.root.tab
	if status := peek(a.page, func() int { return t.status }); status >= 500 || status >= 400 && peek(a.page, func() bool { return a.page.actions <= 1 }) {
		return a.voided(fmt.Sprintf("the page is an error (HTTP %d), which proves nothing", status))
	}
	if peek(a.page, func() bool { return t.status == http.StatusNotFound && !t.isRecognised }) {
		return a.voided("the page was not found (HTTP 404), which proves nothing; if that is meant, first check what it says")
	}
	if facts.Blank {
		return a.voided("the page is blank, which proves nothing")
	}
	return nil
}

// judge passes a positive check if any of the texts fits, and a negative one if none does.
func (a *attempt) judge(check journey.Check, texts []string) error {
	evidence := &a.outcome.Evidence
	shown, isNegated := "", a.isNegated()
	if len(texts) > 0 {
		shown = texts[0]
	}
	if check.Subject == journey.Options || check.Subject == journey.DownloadName {
		shown = strings.Join(texts, ", ")
	}
	var incomparable error
	fits := slices.IndexFunc(texts, func(text string) bool {
		holds, err := compare.Holds(check, text, isNegated)
		incomparable = cmp.Or(incomparable, err)
		return holds
	})
	if fits >= 0 {
		shown = texts[fits]
	}
	evidence.Seen = compare.Excerpt(shown, check.Value)
	switch {
	case fits >= 0 && !isNegated:
		return nil
	case errors.Is(incomparable, compare.ErrNoNumber):
		return a.mismatch("saw no number in " + journey.Quote(evidence.Seen))
	case incomparable != nil:
		return &fault{cause: journey.Unsure, reason: incomparable.Error()}
	case fits < 0 && isNegated:
		return nil
	case len(texts) == 0:
		return a.mismatch("there is none")
	default:
		return a.mismatch("saw " + journey.Quote(evidence.Seen))
	}
}

// judgeEach judges every element that the target may mean. One with no name
// means any of its kind; a named one has a verdict only if they all agree.
func (a *attempt) judgeEach(seen []observation) error {
	var passed *journey.Evidence
	var failure error
	var failed journey.Evidence
	var passedOn, failedOn element
	for _, one := range seen {
		if one.Busy {
			return &fault{cause: journey.Blocked, reason: fmt.Sprintf("expected %s, but %s is still busy", a.op.Expectation(), one.Where), awaited: one.Where + " to stop being busy"}
		}
		a.outcome.Evidence.Where = one.Where
		if err := a.judgeOne(one); err == nil {
			passed, passedOn = cmp.Or(passed, new(a.outcome.Evidence)), cmp.Or(passedOn, one.element)
		} else if failure == nil {
			failure, failed, failedOn = err, a.outcome.Evidence, one.element
		}
	}
	target := a.op.Target
	isAny := target == nil || target.Name == "" && target.Column == "" && !slices.Contains(singularRoles, target.Role) ||
		target.Role == journey.RoleMessage || target.Column != "" && target.Within == nil && a.op.Check.Compare == journey.Contains
	switch {
	case failure != nil && a.op.Check.Every:
		a.outcome.Evidence, a.subject = failed, failedOn
		return failure
	case failure == nil, passed != nil && isAny && !a.isNegated():
		a.outcome.Evidence, a.subject = *passed, passedOn
		return nil
	case passed != nil && !isAny:
		rivals := make([]element, len(seen))
		for i, one := range seen {
			rivals[i] = one.element
		}
		return a.tie(target, rivals)
	default:
		a.outcome.Evidence, a.subject = failed, failedOn
		return failure
	}
}

func (a *attempt) judgeOrder(seen []observation) error {
	var texts []string
	for _, one := range seen {
		texts = append(texts, one.plainText())
	}
	a.outcome.Evidence.Where, a.outcome.Evidence.Seen = a.op.Target.String(), compare.Excerpt(strings.Join(texts, ", "), "")
	if len(texts) < 2 {
		return &fault{cause: journey.Unsure, reason: "there is only one, so it has no order"}
	}
	if compare.InOrder(texts, a.op.Check.Compare == journey.Descending) == a.isNegated() {
		return a.mismatch("saw " + a.outcome.Evidence.Seen)
	}
	return nil
}

// singularRoles are those for which "the checkbox" means one and not any.
var singularRoles = []journey.Role{
	journey.RoleButton, journey.RoleLink, journey.RoleField, journey.RoleEditor, journey.RoleDropdown,
	journey.RoleCheckbox, journey.RoleRadio, journey.RoleSwitch, journey.RoleSlider, journey.RoleTab, journey.RoleOption, "",
}

func (a *attempt) judgeOne(one observation) error {
	check := *a.op.Check
	if check.Subject != journey.State {
		check.Value = cmp.Or(one.Expected, check.Value)
		texts := one.Texts
		if one.Chosen != nil && check.Compare == journey.Contains {
			texts, check.Subject = one.Chosen, journey.Options
		}
		if !a.isNegated() && (check.Compare == journey.Contains || one.IsPassingOnly) {
			texts = append(texts, one.Passing...)
		}
		if len(texts) == 0 && check.Subject == journey.Style {
			return finalFault(journey.Unsure, "%s is no CSS property", journey.Quote(check.Name))
		}
		err := a.judge(check, texts)
		if f, isFault := errors.AsType[*fault](err); one.Password {
			a.outcome.Evidence.Seen = "(hidden)"
			if isFault {
				f.reason = a.mismatch("it holds something else").reason
			}
		}
		return err
	}
	if one.State == nil {
		return &fault{cause: journey.Unsure, reason: fmt.Sprintf("%s does not say whether it is %s", one.Where, check.Name)}
	}
	a.outcome.Evidence.Seen = map[bool]string{true: "", false: "not "}[*one.State] + check.Name
	if text := one.plainText(); text != "" && !one.Password {
		a.outcome.Evidence.Seen += ": " + journey.Quote(compare.Excerpt(text, ""))
	}
	if *one.State == a.isNegated() {
		return a.mismatch("it is " + a.outcome.Evidence.Seen)
	}
	return nil
}

func (a *attempt) evaluatePresence() error {
	target, evidence := a.op.Target, &a.outcome.Evidence
	found, err := a.locate(target, forPresence, nil)
	if err != nil {
		return err
	}
	if len(found.matches) > 0 {
		e := found.matches[0]
		a.subject = e
		if evidence.Where, err = call[string](a, e.view.world, "describe", e.Ref); err != nil {
			return err
		}
		if evidence.Seen = journey.Visible; a.isNegated() {
			return a.mismatch("saw " + evidence.Where)
		}
		if isHidden, err := call[bool](a, e.view.world, "curtained", e.Ref); err != nil || isHidden {
			evidence.Seen = "covered"
			return cmp.Or[error](err, a.mismatch("something opaque covers the page"))
		}
		return nil
	}
	if found.absent != target {
		return a.missing(found, false)
	}
	// A name with no kind, or of a message, may also be words in a longer or a vanished text.
	if isWords := target.Name != "" && target.Role == "" || target.Role == journey.RoleMessage; isWords && target.Anchor == nil && target.Ordinal == 0 {
		shown, err := a.isShownAsWords(target)
		if err != nil || shown && !a.isNegated() {
			return err
		}
		if shown {
			return a.mismatch("saw " + journey.Quote(evidence.Seen))
		}
	}
	evidence.Seen = "not visible"
	if !a.isNegated() {
		return a.afterUncovering(a.missing(found, false))
	}
	if found.variant != "" {
		return found.variantFault()
	}
	if found.busy {
		return a.voided("that part of the page is still busy")
	}
	if !target.Described() || target.Role == "" && target.Noun == "" || a.page.located[regionKey(target)] {
		return nil
	}
	// A description that fits nothing on this app would always be absent.
	if known, err := call[bool](a, a.root.world, "hasTraceOf", target); known || err != nil {
		return err
	}
	return a.missing(found, false)
}

func (a *attempt) isShownAsWords(target *journey.Target) (bool, error) {
	seen, err := a.readText(target.Within, question{Subject: journey.Text, Value: target.Name, Negated: a.isNegated()})
	for _, one := range seen {
		texts := one.Texts
		if !a.isNegated() {
			texts = append(texts, one.Passing...)
		}
		if target.Name == "" {
			texts = texts[len(one.Texts):]
		}
		for _, text := range texts {
			if target.Name == "" || compare.Shows(text, target.Name) || a.isNegated() && compare.Mentions(text, target.Name) {
				a.outcome.Evidence.Where, a.outcome.Evidence.Seen = one.Where, compare.Excerpt(text, target.Name)
				return true, nil
			}
		}
	}
	return false, err
}

// doubtingCount withholds a failure where it was the engine that guessed what to count.
func (a *attempt) doubtingCount(err error) error {
	target := a.op.Target
	if f, isFault := errors.AsType[*fault](err); isFault && a.op.Check.Subject == journey.Count && target.Role == journey.RoleItem && target.Name == "" && target.Within == nil {
		f.cause, f.reason = journey.Unsure, f.reason+"; say which list or table to count in"
	}
	return err
}

func (a *attempt) evaluatePlacement() error {
	check := a.op.Check
	first, err := a.one(a.op.Target, forElement)
	if err != nil {
		return err
	}
	second, err := a.one(check.Other, forElement)
	if err != nil {
		return err
	}
	one, other := first.Box, second.Box
	const slack = 2
	gapX, gapY := max(one.X-other.X-other.Width, other.X-one.X-one.Width), max(one.Y-other.Y-other.Height, other.Y-one.Y-one.Height)
	stands := map[journey.Relation]bool{
		journey.Above:   one.Y+one.Height <= other.Y+slack,
		journey.Under:   one.Y+slack >= other.Y+other.Height,
		journey.LeftOf:  one.X+one.Width <= other.X+slack,
		journey.RightOf: one.X+slack >= other.X+other.Width,
		journey.Near:    gapY < 0 && gapX < 300 || gapX < 0 && gapY < 24,
	}[journey.Relation(check.Name)]
	a.outcome.Evidence.Seen = fmt.Sprintf("one at %.0f,%.0f and the other at %.0f,%.0f", one.X, one.Y, other.X, other.Y)
	if stands == a.isNegated() {
		return a.mismatch("saw " + a.outcome.Evidence.Seen)
	}
	return nil
}

func (b box) dimension(name string) []string {
	value, known := map[string]float64{"x": b.X, "y": b.Y, "width": b.Width, "height": b.Height}[name]
	if !known {
		return nil
	}
	return []string{strconv.Itoa(int(math.Round(value)))}
}
