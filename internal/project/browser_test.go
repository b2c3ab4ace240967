package project

import (
	"slices"
	"strings"
	"testing"

	"approxima/internal/journey"
)

func withBrowsers(listed string) files {
	return files{"approxima.yaml": "browsers:\n" + listed, "a.yaml": "goal: A"}
}

func TestAJobGetsTheRemoteBrowserThatItNames(t *testing.T) {
	project := withBrowsers("  Cloud: wss://browsers.test?token=$KEY\n  grid: http://ann:$KEY@$HOST:4444\n  whole: $WHOLE\n  unused: ws://a.test?token=$UNSET")
	variables := map[string]string{"KEY": "k3y &/@#", "HOST": "grid.test", "WHOLE": "wss://a.test?token=a%20b"}
	for name, want := range map[string]journey.RemoteBrowser{
		"cloud":    {Name: "Cloud", Address: "wss://browsers.test?token=k3y%20%26%2F%40%23"},
		"grid":     {Name: "grid", Address: "http://ann:k3y%20%26%2F%40%23@grid.test:4444"},
		"whole":    {Name: "whole", Address: variables["WHOLE"]},
		"chromium": {},
	} {
		job := project.job(t, Options{Browser: name, Variables: variables})
		if job.Browser != want || strings.Contains(want.Address, "k3y") != slices.Contains(job.Secrets, "KEY") {
			t.Errorf("%s is %+v, with the secrets %v", name, job.Browser, job.Secrets)
		}
	}
}

func TestARemoteBrowserThatCannotWorkIsRefusedWithoutItsAddress(t *testing.T) {
	for listed, want := range map[string]string{
		"  cloud: a.test?token=t0ken":                  "no ws, wss, http or https URL",
		"  cloud: wss://a.test/playwright?token=t0ken": "Playwright's protocol",
		"  my cloud: wss://a.test?token=t0ken":         "cannot name a browser",
		"  cloud: wss://a.test?key=t0ken&b=$UNSET":     "UNSET",
		"  cloud: $WHOLE":                              "cannot be used",
	} {
		_, err := withBrowsers(listed).load(Options{Browser: "cloud", Variables: map[string]string{"WHOLE": "ftp://a.test?token=t0ken"}})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "t0ken") {
			t.Errorf("%s: got %v, want %q", listed, err, want)
		}
	}
}
