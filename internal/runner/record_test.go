package runner

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"approxima/internal/artifact"
	"approxima/internal/journey"
	"approxima/internal/secret"
)

const pin = "zq9-Kp71x"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// recording is a record that knows the secret pin, with all that it let out.
type recording struct {
	*record
	events   []journey.Event
	warnings []string
}

func startRecording(t *testing.T) *recording {
	t.Helper()
	artifacts, err := artifact.Open(t.TempDir())
	must(t, err)
	t.Cleanup(func() { must(t, artifacts.Close()) })
	r := &recording{}
	job := journey.Job{Variables: map[string]string{"PIN": pin}, Secrets: []string{"PIN"}}
	r.record = newRecord(job, artifacts,
		func(event journey.Event) { r.events = append(r.events, event) },
		func(message string) { r.warnings = append(r.warnings, message) })
	return r
}

func (r *recording) read(t *testing.T, key string) []byte {
	t.Helper()
	content, err := r.artifacts.Read(key)
	must(t, err)
	return content
}

// soaked has the secret in every plain string, however deep.
func soaked[T any]() (value T) {
	var soak func(reflect.Value)
	// A type may hold a list of its own kind.
	inside := map[reflect.Type]bool{}
	soak = func(value reflect.Value) {
		switch {
		case !value.CanSet():
		case value.Type() == reflect.TypeFor[string]():
			value.SetString("is " + pin)
		case value.Kind() == reflect.Slice && !inside[value.Type()]:
			inside[value.Type()] = true
			defer delete(inside, value.Type())
			value.Set(reflect.MakeSlice(value.Type(), 1, 1))
			soak(value.Index(0))
		case value.Kind() == reflect.Struct:
			for _, field := range value.Fields() {
				soak(field)
			}
		}
	}
	soak(reflect.ValueOf(&value).Elem())
	return value
}

func TestNoStringLeavesUnredacted(t *testing.T) {
	r := startRecording(t)
	events := []journey.Event{
		soaked[journey.Started](), soaked[journey.StepStarted](), soaked[journey.Captioned](), soaked[journey.StepEnded](),
		soaked[journey.Pictured](), soaked[journey.ConsoleLine](), soaked[journey.NetworkLine](), soaked[journey.Evidenced](),
	}
	for _, event := range events {
		r.emit(event)
	}
	original := soaked[journey.Result]()
	result := r.close(original)
	r.warn(pin)

	all := fmt.Sprintf("%v %v %v %s %s", r.events, r.warnings, result, r.read(t, result.ConsoleLog), r.read(t, result.NetworkLog))
	if strings.Contains(all, pin) || !strings.Contains(all, "is $PIN") || len(r.events) != len(events) {
		t.Errorf("got %s", all)
	}
	if result.Screenshot == "" || result.Steps[0].Evidence[0].Picture == "" || result.Steps[0].Evidence[0].Before == "" {
		t.Errorf("redaction cost the result its pictures: %+v", result)
	}
	if !reflect.DeepEqual(original, soaked[journey.Result]()) || !reflect.DeepEqual(events[3], soaked[journey.StepEnded]()) {
		t.Error("the agent's own values were changed")
	}
}

func TestRedactionFollowsReferencesAndSparesStatuses(t *testing.T) {
	type nested struct {
		Pointer *journey.Target
		Map     map[string]any
		Status  journey.Status
	}
	holding := func(text string) nested {
		return nested{&journey.Target{Within: &journey.Target{Name: text}}, map[string]any{text: [1]string{text}}, journey.Failed}
	}
	redactor := secret.NewRedactor()
	redactor.Add("PIN", "failed")
	original := holding("failed")
	if got := redacted(redactor, original); !reflect.DeepEqual(got, holding("$PIN")) {
		t.Errorf("got %+v", got)
	}
	if !reflect.DeepEqual(original, holding("failed")) {
		t.Errorf("the original became %+v", original)
	}
}

func TestResultsNameOnlyPicturesThatArrived(t *testing.T) {
	r := startRecording(t)
	step := journey.StepResult{Evidence: []journey.Evidence{{Picture: "early"}, {Picture: "../late"}, {Picture: "never"}, {}}}
	r.emit(journey.Pictured{Name: "early", JPEG: []byte("first")})
	r.emit(journey.StepEnded{Result: step})
	r.emit(journey.Pictured{Name: "../late", JPEG: []byte("second")})
	result := r.close(journey.Result{Steps: []journey.StepResult{step}, Screenshot: "never", Suggestions: []journey.Suggestion{{Picture: "early"}}})
	r.emit(journey.Pictured{Name: "never", JPEG: []byte("too late")})

	evidence := result.Steps[0].Evidence
	if got := fmt.Sprintf("%s %s", r.read(t, evidence[0].Picture), r.read(t, evidence[1].Picture)); got != "first second" {
		t.Errorf("the pictures hold %q", got)
	}
	if suggested := result.Suggestions[0].Picture; suggested != evidence[0].Picture {
		t.Errorf("the suggestion's picture is %q", suggested)
	}
	if rest := evidence[2].Picture + evidence[3].Picture + result.Screenshot + result.ConsoleLog + result.NetworkLog; rest != "" {
		t.Errorf("the result names %q", rest)
	}
	if live := r.events[1].(journey.StepEnded).Result.Evidence[1].Picture; live != evidence[1].Picture {
		t.Errorf("the late picture was announced as %q and kept as %q", live, evidence[1].Picture)
	}
	if len(r.events) != 3 {
		t.Errorf("an event got through after the end: %v", r.events)
	}
}

func TestNestedResultsNameTheirPictures(t *testing.T) {
	r := startRecording(t)
	r.emit(journey.Pictured{Name: "inner", JPEG: []byte("deep")})
	round := journey.StepResult{Steps: []journey.StepResult{{Evidence: []journey.Evidence{{Picture: "inner"}}}}}
	result := r.close(journey.Result{Steps: []journey.StepResult{{Steps: []journey.StepResult{round}}}})
	if got := r.read(t, result.Steps[0].Steps[0].Steps[0].Evidence[0].Picture); string(got) != "deep" {
		t.Errorf("the picture holds %q", got)
	}
}

func TestEvidenceIsAnnouncedWithTheKeysOfItsPictures(t *testing.T) {
	r := startRecording(t)
	r.emit(journey.Pictured{Name: "before", JPEG: []byte("first")})
	r.emit(journey.Evidenced{Evidence: journey.Evidence{Before: "before", Picture: "after"}})
	r.emit(journey.Pictured{Name: "after", JPEG: []byte("second")})
	evidence := r.events[1].(journey.Evidenced).Evidence
	if got := fmt.Sprintf("%s %s", r.read(t, evidence.Before), r.read(t, evidence.Picture)); got != "first second" {
		t.Errorf("the pictures hold %q", got)
	}
}

func TestFramesPassWhileTheRecordIsBusy(t *testing.T) {
	r := startRecording(t)
	frame := journey.Framed{JPEG: []byte("frame")}
	r.mutex.Lock()
	r.emit(frame)
	r.mutex.Unlock()
	r.close(journey.Result{})
	r.emit(frame)
	if len(r.events) != 1 || &r.events[0].(journey.Framed).JPEG[0] != &frame.JPEG[0] {
		t.Errorf("got %v, want the one frame itself", r.events)
	}
}

func TestARecordWithoutArtifactsNamesNone(t *testing.T) {
	r := startRecording(t)
	r.record = newRecord(journey.Job{ID: "session"}, nil, r.watch, r.onWarning)
	r.emit(journey.Pictured{Name: "shot", JPEG: []byte("picture")})
	r.emit(journey.Evidenced{Evidence: journey.Evidence{Before: "shot", Picture: "shot"}})
	r.emit(journey.ConsoleLine{Text: "hello"})
	result := r.close(journey.Result{Screenshot: "shot"})
	if !reflect.DeepEqual(result, journey.Result{ID: "session"}) || !reflect.DeepEqual(r.events[0], journey.Evidenced{}) || r.warnings != nil {
		t.Errorf("got %+v after %+v and %q", result, r.events, r.warnings)
	}
}

func TestLogsAreCappedAndSaySo(t *testing.T) {
	r := startRecording(t)
	const printed = 600
	for range printed {
		// The secret lies across the cut.
		r.emit(journey.ConsoleLine{Text: strings.Repeat(" ", maxLogText-5) + pin + " and é and more"})
	}
	log := r.read(t, r.close(journey.Result{}).ConsoleLog)
	if len(log) < maxLogBytes || len(log) > maxLogBytes+2*maxLogText {
		t.Errorf("the log has %d bytes", len(log))
	}
	var last journey.ConsoleLine
	kept := -1
	for line := range bytes.Lines(log) {
		must(t, json.Unmarshal(line, &last))
		kept++
	}
	if want := fmt.Sprintf("dropped %d more lines", printed-kept); !strings.Contains(last.Text, want) {
		t.Errorf("the log ends with %q, want %q", last.Text, want)
	}
	if bytes.Contains(log, []byte(pin[:4])) || !bytes.Contains(log, []byte("$PIN … (")) {
		t.Errorf("the line was cut as %q", log[maxLogText:maxLogText+100])
	}
}

func TestLostArtifactsAreSaidAndKeepTheVerdict(t *testing.T) {
	r := startRecording(t)
	must(t, os.WriteFile(r.artifacts.(*artifact.Folder).Path(r.id), []byte("a file where the run's folder belongs"), 0o600))
	for range 2 {
		r.emit(journey.Pictured{Name: "shot", JPEG: []byte("picture")})
		r.emit(journey.ConsoleLine{Text: "hello"})
	}
	result := r.close(journey.Result{Status: journey.Passed, Screenshot: "shot"})
	if result.Status != journey.Passed || result.Screenshot != "" || result.ConsoleLog != "" {
		t.Errorf("got %+v", result)
	}
	if len(r.warnings) != 2 || !strings.Contains(r.warnings[0], "lost pictures") || !strings.Contains(r.warnings[1], "lost its console log") {
		t.Errorf("warned %q", r.warnings)
	}
}

func TestAPanickingWatcherIsOnlyAWarning(t *testing.T) {
	r := startRecording(t)
	r.watch = func(journey.Event) { panic("cannot draw") }
	r.emit(journey.ConsoleLine{Text: "hello"})
	if r.close(journey.Result{}).ConsoleLog == "" || len(r.warnings) != 1 || !strings.Contains(r.warnings[0], "cannot draw") {
		t.Errorf("warned %q", r.warnings)
	}
}

func TestASecretLearntLateLeavesTheEarlierLogs(t *testing.T) {
	const late = "tr0ub4dor & 3"
	r := startRecording(t)
	r.emit(journey.ConsoleLine{Level: "log", Text: "default is " + late})
	r.emit(journey.ConsoleLine{Text: strings.Repeat(" ", maxLogText-8) + late})
	r.emit(journey.NetworkLine{URL: "/in?p=tr0ub4dor+%26+3", Status: 302})
	r.redactor.Add("TYPED", late)
	result := r.close(journey.Result{Reason: "saw " + late})
	all := fmt.Sprintf("%s %s %s", r.read(t, result.ConsoleLog), r.read(t, result.NetworkLog), result.Reason)
	for _, want := range []string{`"level":"log","text":"default is $TYPED"`, `/in?p=$TYPED","status":302`, "saw $TYPED", "more bytes"} {
		if !strings.Contains(all, want) || strings.Contains(all, late[:5]) {
			t.Errorf("want %s and no secret in %s", want, strings.Join(strings.Fields(all), " "))
		}
	}
}
