package agent

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"approxima/internal/compare"
	"approxima/internal/journey"
)

// trail is all that the explorer has done on the way to a goal.
type trail struct {
	moves []*move
	// nested are the recordings of the steps inside those of the skills that were used.
	nested []journey.Recording
	// misses are the attempts that did not work, by how many moves came before them.
	misses map[int][]string
	// opsNoted and evidenceNoted say how much of the step has been made into moves.
	opsNoted, evidenceNoted int
	// typesPassword says that the action under way enters a password that no variable holds.
	typesPassword bool
	// seen holds the texts that the pages have shown.
	seen map[string]bool
	// beforeAction is the page as the latest action or skill found it.
	beforeAction journey.Outline
	// repeats counts how often each action was done on a page that looked the same.
	repeats map[string]int
}

// move is one op or one skill, and so one of the steps to be.
type move struct {
	ops      journey.Plan
	evidence []journey.Evidence
	skill    string
	// recordings has one for each of the skill's steps, with no plan where the step needs none.
	recordings []journey.Recording
	why        string
	// from and to are the page before and after it. They are zero where that is not known.
	from, to           place
	hidesValue, isDead bool
}

// place is the state of the page and, as far as it shows, of the app.
type place struct {
	path string
	// looks is equal for pages that differ at most in how far they are scrolled.
	looks [sha256.Size]byte
	// effects changes when something is sent to the app or kept by the browser.
	effects string
}

func (r *run) placeOf(outline journey.Outline) place {
	outline.Lines = slices.Clone(outline.Lines)
	for i := range outline.Lines {
		outline.Lines[i].InView = false
	}
	return place{journey.PathOf(r.job.BaseURL, outline.URL), sha256.Sum256([]byte(stateOf(outline))), fmt.Sprint(outline.Sent, outline.Storage)}
}

func (t *trail) see(outline journey.Outline) {
	for _, line := range outline.Lines {
		t.seen[line.Text] = true
	}
}

func (t *trail) hasSeen(value string) bool {
	for text := range t.seen {
		if compare.Mentions(text, value) {
			return true
		}
	}
	return false
}

func (t *trail) miss(account string) {
	if t.misses == nil {
		t.misses = map[int][]string{}
	}
	t.misses[len(t.moves)] = append(t.misses[len(t.moves)], account)
}

// noteMiss adds an action that did not work to the explorer's trail.
func (c *conversation) noteMiss(op journey.Op, outcome journey.Outcome) {
	if c.isGoal {
		c.trail.miss(fmt.Sprintf("%s (did not work: %s)", &move{ops: journey.Plan{op}, hidesValue: c.trail.typesPassword}, outcome.Reason))
	}
}

func (t *trail) markDead(numbers []looseNumber) error {
	if len(numbers) == 0 || slices.Min(numbers) < 1 || int(slices.Max(numbers)) > len(t.moves) {
		return refuse("give the numbers of actions that you have done; there have been %d", len(t.moves))
	}
	for _, number := range numbers {
		t.moves[number-1].isDead = true
	}
	return nil
}

func (m *move) String() string {
	switch {
	case m.skill != "":
		return "skill: " + m.skill
	case m.hidesValue:
		return "Enter the recorded password in " + m.ops[0].Target.String()
	default:
		return bare(m.ops[0].String())
	}
}

// retold is the move for a conversation that has not seen it happen.
func (m *move) retold() string {
	words := []string{m.String()}
	if m.isDead {
		words = append(words, "(dead end)")
	}
	if m.from.path != m.to.path {
		words = append(words, "→", m.to.path)
	}
	if m.why != "" {
		words = append(words, "—", m.why)
	}
	return strings.Join(words, " ")
}

// tried tells the trail, a line for each attempt. kept are the moves that became steps, if any did.
func (t *trail) tried(kept []*move) []string {
	var lines []string
	for index, m := range t.moves {
		line := m.String()
		if m.isDead || kept != nil && !slices.Contains(kept, m) {
			line += " (dead end)"
		}
		lines = append(append(lines, t.misses[index]...), line)
	}
	return append(lines, t.misses[len(t.moves)]...)
}

// pruned leaves out the dead ends.
func pruned(moves []*move) []*move {
	kept := slices.DeleteFunc(withoutRoundTrips(moves), func(m *move) bool { return m.isDead })
	return withoutUnusedValues(withoutOverwritten(kept))
}

func (m *move) is(kinds ...journey.Kind) bool {
	return m.skill == "" && slices.Contains(kinds, m.ops[0].Kind)
}

// withoutRoundTrips leaves out each stretch after which the page was as before it, with nothing sent to the app.
func withoutRoundTrips(moves []*move) []*move {
	// What only a picture shows is not in a place.
	needsPicture := slices.ContainsFunc(moves, func(m *move) bool {
		return slices.ContainsFunc(m.ops, func(op journey.Op) bool {
			return isOnCanvas(op) || op.Check != nil && (op.Check.Subject == journey.Looks || op.Check.Subject == journey.Style || op.Check.Name == journey.InView)
		})
	})
	var kept []*move
	for start := 0; start < len(moves); start++ {
		end := -1
		for at := start; at < len(moves) && moves[at].isTransparent(needsPicture); at++ {
			if moves[at].to == moves[start].from && !dependsOn(moves[at+1:], moves[at]) {
				end = at
			}
		}
		if end < 0 {
			kept = append(kept, moves[start])
		}
		start = max(start, end)
	}
	return kept
}

// isTransparent reports whether all that a move did shows in its places. One that changed nothing
// there may have done something that they do not show, such as copying a text.
func (m *move) isTransparent(needsPicture bool) bool {
	switch {
	case m.from == place{}, m.skill != "", m.ops[0].Optional:
		return false
	case m.ops[0].Check != nil:
		return m.isDead
	case m.is(journey.Scroll, journey.Hover):
		return !needsPicture
	default:
		return m.from != m.to && !isOnCanvas(m.ops[0]) && !m.is(journey.Reload)
	}
}

// dependsOn reports whether later moves need the focus or the history that a round trip left behind.
func dependsOn(later []*move, last *move) bool {
	usesFocus := len(later) > 0 && later[0].is(journey.Press, journey.Fill) && later[0].ops[0].Target == nil
	return usesFocus || !last.is(journey.Back) && last.from.path != last.to.path && slices.ContainsFunc(later, func(m *move) bool { return m.is(journey.Back, journey.Forward) })
}

// withoutOverwritten leaves out a field's value if it got another before anything was done with it.
func withoutOverwritten(moves []*move) []*move {
	var kept []*move
	for index, m := range moves {
		isOverwritten := false
		for at := index + 1; at < len(moves) && m.is(journey.Fill) && m.ops[0].Target != nil && moves[at].is(journey.Fill, journey.Select, journey.Tick, journey.Untick); at++ {
			if earlier := moves[at-1]; earlier.from.effects != earlier.to.effects || earlier.from.path != earlier.to.path {
				break
			}
			op := moves[at].ops[0]
			isOverwritten = isOverwritten || op.Kind == journey.Fill && op.How == "" && op.Target.String() == m.ops[0].Target.String()
		}
		if !isOverwritten {
			kept = append(kept, m)
		}
	}
	return kept
}

// withoutUnusedValues leaves out what was remembered for nothing.
func withoutUnusedValues(moves []*move) []*move {
	var kept []*move
	used := map[string]bool{}
	for _, m := range slices.Backward(moves) {
		if len(m.ops) == 1 && m.is(journey.Store) && !used[m.ops[0].Value()] {
			continue
		}
		for _, name := range m.ops.Variables() {
			used[name] = true
		}
		kept = append(kept, m)
	}
	slices.Reverse(kept)
	return kept
}
