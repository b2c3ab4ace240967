package workspace

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/project"
)

func (b *bench) parsed(text string) catalog.Document {
	b.t.Helper()
	return got(project.ReadDocument("Nested.yaml", []byte(text)))(b.t)
}

func (b *bench) textOf(entry catalog.Entry) string {
	b.t.Helper()
	return string(project.RenderDocument(got(b.Entry(b.t.Context(), entry.ID))(b.t).Document))
}

func (b *bench) record(entry catalog.Entry) {
	b.t.Helper()
	recordings, expanded := map[string]journey.Recording{}, b.selected(entry).Expanded
	for index, key := range expanded.RecordingKeys() {
		recordings[key] = journey.Recording{Key: key, Step: fmt.Sprint(index), Plan: journey.Plan{{Kind: journey.Open, Values: []string{"/"}}}}
	}
	must(b.t, b.putRecordings(b.t.Context(), entry.ID, recordings))
}

// recorded says which step each recording was made for, by its index then.
func (b *bench) recorded(entry catalog.Entry) (steps []string) {
	b.t.Helper()
	recordings := got(b.store.Recordings(b.t.Context(), entry.ID))(b.t)
	for _, key := range b.selected(entry).Expanded.RecordingKeys() {
		steps = append(steps, recordings[key].Step)
	}
	return steps
}

func TestASkillIsFollowedIntoFormsAndTheCleanUp(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	skill := b.skill("Tidy", "Tidy the shelf")
	entry := b.create(catalog.Journey, b.parsed("steps:\n- repeat: 2\n  steps: [{skill: Tidy, with: {A: 1}}]\nafter: [skill: Tidy]"))
	b.record(entry)
	got(b.SaveEntry(ctx, skill.ID, 1, document("Sweep", "Tidy the shelf"), ""))(t)
	equal(t, strings.Count(b.textOf(entry), "skill: Sweep"), 2)
	equal(t, b.recorded(entry), []string{"0", "1", "2"})
	equal(t, len(got(b.skillUsers(ctx, b.app))(t)[skill.ID]), 1)

	cycle := b.parsed("name: Sweep\nsteps:\n- if: It is dusty\n  else: [skill: Sweep]")
	cycle.Steps[0].Form.Else = slices.Insert(cycle.Steps[0].Form.Else, 0, catalog.Step{})
	invalid(t, errorOf(b.SaveEntry(ctx, skill.ID, 2, cycle, "")), "steps.0.else.1", "uses itself")
	invalid(t, errorOf(b.SaveEntry(ctx, skill.ID, 2, b.parsed("steps: [Reload]\nafter: [Reload]"), "")), "after", "clean up")
}

func TestADraftIsReadInItsOwnShape(t *testing.T) {
	b := newBench(t)
	b.skill("Two", "Go to /$WHO", "Tidy the shelf")
	d := b.parsed(`steps:
- each: [a, b]
  steps:
  - {skill: Two, with: {WHO: $ITEM}}
  - if: The "Save" button is visible
    then: [Go to /$WHO]
    else: [{script: python, code: print("$NONE")}]
expect: The page shows "Done"
after: [skill: Gone, Reload]`)
	d.Steps[0].Form.Steps = slices.Insert(d.Steps[0].Form.Steps, 0, catalog.Step{})
	d.After = append(d.After, catalog.Step{Form: &catalog.Form{Fields: []byte(`{"log": ""}`)}})
	read := got(b.Read(t.Context(), catalog.Draft{AppID: b.app, Document: d}))(t)
	loop := read.Steps[0]
	skill, branch := loop.Steps[1], loop.Steps[2]
	equal(t, []any{loop.By, loop.Stores, loop.Problem}, []any{journey.ByLiteral, []string{"ITEM"}, ""})
	equal(t, []any{skill.By, skill.Count, skill.Problem, branch.First}, []any{journey.ByModel, 2, "", 2})
	holds(t, branch.Steps[0].Problem, "Unknown variable $WHO")
	equal(t, []any{branch.Else[0].NeedsScripts, branch.Else[0].Problem}, []any{true, ""})
	holds(t, read.After[0].Problem, `"Gone"`)
	equal(t, []int{read.Expect.First, read.After[1].First}, []int{1, 2})
	holds(t, read.After[2].Problem, "log needs a text")
}

func TestAJobHasWhatItsFormsNeed(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	b.set(catalog.Variable{Name: "TOKEN", Value: "s3cret-token", Secret: true})
	for _, name := range []string{"rows.csv", "seed.py", "other.png"} {
		must(t, b.PutFile(ctx, b.app, name, []byte("NAME\nlamp\n")))
	}
	jobOf := func(text string, options catalog.RunOptions) (journey.Job, error) {
		return b.Job(ctx, b.app, got(b.Expand(ctx, catalog.Draft{AppID: b.app, Document: b.parsed(text)}))(t), options)
	}
	job := got(jobOf("steps:\n- each: {csv: rows.csv}\n  steps: [Go to /$NAME]\nafter: [{script: python, file: seed.py}]", catalog.RunOptions{}))(t)
	equal(t, slices.Sorted(maps.Keys(job.Files)), []string{"rows.csv", "seed.py"})
	for _, step := range []string{"{request: GET /, headers: {X-Key: $TOKEN}}", "{sql: SELECT 1, database: $TOKEN}", "{script: javascript, code: a, secrets: [TOKEN]}"} {
		text := "steps:\n- repeat: 1\n  steps: [" + step + "]"
		invalid(t, errorOf(jobOf(text, catalog.RunOptions{URL: "https://elsewhere.test"})), "url", "uses the secret TOKEN")
	}
	equal(t, []bool{mentions(b.parsed("steps: [{repeat: 1, steps: [{request: GET /, json: {a: Lamp}}]}]"), "lamp"), mentions(b.parsed("steps: [log: a]"), "lamp")}, []bool{true, false})
}

func TestASuggestionOnANestedStepIsAccepted(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	const text = "steps:\n- repeat: 2\n  steps: [Click Next, Click Next]\n- Reload\nafter: [Go back]"
	entry := b.create(catalog.Journey, b.parsed(text))
	b.record(entry)
	finding := b.finding(entry, "default", rename(1, "Click Again"))
	finding.Result.Suggestions = append(finding.Result.Suggestions, journey.Suggestion{Inner: 3, Step: "Click Next", Steps: []string{"Click On", "Click Up"}, Kind: journey.Renamed})
	must(t, b.TakeSuggestions(ctx, finding))
	got(b.SaveEntry(ctx, entry.ID, 1, b.parsed(strings.Replace(text, "[Click", "[Go forward, Click", 1)), ""))(t)
	b.wantOpen(entry, "1 Click Again", "10001 Click On, Click Up")
	got(b.AcceptSuggestion(ctx, b.openOn(entry)[1].ID, catalog.Accepting{}))(t)
	holds(t, b.textOf(entry), "      - Go forward\n      - Click On\n      - Click Up\n      - Click Next\n  - Reload\n")
	b.wantOpen(entry, "1 Click Again")
	equal(t, b.recorded(entry), []string{"0", "1", "2", "", "", "", "4"})
}
