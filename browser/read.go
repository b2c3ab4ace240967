package browser

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/cdp"

	"approxima/internal/compare"
	"approxima/internal/journey"
)

// mostObserved is how many matches of one target a check reads.
const mostObserved = 5000

// soundsLikeFailure picks the vanished texts that still count after a request has
// failed. Any other, such as a hopeful "Saved", may have been taken back.
var soundsLikeFailure = regexp.MustCompile(`(?i)error|fail|wrong|invalid|incorrect|unable|denied|expired|sorry|already|required|again|\bnot?\b|n['’]t|cannot`)

type question struct {
	Subject journey.Subject `json:"subject"`
	Name    string          `json:"name,omitempty"`
	Value   string          `json:"value,omitempty"`
	Negated bool            `json:"negated,omitempty"`
	// Skims lets a large page leave out the rows that do not mention Value.
	Skims bool `json:"skims,omitempty"`
}

// observation is the answer to a question about one element.
type observation struct {
	element element
	// Texts are the ways in which its subject can be read; the first is the fullest.
	Texts []string
	// Chosen are a dropdown's chosen options, each of which must match whole.
	Chosen []string
	// Passing are the texts that appeared in it since the last action, and may have gone again.
	Passing []string
	// IsPassingOnly says that the element itself has gone.
	IsPassingOnly bool
	State         *bool
	// Skimmed says that Texts may lack rows, and so can show only that something is there.
	Skimmed bool
	// Expected is the check's value in the browser's own notation.
	Expected       string
	Frames         []cdp.FrameID
	Where          string
	Busy, Password bool
}

// plainText is the last reading, which leaves out buttons such as "Copy" and prices that are struck out.
func (o observation) plainText() string {
	if len(o.Texts) == 0 {
		return ""
	}
	return strings.Join(strings.Fields(o.Texts[len(o.Texts)-1]), " ")
}

type pageFacts struct {
	URL, Title string
	Blank      bool
}

func (a *attempt) observe(e element, q question) (observation, error) {
	seen, err := call[observation](a, e.view.world, "observe", e.Ref, q)
	seen.element = e
	if err != nil {
		return seen, err
	}
	if q.Subject == journey.Box {
		seen.Texts = e.Box.dimension(q.Name)
	}
	for _, id := range seen.Frames {
		child := e.view.child(id)
		if child == nil {
			continue
		}
		inner, err := a.observe(element{view: child}, q)
		if err != nil {
			if errors.Is(err, errInterrupted) && !child.stalledUntil.IsZero() {
				continue
			}
			return seen, err
		}
		if seen.Texts[0] == "" {
			seen.Texts = inner.Texts
		} else {
			// The mark keeps a phrase from running out of one document into another.
			seen.Texts = []string{seen.Texts[0] + "\n¶\n" + inner.Texts[0]}
		}
		seen.Passing, seen.Busy = append(seen.Passing, inner.Passing...), seen.Busy || inner.Busy
	}
	if peek(a.page, func() bool { return a.page.since.requestFailed }) {
		seen.Passing = slices.DeleteFunc(seen.Passing, func(text string) bool {
			return !soundsLikeFailure.MatchString(text) && !strings.HasSuffix(text, "…") && !strings.HasSuffix(text, "...")
		})
	}
	return seen, nil
}

// passingTexts are all that the tab showed since the last action, in documents that it has left too.
func (a *attempt) passingTexts() []string {
	p := a.page
	p.mu.Lock()
	defer p.mu.Unlock()
	var texts []string
	for w, sighted := range p.since.sightings {
		if w.gone && (w.tab == a.root.tab) || w.tab.closed {
			texts = append(texts, sighted...)
		}
	}
	return append(texts, p.since.alerts...)
}

// readText reads the text of a scope, or of the page if there is none.
func (a *attempt) readText(scope *journey.Target, q question) ([]observation, error) {
	if scope != nil {
		return a.readMatches(scope, forValue, q)
	}
	seen, err := a.observe(element{view: a.root}, q)
	seen.Passing = append(seen.Passing, a.passingTexts()...)
	if q.Negated && err == nil && !a.op.Check.Lapses {
		// Waiting for the page to settle must not outlast the error that the step is looking out for.
		for _, text := range seen.Passing {
			if soundsLikeFailure.MatchString(text) {
				seen.Texts = append(seen.Texts, text)
			}
		}
		// An alert has no other way to be seen than to have been there.
		seen.Texts = append(seen.Texts, peek(a.page, func() []string { return slices.Clone(a.page.since.alerts) })...)
	}
	return []observation{seen}, err
}

func (a *attempt) readMatches(target *journey.Target, use purpose, q question) ([]observation, error) {
	found, err := a.locate(target, use, nil)
	if err != nil {
		return nil, err
	}
	if len(found.matches) == 0 {
		if isPopupWindow(target) && a.root.tab.isPopup {
			return a.readText(nil, q)
		}
		return nil, a.afterUncovering(a.missing(found, false))
	}
	if len(found.matches) > mostObserved {
		return nil, a.tie(target, found.matches)
	}
	if target.At != nil {
		e, err := a.single(found)
		if err != nil {
			return nil, err
		}
		found.matches = []element{e}
	}
	seen := make([]observation, len(found.matches))
	for i, e := range found.matches {
		if seen[i], err = a.observe(e, q); err != nil {
			return nil, err
		}
	}
	return seen, nil
}

// readTarget reads the op's subject from each element that its target may mean.
func (a *attempt) readTarget() ([]observation, error) {
	check, target := a.op.Check, a.op.Target
	q := question{Subject: check.Subject, Name: check.Name, Value: check.Value, Negated: a.isNegated()}
	switch {
	case target == nil && check.Subject == journey.Text:
		q.Skims = a.op.Kind == journey.Expect && check.Compare == journey.Contains
		seen, err := a.readText(nil, q)
		if err != nil || !seen[0].Skimmed || compare.Shows(seen[0].Texts[0], check.Value) {
			return seen, err
		}
		q.Skims = false
		return a.readText(nil, q)
	case target == nil:
		return nil, finalFault(journey.Unsure, "the step does not say whose %s to read", check.Subject)
	}
	seen, err := a.readMatches(target, purposeOfCheck(*check), q)
	if _, isFault := errors.AsType[*fault](err); err != nil && !isFault || target.Role != journey.RoleMessage || check.Subject != journey.Text {
		return seen, err
	}
	// A message may have come and gone, or be a plain paragraph that nothing marks as one.
	whole, wholeErr := a.readText(target.Within, q)
	if wholeErr != nil {
		return nil, wholeErr
	}
	for _, page := range whole {
		if check.Compare != journey.Contains {
			lines := strings.FieldsFunc(page.Texts[0], func(r rune) bool { return r == '\n' || r == '\t' })
			page.Texts, page.IsPassingOnly = slices.DeleteFunc(lines, func(line string) bool { return !compare.Mentions(line, check.Value) }), true
		}
		if a.op.Kind != journey.Store || len(seen) == 0 && len(page.Passing) > 0 {
			seen = append(seen, page)
		}
	}
	if len(seen) == 0 {
		return nil, err
	}
	return seen, nil
}

// readPage reads the subjects that belong to no single element.
func (a *attempt) readPage() ([]string, error) {
	check, evidence := a.op.Check, &a.outcome.Evidence
	switch check.Subject {
	case journey.URL, journey.Title:
		facts, err := call[pageFacts](a, a.root.world, "page")
		evidence.Where = "the page"
		return []string{map[journey.Subject]string{journey.URL: facts.URL, journey.Title: facts.Title}[check.Subject]}, err
	case journey.TabCount:
		evidence.Where = "the browser"
		return []string{strconv.Itoa(peek(a.page, func() int { return len(a.page.tabs) }))}, nil
	case journey.Count:
		return a.count()
	case journey.DialogText:
		texts := peek(a.page, func() []string { return slices.Clone(a.page.since.alerts) })
		seen, err := a.readMatches(&journey.Target{Role: journey.RoleDialog}, forValue, question{Subject: journey.Text, Negated: a.isNegated()})
		if _, isFault := errors.AsType[*fault](err); isFault && check.Compare != "" {
			// People also say "alert" of a message in the page.
			seen, err = a.readMatches(&journey.Target{CSS: "[role=alert], .alert"}, forValue, question{Subject: journey.Text, Negated: a.isNegated()})
		}
		for _, one := range seen {
			// Its title and buttons are lines of their own.
			texts, evidence.Where = append(append(texts, one.Texts...), strings.Split(one.Texts[0], "\n")...), one.Where
		}
		_, isFault := errors.AsType[*fault](err)
		return texts, ignoreIf(isFault, err)
	default:
		return a.readDownloads()
	}
}

func (a *attempt) count() ([]string, error) {
	target := a.op.Target
	if target.Role == journey.RoleOption && target.Name == "" && target.Within != nil && target.Within.Role == journey.RoleDropdown {
		seen, err := a.readMatches(target.Within, forSelect, question{Subject: journey.Options})
		if err != nil || len(seen) > 1 {
			return nil, cmp.Or[error](err, &fault{cause: journey.Unsure, reason: "several dropdowns match " + target.Within.String()})
		}
		return []string{strconv.Itoa(len(seen[0].Texts))}, nil
	}
	found, err := a.locate(target, forPresence, nil)
	switch {
	case err != nil:
		return nil, err
	case found.absent != target:
		return nil, a.missing(found, false)
	case found.scopes > 1:
		return nil, &fault{cause: journey.Unsure, reason: fmt.Sprintf("%d regions match %s; say which to count in", found.scopes, target.Within)}
	case found.variant != "" && isAbsence(a.op):
		return nil, found.variantFault()
	case found.busy:
		return nil, a.mismatch("that part of the page is still busy")
	}
	a.outcome.Evidence.Where = target.Within.String()
	return []string{strconv.Itoa(len(found.matches))}, nil
}

func (a *attempt) readDownloads() ([]string, error) {
	check := a.op.Check
	complete, pending := a.recentDownloads()
	if pending {
		return nil, a.mismatch("a download has not finished")
	}
	a.outcome.Evidence.Where = "the downloads"
	if check.Subject == journey.DownloadName {
		var names []string
		for _, d := range slices.Backward(complete) {
			names = append(names, d.name)
		}
		return names, nil
	}
	for _, d := range slices.Backward(complete) {
		if check.Name == "" || d.name == check.Name {
			a.outcome.Evidence.Where = "the downloaded file " + d.name
			content, err := a.readDownload(d)
			// In a file a comma parts values, where on a page it would join digits.
			return []string{content, strings.ReplaceAll(content, ",", " , ")}, err
		}
	}
	return nil, a.mismatch(cmp.Or(check.Name, "a file") + " was not downloaded")
}

func (a *attempt) store() error {
	return a.until(func() error {
		var texts []string
		var err error
		switch a.op.Check.Subject {
		case journey.Text, journey.Value, journey.Attribute, journey.Style, journey.Box:
			texts, err = a.readSingle()
		default:
			texts, err = a.readPage()
		}
		if err != nil {
			return err
		}
		if len(texts) == 0 || texts[0] == "" && a.op.Check.Subject == journey.Text {
			return &fault{cause: journey.Missing, reason: "there is nothing to store: it is empty or missing", awaited: "a value to store"}
		}
		if a.outcome.Stored = strings.Join(strings.Fields(texts[0]), " "); a.op.Check.Every {
			a.outcome.Stored = strings.Join(texts, "\n")
		}
		a.outcome.Evidence.Seen = compare.Excerpt(a.outcome.Stored, "")
		return nil
	})
}

// readSingle is readTarget for a value that is kept, so matches that differ are a tie.
func (a *attempt) readSingle() ([]string, error) {
	seen, err := a.readTarget()
	if err != nil {
		return nil, err
	}
	if a.op.Check.Every {
		var texts []string
		for _, one := range seen {
			texts = append(texts, one.plainText())
		}
		return texts, nil
	}
	var rivals []element
	differ := false
	for _, one := range seen {
		rivals, differ = append(rivals, one.element), differ || !slices.Equal(one.Texts, seen[0].Texts)
	}
	if differ {
		return nil, a.tie(a.op.Target, rivals)
	}
	a.outcome.Evidence.Where, a.subject = seen[0].Where, seen[0].element
	if seen[0].IsPassingOnly {
		return seen[0].Passing[len(seen[0].Passing)-1:], nil
	}
	if a.op.Check.Subject == journey.Text && len(seen[0].Texts) > 1 {
		return []string{seen[0].plainText()}, nil
	}
	return seen[0].Texts, nil
}
