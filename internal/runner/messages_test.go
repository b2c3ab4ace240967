package runner

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"approxima/internal/journey"
)

// fill gives every field a value, however deep, and fails for one that JSON could not carry.
func fill(t *testing.T, value reflect.Value, inside []reflect.Type) {
	t.Helper()
	kind := value.Type()
	// A type may hold a list of its own kind.
	if slices.Contains(inside, kind) {
		return
	}
	inside = append(inside, kind)
	filled := func(of reflect.Type) reflect.Value {
		made := reflect.New(of).Elem()
		fill(t, made, inside)
		return made
	}
	switch {
	case !value.CanSet():
		t.Errorf("%v has a field that is not exported", inside)
	case kind == reflect.TypeFor[time.Time]():
		value.Set(reflect.ValueOf(time.Date(2026, 3, 2, 10, 30, 0, 7, time.UTC)))
	case kind == reflect.TypeFor[json.RawMessage]():
		value.SetBytes([]byte(`{"a":1}`))
	case kind == reflect.TypeFor[any]():
		value.Set(reflect.ValueOf("text"))
	case kind == reflect.TypeFor[error]():
		// A letter has it as text.
	case kind.Kind() == reflect.String:
		value.SetString("text <é>")
	case kind.Kind() == reflect.Bool:
		value.SetBool(true)
	case value.CanInt(), value.CanUint(), value.CanFloat():
		value.Set(reflect.ValueOf(7).Convert(kind))
	case kind.Kind() == reflect.Pointer:
		value.Set(filled(kind.Elem()).Addr())
	case kind.Kind() == reflect.Slice:
		value.Set(reflect.Append(value, filled(kind.Elem())))
	case kind.Kind() == reflect.Array:
		value.Index(0).Set(filled(kind.Elem()))
	case kind.Kind() == reflect.Map:
		value.Set(reflect.MakeMap(kind))
		value.SetMapIndex(filled(kind.Key()), filled(kind.Elem()))
	case kind.Kind() == reflect.Struct:
		for _, field := range value.Fields() {
			fill(t, field, inside)
		}
	default:
		t.Errorf("%v cannot be sent", inside)
	}
}

func full[T any](t *testing.T) (value T) {
	t.Helper()
	fill(t, reflect.ValueOf(&value).Elem(), nil)
	return value
}

func encoded(t *testing.T, value any) []byte {
	t.Helper()
	content, err := json.Marshal(value)
	must(t, err)
	return content
}

func wantSame(t *testing.T, got, sent any) {
	t.Helper()
	if !reflect.DeepEqual(got, sent) {
		t.Errorf("a field was lost:\nsent %+v\ngot  %+v", sent, got)
	}
}

func wantCarried[T any](t *testing.T) {
	t.Helper()
	var got T
	must(t, json.Unmarshal(encoded(t, full[T](t)), &got))
	wantSame(t, got, full[T](t))
}

func TestEveryFieldReachesTheOtherEnd(t *testing.T) {
	wantCarried[order](t)
	wantCarried[question](t)
	wantCarried[answer](t)

	sent := full[outcome](t)
	sent.Fault, sent.Result.Status = "", journey.Failed
	got, err := readOutcome(encoded(t, sent), journey.Job{ID: sent.Result.ID, Journey: journey.Journey{Steps: []journey.Step{{Text: "One"}}}}, sent.Grant)
	must(t, err)
	wantSame(t, got, sent)

	for _, event := range told {
		value := reflect.New(reflect.TypeOf(event)).Elem()
		fill(t, value, nil)
		wantSame(t, readNews(newsOf(value.Interface().(journey.Event))), value.Interface())
	}
}

func TestEveryEventHasAWayToTheServer(t *testing.T) {
	known := strings.Fields(`Started Restarted Ended` + // The server makes these itself.
		` Acting SignedIn SignInFailed` + // These are questions.
		` Pictured ConsoleLine NetworkLine` + // These become files.
		` Recorded LoginExpired`) // These are in the outcome.
	for _, event := range told {
		known = append(known, reflect.TypeOf(event).Name())
	}
	files, err := filepath.Glob("../journey/*.go")
	must(t, err)
	var all []string
	for _, name := range files {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		must(t, err)
		for _, declared := range file.Decls {
			if method, is := declared.(*ast.FuncDecl); is && method.Recv != nil && method.Name.Name == "event" {
				all = append(all, method.Recv.List[0].Type.(*ast.Ident).Name)
			}
		}
	}
	wantSame(t, slices.Sorted(slices.Values(known)), slices.Sorted(slices.Values(all)))
}

func TestAMalformedOutcomeIsNoVerdict(t *testing.T) {
	job := journey.Job{ID: "run", Journey: journey.Journey{Steps: []journey.Step{{Text: "One"}}}}
	spoilt := func(spoil func(*outcome)) []byte {
		made := outcome{Grant: 2, Result: journey.Result{ID: "run", Status: journey.Passed, Steps: []journey.StepResult{{Status: journey.Passed}}}}
		spoil(&made)
		return encoded(t, made)
	}
	whole := spoilt(func(*outcome) {})
	_, err := readOutcome(whole, job, 2)
	must(t, err)
	for name, content := range map[string][]byte{
		"nothing":         nil,
		"empty":           []byte(`{}`),
		"cut off":         whole[:len(whole)-1],
		"another run's":   spoilt(func(o *outcome) { o.Result.ID = "other" }),
		"another start's": spoilt(func(o *outcome) { o.Grant = 1 }),
		"still running":   spoilt(func(o *outcome) { o.Result.Status = journey.Running }),
		"without steps":   spoilt(func(o *outcome) { o.Result.Steps = nil }),
		"a step skipped":  spoilt(func(o *outcome) { o.Result.Steps[0].Status = journey.Skipped }),
		"stopped":         spoilt(func(o *outcome) { o.Stopped = true }),
		"a fault":         spoilt(func(o *outcome) { o.Fault = "unread" }),
	} {
		if got, err := readOutcome(content, job, 2); err == nil || got.Result.Status != "" {
			t.Errorf("%s gave %+v, %v", name, got, err)
		}
	}
}
