package agent_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"approxima/internal/journey"
)

const uploadPage = `<label>Report <input type="file" onchange="this.files[0].text().then(text => { did(this.files[0].name + '=' + text); document.body.append(' Sent ' + text); })"></label>`

func confinedApp(t *testing.T, steps ...string) *app {
	a := newApp(t, uploadPage, steps...)
	a.job.Confined, a.job.Timeout = true, 10*time.Second
	a.job.Files = map[string][]byte{"journeys/near.txt": []byte("beside"), "near.txt": []byte("shadowed"), "files/confined.txt": []byte("root")}
	for i := range a.job.Journey.Steps {
		a.job.Journey.Steps[i].Origin.File = "journeys/upload.yaml"
	}
	return a
}

func TestConfinedUploadsComeFromTheJob(t *testing.T) {
	a := confinedApp(t, `Upload "near.txt"`, `I see "Sent beside"`, `Upload "files/confined.txt"`, `I see "Sent root"`)
	result := a.run(nil)
	a.expect(result, journey.Passed, "", "near.txt=beside", "confined.txt=root")
	if caption := result.Steps[0].Evidence[0].Caption; caption != `Upload "near.txt"` {
		t.Errorf("the caption is %s", caption)
	}
	if left, _ := filepath.Glob(filepath.Join(os.TempDir(), "approxima-upload-*", "confined.txt")); len(left) > 0 {
		t.Errorf("%s was left behind", left)
	}
}

func TestConfinedJobReadsNoFileOfTheMachine(t *testing.T) {
	file := filepath.Join(t.TempDir(), "private.txt")
	if err := os.WriteFile(file, []byte("private"), 0o600); err != nil {
		t.Fatal(err)
	}
	a := confinedApp(t, "")
	address := "file://" + filepath.ToSlash(file)
	say := func(text string) { a.job.Journey.Steps[0].Text = text }
	for _, name := range []string{file, strings.Repeat("../", 20) + file[1:], "../confined_test.go"} {
		say(`Upload "` + name + `"`)
		a.expect(a.run(nil), journey.Indeterminate, "add it to the app's files")
	}
	say(`Hand in ` + file + ` somehow`)
	a.refuses(`upload {"files": ["`+file+`"]}`, "add it to the app")
	a.refuses(`navigate {"url": "`+address+`"}`, "may not open")

	a.job.Variables = map[string]string{"ADDRESS": address}
	key := a.job.Journey.RecordingKeys()[0]
	a.recordings[key] = journey.Recording{Key: key, Plan: journey.Plan{{Kind: journey.Upload, Values: []string{file}}}}
	a.expect(a.run(nil), journey.Indeterminate, "add it to the app's files")
	// The app's own host gets the address past the rule about hosts.
	a.recordings[key] = journey.Recording{Key: key, Plan: journey.Plan{{Kind: journey.Open, Values: []string{"file://127.0.0.1" + file}}}}
	a.expect(a.run(nil), journey.Indeterminate, "no http or https address")
	say(`Go to the URL $ADDRESS`)
	a.expect(a.run(nil), journey.Indeterminate, "no http or https address")
	for _, a.job.Journey.Start = range []string{address, "view-source:" + address} {
		a.expect(a.run(nil), journey.Indeterminate, "no http or https address")
	}
}

func TestEachOpIsCaptionedAndThenEvidenced(t *testing.T) {
	a := newApp(t, `<button onclick="this.after('Saved')">Save</button>`, `Click "Save" and verify that "Saved" is shown`, `I see "Sent"`)
	a.expect(a.run(nil), journey.Failed, "Sent")
	var told []string
	for _, event := range eventsOf[journey.Event](a) {
		switch event := event.(type) {
		case journey.Captioned:
			told = append(told, event.Caption)
		case journey.Evidenced:
			told = append(told, string(event.Evidence.Status))
		}
	}
	want := []string{`Click "Save"`, "passed", `Expect the page to show "Saved"`, "passed", `Expect the page to show "Sent"`, "failed"}
	if !slices.Equal(told, want) {
		t.Errorf("got %q, want %q", told, want)
	}
}
