package heal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"approxima/internal/journey"
	"approxima/internal/project"
	"approxima/store"
)

// Named returns the changes that have the given ids.
func (o *Offer) Named(ids []string) ([]*Change, error) {
	var named []*Change
	for _, id := range ids {
		found := slices.DeleteFunc(slices.Clone(o.Changes), func(c *Change) bool { return c.ID() != id })
		if len(found) != 1 {
			return nil, fmt.Errorf("%s is not the id of one open suggestion. Run approxima heal without it to list them", journey.Quote(id))
		}
		if !slices.Contains(named, found[0]) {
			named = append(named, found[0])
		}
	}
	return named, nil
}

// Choice says what is to be written where.
type Choice map[*Place]*Change

// Choose takes the accepted changes and, with all, each other that leaves
// expectations alone and has no rival. It leaves out those that are being dismissed.
func (o *Offer) Choose(all bool, accepted, dismissed []*Change) (Choice, error) {
	choice := Choice{}
	for _, change := range accepted {
		if slices.Contains(dismissed, change) {
			return nil, fmt.Errorf("%s is both accepted and dismissed. Choose one", change.ID())
		}
		for _, place := range change.Places {
			if rival := choice[place]; rival != nil {
				return nil, fmt.Errorf("%s and %s are both for %s. Accept one of them", rival.ID(), change.ID(), place)
			}
			choice[place] = change
		}
	}
	for _, place := range o.places {
		open := slices.DeleteFunc(slices.Clone(place.Changes), func(c *Change) bool { return slices.Contains(dismissed, c) })
		if all && len(open) == 1 && !open[0].ChangesExpectation {
			choice[place] = open[0]
		}
	}
	return choice, nil
}

// Write changes the files, once it knows that all of them can be, and brings the
// recordings of jobs into line, in their lock files and in the store. It returns the files that it changed.
func (o *Offer) Write(ctx context.Context, choice Choice, jobs []journey.Job, db *store.Store) ([]string, error) {
	byFile := map[string][]*Place{}
	for place := range choice {
		byFile[place.Identity] = append(byFile[place.Identity], place)
	}
	identities, contents := slices.Sorted(maps.Keys(byFile)), map[string][]byte{}
	for _, identity := range identities {
		var rewordings []project.Rewording
		for _, place := range byFile[identity] {
			rewordings = append(rewordings, project.Rewording{Line: place.Line, Step: place.text, Steps: choice[place].Steps})
		}
		content, err := o.files[identity].Reworded(rewordings)
		if err := cmp.Or(err, o.files[identity].Writable()); err != nil {
			return nil, fmt.Errorf("nothing was written: %w", err)
		}
		contents[identity] = content
	}
	jobs = withOtherUsers(jobs, choice)
	var written []string
	var faults []error
	wordings := map[spot][]string{}
	for _, identity := range identities {
		if err := o.files[identity].Replace(contents[identity]); err != nil {
			faults = append(faults, err)
			continue
		}
		written = append(written, byFile[identity][0].Name)
		for _, place := range byFile[identity] {
			wordings[place.spot] = choice[place].Steps
		}
	}
	for _, job := range jobs {
		reworded, sources := project.Reword(job.Journey, func(step journey.Step) []string { return wordings[o.spotOf(step)] })
		if slices.Contains(sources, -1) {
			faults = append(faults, moveRecordings(ctx, job, reworded, sources, db))
		}
	}
	return written, errors.Join(faults...)
}

// withOtherUsers adds the rest of the project's journeys if a skill is to change, since their recordings may hold its steps.
func withOtherUsers(jobs []journey.Job, choice Choice) []journey.Job {
	if !slices.ContainsFunc(slices.Collect(maps.Keys(choice)), func(place *Place) bool { return place.Skill != "" }) {
		return jobs
	}
	var files, roots []string
	for _, job := range jobs {
		if files = append(files, job.Journey.File); job.Root != "" && !slices.Contains(roots, job.Root) {
			roots = append(roots, job.Root)
		}
	}
	all, _ := project.Load(slices.Concat(files, roots), project.Options{JourneysOnly: true}) // What does not load is not run either.
	return all
}

// moveRecordings drops those of the reworded steps. The others may have new keys, which count the like steps before them.
func moveRecordings(ctx context.Context, job journey.Job, reworded journey.Journey, sources []int, db *store.Store) error {
	moved := func(recordings map[string]journey.Recording) map[string]journey.Recording {
		kept := map[string]journey.Recording{}
		for _, mobile := range []bool{false, true} {
			old := job.Journey.RecordingKeysOn(mobile)
			for index, key := range reworded.RecordingKeysOn(mobile) {
				if sources[index] < 0 {
					continue
				}
				if recording, found := recordings[old[sources[index]]]; found {
					recording.Key = key
					kept[key] = recording
				}
			}
		}
		return kept
	}
	if job.Recordings != nil {
		if _, err := project.WriteLock(reworded, moved(job.Recordings)); err != nil {
			return err
		}
	}
	owner := project.Owner(job.Journey)
	stored, err := db.Recordings(ctx, owner)
	if err != nil {
		return err
	}
	kept := moved(stored)
	return db.SaveRecordings(ctx, owner, journey.Recorded{Made: slices.Collect(maps.Values(kept))}, slices.Collect(maps.Keys(kept)))
}

// Dismiss keeps changes from returning: in the store, and in the lock files that
// hold their steps, for runs elsewhere. It updates the recordings of jobs, and returns those lock files.
func (o *Offer) Dismiss(ctx context.Context, changes []*Change, jobs []journey.Job, db *store.Store) ([]string, error) {
	dismissed := map[spot]*Change{}
	for _, change := range changes {
		for _, place := range change.Places {
			if err := db.DismissInFile(ctx, place.Identity, change.ID()); err != nil {
				return nil, err
			}
			dismissed[place.spot] = change
		}
	}
	var written []string
	for _, job := range jobs {
		isChanged, steps := false, job.Journey.Recordable()
		for index, key := range job.Journey.AllRecordingKeys() {
			recording, isLocked := job.Recordings[key]
			if change := dismissed[o.spotOf(steps[index%len(steps)])]; isLocked && change != nil && (recording.Review == nil || slices.Equal(recording.Review.Steps, change.Steps)) {
				recording.Review = &journey.Review{Steps: change.Steps, Dropped: true, Reason: "It was dismissed."}
				job.Recordings[key], isChanged = recording, true
			}
		}
		if isChanged {
			if _, err := project.WriteLock(job.Journey, job.Recordings); err != nil {
				return written, err
			}
			written = append(written, project.LockPathOf(job.Journey))
		}
	}
	return written, nil
}

// LoadDismissed tells each job what has been dismissed in its file and its skills' files.
func LoadDismissed(ctx context.Context, jobs []journey.Job, db *store.Store) error {
	byIdentity, err := db.DismissedInFiles(ctx)
	if err != nil || len(byIdentity) == 0 {
		return err
	}
	for i, job := range jobs {
		seen := map[string]bool{}
		for _, step := range job.Journey.Recordable() {
			if file := step.Origin.File; !seen[file] {
				seen[file], jobs[i].Dismissed = true, append(jobs[i].Dismissed, byIdentity[project.Identity(file)]...)
			}
		}
	}
	return nil
}
