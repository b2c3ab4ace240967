package agent_test

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"approxima/agent"
	"approxima/internal/journey"
)

// pins are the hashes of the built-in versions. Stored runs name them, so a version that has been released never changes.
var pins = map[string]string{
	"explore/v1": "6b71f48f92c7",
	"journey/v1": "0abe31351cfd",
	"journey/v2": "68697ea40bc7",
}

func TestBuiltInVersionsDoNotChange(t *testing.T) {
	unseen := maps.Clone(pins)
	for _, kind := range journey.AgentKinds {
		folders, _ := filepath.Glob(string(kind) + "/*")
		versions := agent.Versions(kind)
		if len(folders) != len(versions) {
			t.Errorf("%v are not all built in: name each folder v and a number", folders)
		}
		for _, version := range versions {
			delete(unseen, version.Name())
			if pin, isPinned := pins[version.Name()]; !isPinned {
				t.Logf("before releasing it, pin %q: %q", version.Name(), version.PromptHash())
			} else if pin != version.PromptHash() {
				t.Errorf("%s has the hash %s, not %s: make the change in a copy of its folder", version.Name(), version.PromptHash(), pin)
			}
			if _, faults := agent.Check(version); len(faults) > 0 || strings.Trim(version.Version[1:], "0123456789") != "" {
				t.Errorf("%s is misnamed, or has the faults %v", version.Name(), faults)
			}
		}
	}
	if len(unseen) > 0 {
		t.Errorf("%v are gone", unseen)
	}
}

// The prompt for conditions is in no version's folder. All versions use it, so to change it changes each of them.
func TestThePromptForConditionsDoesNotChange(t *testing.T) {
	const pin = "c76d641d8254"
	a := newApp(t, vagueSave)
	a.job.Journey.Steps = listOf(holding(`{"if": "the notes have come up, by the look of it"}`, holding(`{"log": "up"}`)))
	model := a.model(`condition {"checks": ["\"Notes\" is shown"], "answer": "yes"}`)
	a.expect(a.run(model), journey.Passed, "")
	if hash := fmt.Sprintf("%x", sha256.Sum256([]byte(model.requests[0].system)))[:len(pin)]; hash != pin {
		t.Errorf("it has the hash %s, not %s: make the new one a file of a new version", hash, pin)
	}
}

const (
	vagueSave = `<h1>Notes</h1><button onclick="did('save'); this.after('Kept')">Save</button>`
	saveIt    = `click {"ref": <button "Save">}`
	proveIt   = `done {"checks": [{"value": "Kept"}]}`
)

func TestARunUsesItsVersionAndNamesItEvenUncalled(t *testing.T) {
	a := newApp(t, vagueSave, "Keep the note somehow, so that it is not lost")
	a.job.Agent = journey.Agent{Kind: journey.JourneyAgent, Version: "brief", Prompts: map[string]string{"system.md": "Be brief."}}
	a.job.Journey.ShouldFail, a.job.NoSuggestions = true, true
	for _, model := range []*scripted{a.model(saveIt + "\n" + proveIt), a.model()} {
		result := a.run(model)
		a.expect(result, journey.Passed, "", "save")
		if result.Agent != "journey/brief" || result.PromptHash != agent.Complete(a.job.Agent).PromptHash() || result.Model != "local/scripted" || !result.ShouldFail {
			t.Errorf("got %+v", result)
		}
		// The audit is told from its prompt, which only the stable version has.
		if len(model.replies) > 0 && (model.requests[0].system != "Be brief." || len(model.audits) != 1) {
			t.Errorf("the model got %.200q, and %d audits", model.requests[0].system, len(model.audits))
		}
	}
}

func v2() journey.Agent { return agent.Versions(journey.JourneyAgent)[1] }

func picturesSent(model *scripted) string {
	var counts []int
	for _, sent := range model.requests {
		counts = append(counts, len(sent.pictures))
	}
	return fmt.Sprint(counts)
}

func TestV2SeesNoPictureUntilItAsks(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		version  journey.Agent
		replies  []string
		pictures string
	}{
		"v1":        {journey.Agent{}, []string{saveIt, proveIt}, "[1 1]"},
		"v2":        {v2(), []string{saveIt, proveIt}, "[0 0]"},
		"v2 asking": {v2(), []string{`screenshot {}`, saveIt, proveIt}, "[0 1 1]"},
	} {
		t.Run(name, func(t *testing.T) {
			a := newApp(t, vagueSave, "Keep the note somehow")
			a.job.Agent, a.job.NoSuggestions = c.version, true
			model := a.model(c.replies...)
			a.expect(a.run(model), journey.Passed, "", "save")
			first, isV2 := model.requests[0], name != "v1"
			if picturesSent(model) != c.pictures || slices.Contains(first.tools, "screenshot") != isV2 || (first.system != prompt(t, "system.md")) != isV2 {
				t.Errorf("got the pictures %s and the tools %v, under %.200q", picturesSent(model), first.tools, first.system)
			}
		})
	}
}

func TestV2PointsOnlyIntoAPictureThatItHasSeen(t *testing.T) {
	a := newApp(t, `<canvas width="800" height="400" onclick="did('hit'); this.after('Kept')"></canvas>`, "Choose the pin somehow")
	a.job.Agent, a.job.NoSuggestions = v2(), true
	const point = `click {"ref": <canvas>, "x": 90, "y": 90}`
	model := a.model("screenshot {}\n"+point, point+"\n"+proveIt)
	a.expect(a.run(model), journey.Passed, "", "hit")
	model.wasTold(1, "you have seen none")
}
