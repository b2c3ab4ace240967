package workspace

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/llm"
)

const stepAgent = journey.JourneyAgent

func saying(text string) catalog.AgentChanges {
	return catalog.AgentChanges{Prompts: map[string]string{"system.md": text}}
}

func (b *bench) copyAgent(name string, changes catalog.AgentChanges) (catalog.AgentVersion, error) {
	return b.CreateAgentVersion(b.t.Context(), stepAgent, catalog.AgentCopy{Version: name, AgentChanges: changes})
}

func TestOneVersionIsStableAndAtMostOneBeta(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	roles := func(want string) {
		t.Helper()
		var have []string
		for _, version := range got(b.AgentVersions(ctx, stepAgent))(t) {
			if version.Role != "" {
				have = append(have, version.Version+" "+version.Role)
			}
		}
		equal(t, strings.Join(have, ", "), want)
	}
	equal(t, got(b.AgentVersion(ctx, stepAgent, catalog.Beta))(t).BuiltIn, true)
	got(b.copyAgent("brief", saying("Be brief.")))(t)
	refused(t, errorOf(b.Promote(ctx, stepAgent, "brief")), "beta first")
	refused(t, errorOf(b.MakeBeta(ctx, stepAgent, "v1")), "is the stable")
	got(b.MakeBeta(ctx, stepAgent, "brief"))(t)
	roles("v1 stable, brief beta")
	refused(t, b.DeleteAgentVersion(ctx, stepAgent, "brief"), "is the beta")

	got(b.Promote(ctx, stepAgent, "brief"))(t)
	refused(t, errorOf(b.Promote(ctx, stepAgent, "brief")), "already")
	roles("v1 beta, brief stable")
	equal(t, got(b.jobOf(catalog.RunOptions{}, "Reload"))(t).Agent.Prompts["system.md"], "Be brief.")
	equal(t, got(b.jobOf(catalog.RunOptions{Agent: "journey/v2"}, "Reload"))(t).Agent.Version, "v2")
	invalid(t, errorOf(b.Select(ctx, catalog.Request{AppID: b.app, RunOptions: catalog.RunOptions{Agent: "v0"}})), "agent", "v1, v2")

	refused(t, errorOf(b.EndBeta(ctx, stepAgent, "brief")), "not the beta")
	got(b.EndBeta(ctx, stepAgent, "v1"))(t)
	roles("brief stable")
	notFound(t, errorOf(b.AgentVersion(ctx, stepAgent, catalog.Beta)))
	notFound(t, errorOf(b.AgentVersions(ctx, "travel")))
}

func TestAVersionIsChangedOnlyUntilARunTakesIt(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	original := got(b.AgentVersion(ctx, stepAgent, "v2"))(t)
	copied := got(b.CreateAgentVersion(ctx, stepAgent, catalog.AgentCopy{Version: "mine", From: "v2"}))(t)
	equal(t, copied.PromptHash, original.PromptHash)
	named := catalog.RunOptions{Agent: "mine"}
	equal(t, got(b.SessionJob(ctx, b.app, journey.Journey{}, named))(t).Agent.Version, "mine")
	saved := got(b.SaveAgentVersion(ctx, stepAgent, "mine", saying("One\r\nTwo")))(t)
	equal(t, saved.Prompts["system.md"], "One\nTwo")
	equal(t, saved.Prompts[journey.SettingsFile], original.Prompts[journey.SettingsFile])
	equal(t, got(b.AgentVersion(ctx, stepAgent, "v2"))(t), original)

	equal(t, got(b.jobOf(named, "Reload"))(t).Agent, saved.Agent)
	refused(t, errorOf(b.SaveAgentVersion(ctx, stepAgent, "mine", saying("Three"))), "has run")
	refused(t, b.DeleteAgentVersion(ctx, stepAgent, "mine"), "has run")
	refused(t, errorOf(b.SaveAgentVersion(ctx, stepAgent, "v1", saying("Three"))), "built in")

	got(b.copyAgent("spare", catalog.AgentChanges{}))(t)
	must(t, b.DeleteAgentVersion(ctx, stepAgent, "spare"))
	notFound(t, b.DeleteAgentVersion(ctx, stepAgent, "spare"))
}

func TestOnlyAGoalTakesTheExplorer(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	got(b.CreateAgentVersion(ctx, journey.ExploreAgent, catalog.AgentCopy{Version: "bold", AgentChanges: catalog.AgentChanges{Model: new("openai/large")}}))(t)
	got(b.MakeBeta(ctx, journey.ExploreAgent, "bold"))(t)
	got(b.Promote(ctx, journey.ExploreAgent, "bold"))(t)
	got(b.jobOf(catalog.RunOptions{}, "Reload"))(t)
	equal(t, got(b.AgentVersion(ctx, journey.ExploreAgent, "bold"))(t).Frozen, false)

	job := got(b.Job(ctx, b.app, journey.Journey{Goal: "Buy a lamp"}, catalog.RunOptions{}))(t)
	equal(t, []string{job.Explorer.Name(), job.Agent.Name(), got(b.ModelFor(ctx, job))(t).Name()}, []string{"explore/bold", "journey/v1", "openai/large"})
	equal(t, got(b.AgentVersion(ctx, journey.ExploreAgent, "bold"))(t).Frozen, true)
}

func TestNoEditComesBetweenARunAndItsVersion(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	for round := range 20 {
		name := fmt.Sprint("round-", round)
		got(b.copyAgent(name, saying("Before")))(t)
		var editor sync.WaitGroup
		editor.Go(func() { _, _ = b.SaveAgentVersion(ctx, stepAgent, name, saying("After")) })
		taken := got(b.TakeAgent(ctx, stepAgent, name))(t)
		editor.Wait()
		equal(t, got(b.AgentVersion(ctx, stepAgent, name))(t).PromptHash, taken.PromptHash())
	}
}

func TestAgentVersionsAreChecked(t *testing.T) {
	b := newBench(t)
	got(b.copyAgent("v2-short", catalog.AgentChanges{}))(t)
	for _, name := range []string{"", "v7", "V7", "beta", "v2-short", "a/b", "..", "a+b", strings.Repeat("a", 41)} {
		invalid(t, errorOf(b.copyAgent(name, catalog.AgentChanges{})), "version", "")
	}
	for _, text := range []string{" \n", "\xff", strings.Repeat("a", 64<<10+1)} {
		invalid(t, errorOf(b.copyAgent("new", saying(text))), "prompts.system.md", "")
	}
	for field, changes := range map[string]catalog.AgentChanges{
		"prompts.sytem.md":      {Prompts: map[string]string{"sytem.md": "Be brief."}},
		"prompts.settings.yaml": {Prompts: map[string]string{journey.SettingsFile: "screenshots: never"}},
		"model":                 {Model: new("openai")},
		"note":                  {Note: new(strings.Repeat("a", maxNoteLength+1))},
	} {
		invalid(t, errorOf(b.copyAgent("new", changes)), field, "")
	}
	invalid(t, errorOf(b.CreateAgentVersion(t.Context(), stepAgent, catalog.AgentCopy{Version: "new", From: "v0"})), "from", "v2-short")
}

func TestAVersionsModelGetsOnlyItsOwnProvidersKey(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	savedURL, savedKeys := provider(t, 200)
	otherURL, otherKeys := provider(t, 400)
	modelOf := func(name string) llm.Model {
		return got(b.ModelFor(ctx, journey.Job{Agent: journey.Agent{Kind: stepAgent, Version: "mine", Model: name}}))(t)
	}
	ask := func(name string) error {
		return errorOf(modelOf(name).Start("", nil).Send(ctx, llm.Input{Parts: []llm.Part{{Text: "Say OK."}}}))
	}
	b.env["OPENAI_BASE_URL"] = otherURL
	got(b.SaveModel(ctx, catalog.ModelSettings{Model: "local/small", URL: savedURL, Key: "saved", Price: "1/1/1"}))(t)
	equal(t, modelOf("").Name(), "local/small")
	equal(t, []bool{modelOf("local/small").Priced(), modelOf("local/large").Priced()}, []bool{true, false})
	must(t, ask("local/large"))
	equal(t, <-savedKeys, "saved")

	holds(t, fmt.Sprint(ask("openai/large")), "journey/mine uses openai/large, which is not set up")
	b.env["OPENAI_API_KEY"] = "from-env"
	for _, flags := range []llm.Config{{}, {Model: "local/small", BaseURL: savedURL}} {
		b.options.Model = flags
		_ = ask("openai/large")
		equal(t, []int{len(savedKeys), len(otherKeys)}, []int{0, 1})
		equal(t, <-otherKeys, "from-env")
	}
}

func TestAVersionsOwnModelCounts(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	equal(t, got(b.CanCall(ctx, stepAgent))(t), false)
	got(b.copyAgent("own", catalog.AgentChanges{Model: new("openai/unheard-of")}))(t)
	got(b.MakeBeta(ctx, stepAgent, "own"))(t)
	got(b.Promote(ctx, stepAgent, "own"))(t)
	equal(t, got(b.CanCall(ctx, stepAgent))(t), false)

	b.env["OPENAI_API_KEY"] = "from-env"
	got(b.SaveModel(ctx, catalog.ModelSettings{Model: "local/small", URL: "http://localhost:1", Price: "1/1/1"}))(t)
	equal(t, got(b.UnpricedModels(ctx))(t), []string{"openai/unheard-of"})
	b.options.Model = llm.Config{Model: "anthropic/without-a-key"}
	equal(t, []bool{got(b.CanCall(ctx, stepAgent))(t), got(b.CanCall(ctx, journey.ExploreAgent))(t)}, []bool{true, false})
}
