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
		"  cloud: 'wss://a.test?key=t0ken":             "never closed",
		"  wss://a.test?key=t0ken":                     "browsers",
		"  - wss://a.test?key=t0ken":                   "browsers",
		"  cloud: $WHOLE":                              "cannot be used",
	} {
		_, err := withBrowsers(listed).load(Options{Browser: "cloud", Variables: map[string]string{"WHOLE": "ftp://a.test?token=t0ken"}})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "t0ken") {
			t.Errorf("%s: got %v, want %q", listed, err, want)
		}
	}
}

func TestATokenTypedInABrowsersAddressIsNotWrittenAgain(t *testing.T) {
	for typed, want := range map[string]string{
		"wss://a.test?token=t0ken&headless=true&region=$REGION": "wss://a.test?token=$CLOUD_BROWSER_TOKEN&headless=true&region=$REGION",
		"http://ann:t0ken%40@$REGION:4444/wd/hub":               "http://ann:$CLOUD_BROWSER_PASSWORD@$REGION:4444/wd/hub",
		"wss://t0ken@a.test/t0ken-of-some-length":               "wss://$CLOUD_BROWSER_USER@a.test/$CLOUD_BROWSER_PATH",
		"wss://a.test?caps=%7B%22key%22%3A%22t0ken%22%7D":       "wss://a.test?caps=$CLOUD_BROWSER_CAPS",
	} {
		text := []byte("browsers:\n  cloud: " + typed + "\n")
		settings, err := ReadSettings(SettingsName, text)
		written := string(RenderSettings(Settings{Variables: settings.Variables}, text))
		if err != nil || strings.Contains(written, "t0ken") || !strings.Contains(written, want) {
			t.Fatalf("%s is written as %q, %v", typed, written, err)
		}
		options := Options{Browser: "cloud", Variables: settings.TypedSecrets}
		options.Variables["REGION"] = "eu"
		got := files{SettingsName: written, "a.yaml": "goal: A"}.job(t, options).Browser.Address
		if got != strings.ReplaceAll(typed, "$REGION", "eu") {
			t.Errorf("with its secrets, %s has become %s", typed, got)
		}
	}
}

func TestAnAddressInPlaceOfAPathIsNotRepeated(t *testing.T) {
	_, err := Load([]string{"wss://a.test?token=t0ken"}, Options{})
	if err == nil || strings.Contains(err.Error(), "t0ken") || !strings.Contains(err.Error(), "--browser") {
		t.Errorf("got %v", err)
	}
}
