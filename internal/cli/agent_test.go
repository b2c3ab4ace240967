package cli

import "testing"

func TestAStoredVersionRunsOnItsServerAndBesideIt(t *testing.T) {
	m := newMachine(t)
	s := m.serve("--data", "served")
	s.addDesk("Desk", soundJourney)
	s.call("POST /agents/journey", `{"version": "here", "model": "local/own"}`)
	s.call("POST /agents/journey", `{"version": "there"}`)

	remotely := []string{"run", "--server", s.url, "--suite", "green", "--json", "report.json", "--agent"}
	m.start(append(remotely, "there")...).exits(exitPassed, "1 passed")
	m.wantJSON(m.read("report.json"), "journeys.0.agent", "journey/there")
	m.start(append(remotely, "v0")...).exits(exitBadInput, "Its versions are v1, v2.*here, there")

	m.start("export", "--data", "served", "project").exits(exitPassed, "")
	m.start("run", "--data", "served", "--agent", "here", "--model-url", s.url, "--json", "report.json", "project").exits(exitPassed, "1 passed")
	m.wantJSON(m.read("report.json"), "journeys.0.[agent,model]", `["journey/here","local/own"]`)
	m.wantJSON(s.call("GET /agents/journey/here", "").Raw, "frozen", "true")
}
