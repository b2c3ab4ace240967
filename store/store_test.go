package store

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"approxima/internal/journey"
)

func open(t *testing.T, folder string) *Store {
	t.Helper()
	s, err := Open(t.Context(), folder)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fill gives every field a value of its own, so that a field added to
// journey.Result fails the round trip until the store keeps it. A type that holds itself is filled once.
func fill(t *testing.T, value reflect.Value, serial *int, above ...reflect.Type) {
	t.Helper()
	*serial++
	switch {
	case slices.Contains(above, value.Type()):
	case value.Type() == reflect.TypeFor[time.Time]():
		value.Set(reflect.ValueOf(time.UnixMilli(1_700_000_000_123).UTC()))
	case value.Kind() == reflect.String:
		value.SetString(fmt.Sprintf("%d'); DROP TABLE runs; -- \"é🙂\"\x00\n", *serial))
	case value.CanInt():
		value.SetInt(int64(*serial))
	case value.CanFloat():
		value.SetFloat(float64(*serial) / 7)
	case value.Kind() == reflect.Bool:
		value.SetBool(true)
	case value.Type() == reflect.TypeFor[[]journey.Result]():
		// Attempts are stored as runs of their own.
	case value.Type() == reflect.TypeFor[json.RawMessage]():
		value.SetBytes(fmt.Appendf(nil, `{"log":%d}`, *serial))
	case value.Kind() == reflect.Slice:
		above = append(above, value.Type())
		value.Set(reflect.MakeSlice(value.Type(), 3, 3))
		fallthrough
	case value.Kind() == reflect.Array:
		for i := range value.Len() {
			fill(t, value.Index(i), serial, above...)
		}
	case value.Kind() == reflect.Map:
		key, element := reflect.New(value.Type().Key()).Elem(), reflect.New(value.Type().Elem()).Elem()
		fill(t, key, serial, above...)
		fill(t, element, serial, above...)
		value.Set(reflect.MakeMap(value.Type()))
		value.SetMapIndex(key, element)
	case value.Kind() == reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		fill(t, value.Elem(), serial, append(above, value.Type())...)
	case value.Kind() == reflect.Struct:
		for _, field := range value.Fields() {
			fill(t, field, serial, above...)
		}
	default:
		t.Fatalf("fill does not know %s", value.Type())
	}
}

func TestRunsAreReadBackWhole(t *testing.T) {
	var full journey.Result
	fill(t, reflect.ValueOf(&full).Elem(), new(int))
	// Flaky is read off the status, which is no pass here.
	full.Flaky = false
	// Only retention prunes a run.
	full.Pruned = false
	// Only what is inside a step can be a round.
	inside := slices.Clone(full.Steps)
	for i := range full.Steps {
		full.Steps[i].Round, full.Steps[i].Steps = 0, inside
	}
	unstarted := journey.Unstarted(journey.Journey{Steps: []journey.Step{{Text: "Reload"}}}, journey.Skipped, "stopped")
	unstarted.ID = "unstarted"
	runs := []journey.Result{full, unstarted, {ID: "empty", Steps: []journey.StepResult{}}}

	folder := t.TempDir()
	writer := open(t, folder)
	for _, run := range runs {
		must(t, writer.SaveRun(t.Context(), run))
	}
	must(t, writer.Close())
	reader := open(t, folder)
	for _, want := range runs {
		got, err := reader.Run(t.Context(), want.ID)
		must(t, err)
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v\nwant %+v", got, want)
		}
	}
}

func TestAFailedSaveLeavesNothing(t *testing.T) {
	s := open(t, t.TempDir())
	_, err := s.db.ExecContext(t.Context(),
		`CREATE TRIGGER refuse BEFORE INSERT ON steps WHEN NEW.position = 1 BEGIN SELECT raise(ABORT, 'disk full'); END`)
	must(t, err)
	if err := s.SaveRun(t.Context(), journey.Result{ID: "half", Steps: make([]journey.StepResult, 2)}); err == nil {
		t.Fatal("the save succeeded")
	}
	if _, err := s.Run(t.Context(), "half"); !errors.Is(err, ErrNotFound) {
		t.Errorf("got %v, want ErrNotFound", err)
	}
}

func TestFolderNamesAreTakenLiterally(t *testing.T) {
	for _, name := range []string{"my data", "what?mode=memory", "run #4", "100%25", "données"} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			s := open(t, name)
			var journal, foreignKeys string
			must(t, s.db.QueryRowContext(t.Context(), `SELECT * FROM pragma_journal_mode, pragma_foreign_keys`).Scan(&journal, &foreignKeys))
			if journal != "wal" || foreignKeys != "1" {
				t.Errorf("journal_mode is %s and foreign_keys %s", journal, foreignKeys)
			}
			_, err := os.Stat(filepath.Join(name, DatabaseName))
			must(t, err)
		})
	}
}

func TestUnusableDatabasesAreRefusedUntouched(t *testing.T) {
	newer := func(journal string) func(*testing.T, string) {
		return func(t *testing.T, path string) {
			must(t, open(t, filepath.Dir(path)).Close())
			db, err := sql.Open("sqlite", dataSource(path, "_pragma=journal_mode("+journal+")"))
			must(t, err)
			_, err = db.ExecContext(t.Context(), `INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, 1)`)
			must(t, errors.Join(err, db.Close()))
		}
	}
	for name, test := range map[string]struct {
		prepare func(t *testing.T, path string)
		want    string
	}{
		"newer":                      {newer("WAL"), ErrNewer.Error()},
		"newer with another journal": {newer("DELETE"), ErrNewer.Error()},
		"not a database": {func(t *testing.T, path string) {
			must(t, os.WriteFile(path, bytes.Repeat([]byte("notes "), 200), 0o600))
		}, "not a database"},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), DatabaseName)
			test.prepare(t, path)
			before, err := os.ReadFile(path)
			must(t, err)
			if _, err := Open(t.Context(), filepath.Dir(path)); err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v, want %q", err, test.want)
			}
			after, err := os.ReadFile(path)
			must(t, err)
			if !bytes.Equal(before, after) {
				t.Error("the file was changed")
			}
		})
	}
}

func TestProcessesCreateAndShareOneFolder(t *testing.T) {
	const processes, runsEach = 5, 20
	if folder := os.Getenv("STORE_TEST_FOLDER"); folder != "" {
		s := open(t, folder)
		for i := range runsEach {
			id := fmt.Sprint(os.Getpid(), "-", i)
			must(t, s.SaveRun(t.Context(), journey.Result{ID: id, Steps: make([]journey.StepResult, 3)}))
		}
		return
	}
	self, err := os.Executable()
	must(t, err)
	folder := filepath.Join(t.TempDir(), "new")
	outcomes := make(chan error)
	for range processes {
		child := exec.CommandContext(t.Context(), self, "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "STORE_TEST_FOLDER="+folder)
		go func() {
			output, err := child.CombinedOutput()
			if err != nil {
				err = fmt.Errorf("%w: %s", err, output)
			}
			outcomes <- err
		}()
	}
	for range processes {
		if err := <-outcomes; err != nil {
			t.Error(err)
		}
	}
	var steps int
	must(t, open(t, folder).db.QueryRowContext(t.Context(), `SELECT count(*) FROM steps`).Scan(&steps))
	if want := processes * runsEach * 3; steps != want {
		t.Errorf("%d steps were kept, want %d", steps, want)
	}
}
