package agent

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
	"unicode"

	"approxima/internal/compare"
	"approxima/internal/journey"
	"approxima/internal/secret"
)

// draft is a suggestion that the engine's own rules allow. A review may still drop it.
type draft struct {
	journey.Suggestion
	// isPlain says that only the name of something acted on differs, which needs no review.
	isPlain bool
	review  *journey.Review
}

// suggest runs once the verdict is settled, and once the last secret is known.
func (r *run) suggest(ctx context.Context) {
	if r.job.NoSuggestions {
		return
	}
	var drafts, unreviewed []*draft
	keys := r.job.Journey.RecordingKeys()
	isTaught := slices.ContainsFunc(r.result.Steps, func(step journey.StepResult) bool { return step.By == journey.ByModel })
	for _, s := range r.reached {
		// In a loop, the first round that has something to say speaks for the others.
		if slices.ContainsFunc(drafts, func(d *draft) bool { return keys[cmp.Or(d.Inner, d.Index)] == s.key() }) {
			continue
		}
		earlier := r.job.Recordings[s.key()].Review
		if earlier == nil && !isTaught && s.result.Healed == "" && s.renamed == nil {
			continue
		}
		d := s.draft()
		if d == nil || slices.Contains(r.job.Dismissed, d.ID()) {
			continue
		}
		if s.path() != "" {
			d.Inner = slices.Index(keys, s.key())
		}
		if drafts = append(drafts, d); earlier != nil && slices.Equal(earlier.Steps, d.Steps) {
			d.review = earlier
		} else {
			unreviewed = append(unreviewed, d)
		}
	}
	if isTaught && len(unreviewed) > 0 && !strings.HasPrefix(r.result.Reason, modelError) {
		began := time.Now()
		r.review(ctx, unreviewed)
		r.result.ReviewMS = time.Since(began).Milliseconds()
	}
	for _, d := range drafts {
		if d.review != nil {
			r.recordReview(keys[cmp.Or(d.Inner, d.Index)], d.review)
			if d.Reviewed = true; d.review.Reason != "" {
				d.Reason = d.review.Reason
			}
		}
		if d.review == nil && d.isPlain || d.review != nil && !d.review.Dropped {
			r.result.Suggestions = append(r.result.Suggestions, d.Suggestion)
		}
	}
}

// recordReview lets later replays report a suggestion, or keep quiet about it, with no model.
func (r *run) recordReview(key string, review *journey.Review) {
	if made := slices.IndexFunc(r.recorded.Made, func(recording journey.Recording) bool { return recording.Key == key }); made >= 0 {
		r.recorded.Made[made].Review = review
	} else if replayed, found := r.job.Recordings[key]; found && replayed.Review != review && !slices.Contains(r.recorded.Dropped, key) {
		replayed.Review = review
		r.recorded.Made = append(r.recorded.Made, replayed)
	}
}

// draft returns nil if the step has no better wording.
func (s *step) draft() *draft {
	// A step that spells out a password could be neither shown nor found again by its text.
	if s.Form != nil || s.job.Journey.IsTask(s.index) || s.Implied || s.options.Redactor.Redact(s.Text) != s.Text {
		return nil
	}
	readings, refusal := s.ownReadings()
	var d *draft
	switch {
	case s.renamed != nil:
		if d = s.draftRename(readings, s.renamed); d != nil && !d.isPlain {
			return nil
		}
	case s.result.Status == journey.Failed && s.result.Suggestion != "":
		d = s.draftRewording(readings)
	case s.result.Status != journey.Passed || s.isUnrecordable || len(s.done) == 0:
	case refusal != nil && s.seat != nil && s.seat.bound > 0:
		// What the model made of one round's item need not be what the words mean in the next.
	case refusal != nil:
		d = s.draftPrecise()
	case s.result.Healed != "":
		d = s.draftRename(readings, s.done)
	}
	if d == nil || slices.Equal(d.Steps, []string{s.Text}) || (s.Closing || s.isExpectation()) && len(d.Steps) > 1 || !s.mayBeWritten(d.Steps) {
		return nil
	}
	d.Index, d.Origin, d.Step, d.Picture = s.index, s.Origin, s.Text, s.pictureFor(d.Kind)
	d.Saves = journey.Saving{DurationMS: s.waited.Milliseconds()}
	if s.result.By == journey.ByModel {
		d.Saves = journey.Saving{ModelCalls: s.result.ModelCalls, CostUSD: s.result.Usage.CostUSD, DurationMS: s.result.DurationMS}
	}
	return d
}

// mayBeWritten reports whether steps are read with no model, keep the step's variables, and hold no value of any.
func (s *step) mayBeWritten(steps []string) bool {
	all, own := strings.Join(steps, " "), journey.VariablesIn(s.Text)
	used := journey.VariablesIn(all)
	// A remembered value has a name only while the recording that stores it lasts.
	isForeign := func(name string) bool {
		_, isGiven := s.job.Variables[name]
		return !slices.Contains(own, name) && (slices.Contains(s.stored, name) || !isGiven && !slices.Contains(journey.BuiltInVariables, name))
	}
	if s.options.Redactor.Redact(all) != all || strings.ContainsFunc(all, unicode.IsControl) ||
		slices.ContainsFunc(used, isForeign) || slices.ContainsFunc(own, func(name string) bool { return !slices.Contains(used, name) }) {
		return false
	}
	for _, text := range steps {
		readings, refusal := s.read(text)
		if refusal != nil || slices.ContainsFunc(readings[0], s.givesAway) {
			return false
		}
	}
	return true
}

// givesAway reports whether an op spells out a variable's value or a password that the step's own words do not.
func (s *step) givesAway(op journey.Op) bool {
	if op.Kind == journey.Fill && op.Target != nil && secret.NamesPassword(op.Target.Name) && len(journey.VariablesIn(op.Value())) == 0 {
		return true
	}
	found := false
	op.Rewritten(func(text string) string {
		words := journey.VariablePattern.ReplaceAllString(text, " ")
		for _, value := range s.variables {
			found = found || len(value) >= shortestSlot && len(value) <= len(words) && compare.Mentions(words, value) && !compare.Mentions(s.Text, value)
		}
		return text
	})
	return found
}

// pictureFor shows a renamed element before it was used, and anything else once the step was over.
func (s *step) pictureFor(kind journey.SuggestionKind) string {
	if s.result.Status != journey.Passed {
		return s.run.result.Screenshot
	}
	picture := ""
	for _, evidence := range s.result.Evidence {
		if kind == journey.Renamed && evidence.Before != "" {
			return evidence.Before
		}
		if evidence.Picture != "" {
			picture = evidence.Picture
		}
	}
	return picture
}

// noteRename looks for the element of a literal op that may not be healed, by
// the signals of an earlier pass. It touches nothing, and the step still fails.
func (s *step) noteRename(ctx context.Context, missed *miss) {
	earlier, position := s.job.Recordings[s.key()], len(s.done)
	if s.job.NoSuggestions || !earlier.Literal || missed.kind != journey.TargetMissing || position >= len(earlier.Plan) {
		return
	}
	resolved, err := s.resolve(earlier.Plan[position])
	if err != nil || resolved.Kind != missed.pending[0].Kind || resolved.Target == nil || resolved.Target.Signals == nil {
		return
	}
	if found, err := s.page.Relocate(ctx, resolved); err == nil && found != nil {
		s.renamed = slices.Clone(earlier.Plan)
		s.renamed[position].Target = s.slotted(journey.Op{Target: found}, true).Target
	}
}
