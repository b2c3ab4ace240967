package cli

import (
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// A limit on the size of files fails writes as a full disk does, and needs no privilege.
func TestAFullDiskRefusesChangesUntilThereIsRoom(t *testing.T) {
	m := newMachine(t)
	s := m.serve("--data", "data")
	desk := s.addDesk("Desk", soundJourney)
	limit := func(size uint64) {
		if err := unix.Prlimit(s.command.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: unix.RLIM_INFINITY}, nil); err != nil {
			t.Fatal(err)
		}
	}
	limit(4096)
	response, err := http.Post(s.url+"/api/v1"+desk+"/journeys", "application/json", strings.NewReader(`{"name": "Refused"}`))
	if err != nil {
		t.Fatal(err)
	}
	answer, _ := io.ReadAll(response.Body)
	if response.Body.Close(); response.StatusCode != http.StatusInsufficientStorage || !strings.Contains(string(answer), "disk is full") {
		t.Errorf("got %s %s", response.Status, answer)
	}
	s.get(desk)
	limit(unix.RLIM_INFINITY)
	s.add(desk+"/journeys", `{"name": "Saved"}`)
	m.wantJSON(s.call("GET "+desk+"/journeys", "").Raw, "items.#.name", `["B sound","Saved"]`)
	s.end(os.Kill)
	// A restore checks every page of the database.
	m.start("backup", "--data", "data", "after.zip").exits(exitPassed, "Wrote")
	m.start("restore", "--data", "copy", "after.zip").exits(exitPassed, "Restored")
}
