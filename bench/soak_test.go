//go:build linux

package bench

import (
	"crypto/rand"
	"fmt"
	mathrand "math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"approxima/browser"
)

const (
	soakJourneys = 100
	soakRounds   = 10
	// The server is spared after this many rounds, so that one process shows whether memory is flat.
	deadlyRounds = 4
	// Each tick kills the browser, or the server, with a chance of one in these.
	soakTick                = 100 * time.Millisecond
	browserOdds, serverOdds = 60, 80
	mostGrowth              = 1.15
)

// orderDesk counts each order that a signed-in visitor places.
type orderDesk struct {
	mutex    sync.Mutex
	sessions map[string]bool
	orders   map[string]int
}

func (d *orderDesk) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	w.Header().Set("Content-Type", "text/html")
	session, _ := r.Cookie("session")
	switch {
	case r.PostFormValue("password") == "soak-password":
		id := rand.Text()
		d.sessions[id] = true
		http.SetCookie(w, &http.Cookie{Name: "session", Value: id, Path: "/"})
		http.Redirect(w, r, "/", http.StatusSeeOther)
	case session == nil || !d.sessions[session.Value]:
		fmt.Fprint(w, `<form method="post"><label>User <input name="user"></label><label>Password <input name="password" type="password"></label><button>Sign in</button></form>`)
	case r.Method == http.MethodPost:
		d.orders[r.PostFormValue("order")]++
		fmt.Fprint(w, `<p>Order placed</p>`)
	default:
		fmt.Fprint(w, `<h1>Orders</h1><form method="post"><label>Order <input name="order"></label><button>Place</button></form>`)
	}
}

// launcher starts the real browser, and lists the process groups that it has started.
type launcher string

func newLauncher(b *testing.B, folder string) launcher {
	program, err := browser.Find(os.Getenv("APPROXIMA_BROWSER"))
	path := filepath.Join(folder, "browser")
	if err == nil {
		err = os.WriteFile(path, fmt.Appendf(nil, "#!/bin/sh\necho $$ >> \"$0.groups\"\nexec '%s' \"$@\"\n", program), 0o700)
	}
	if err != nil {
		b.Fatal(err)
	}
	return launcher(path)
}

func (l launcher) groups() []string {
	text, _ := os.ReadFile(string(l) + ".groups")
	return strings.Fields(string(text))
}

// living lists the processes of its browsers, with any helper that has left its group but names their folder.
func (l launcher) living() (ids []string) {
	groups := l.groups()
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range processes {
		stat, _ := os.ReadFile(process + "/stat")
		command, _ := os.ReadFile(process + "/cmdline")
		fields := strings.Fields(string(stat[strings.LastIndex(string(stat), ")")+1:]))
		if len(fields) > 2 && fields[0] != "Z" && (slices.Contains(groups, fields[2]) || strings.Contains(string(command), filepath.Dir(string(l))+"/approxima-b")) {
			ids = append(ids, filepath.Base(process))
		}
	}
	return ids
}

// killLatest kills only the browser's main process, as a crash does, and leaves its children to Approxima.
func (l launcher) killLatest() bool {
	groups := l.groups()
	if len(groups) == 0 || !slices.Contains(l.living(), groups[len(groups)-1]) {
		return false
	}
	id, _ := strconv.Atoi(groups[len(groups)-1])
	return syscall.Kill(id, syscall.SIGKILL) == nil
}

// BenchmarkSoak runs 1,000 signed-in journeys while it kills the browser and the server at random.
func BenchmarkSoak(b *testing.B) {
	program, folder := build(b), b.TempDir()
	desk := &orderDesk{sessions: map[string]bool{}, orders: map[string]int{}}
	site := httptest.NewServer(desk)
	defer site.Close()
	browsers := newLauncher(b, folder)
	b.Setenv("TMPDIR", folder)
	b.Setenv("APPROXIMA_BROWSER", string(browsers))
	b.Setenv("APPROXIMA_WORKERS", "4")
	server := serve(b, program, filepath.Join(folder, "data"))
	app := "/apps/" + server.create(b, "/apps", fmt.Sprintf(`{"name": "Desk", "url": %q}`, site.URL))
	server.create(b, app+"/credentials", `{"name": "clerk", "username": "clerk", "password": "soak-password"}`)
	for number := range soakJourneys {
		server.create(b, app+"/journeys", fmt.Sprintf(`{"name": "%d", "credential": "clerk", "expect": "The page shows \"Order placed\"",
			"steps": ["The page shows \"Orders\"", "Enter \"${ROUND}-%[1]d\" in the Order field", "Click Place"]}`, number))
	}

	chance, counts := mathrand.New(mathrand.NewPCG(1, 1)), map[string]float64{}
	var batches []string
	var memory []float64
	for round := range soakRounds {
		// Every round begins with an expired login.
		desk.mutex.Lock()
		clear(desk.sessions)
		desk.mutex.Unlock()
		batches = append(batches, server.create(b, app+"/runs", fmt.Sprintf(`{"variables": {"ROUND": "%d"}}`, round)))
		var sizes []float64
		for ticks := time.Tick(soakTick); !gjson.Get(server.get(b, "/api/v1/batches/"+batches[round]), "ended_at").Exists(); <-ticks {
			if sizes = append(sizes, server.residentMB(b)); len(sizes) > int(10*time.Minute/soakTick) {
				b.Fatalf("round %d has not ended", round)
			}
			if chance.IntN(browserOdds) == 0 && browsers.killLatest() {
				counts["browser-kills"]++
			}
			if round < deadlyRounds && chance.IntN(serverOdds) == 0 {
				_, _ = server.Process.Kill(), server.Wait()
				server = serve(b, program, filepath.Join(folder, "data"))
				counts["server-kills"]++
			}
		}
		slices.Sort(sizes)
		memory = append(memory, sizes[len(sizes)/2])
	}

	for round, batch := range batches {
		for _, run := range gjson.Get(server.get(b, "/api/v1/runs?per_page=500&batch="+batch), "items").Array() {
			status, placed := run.Get("status").Str, desk.orders[fmt.Sprint(round, "-", run.Get("name"))]
			if counts[status]++; status == "passed" && placed != 1 || status != "passed" && (status != "indeterminate" || placed > 1) {
				b.Errorf("an order was placed %d times by %s", placed, run.Raw)
			}
		}
	}
	if counts["passed"]+counts["indeterminate"] != soakRounds*soakJourneys || counts["browser-kills"] == 0 || counts["server-kills"] == 0 {
		b.Errorf("got %v", counts)
	}
	early, late := memory[deadlyRounds+1], memory[soakRounds-1]
	if b.Logf("the median MB of each round: %.0f", memory); late > early*mostGrowth {
		b.Errorf("memory grew from %.0f to %.0f MB", early, late)
	}
	server.stop()
	for deadline := time.Now().Add(5 * time.Second); len(browsers.living()) > 0; <-time.After(soakTick) {
		if time.Now().After(deadline) {
			b.Fatalf("processes were left: %v", browsers.living())
		}
	}
	counts["sign-ins-last-round"], counts["early-MB"], counts["late-MB"] = float64(len(desk.sessions)), early, late
	for name, count := range counts {
		b.ReportMetric(count, name)
	}
}
