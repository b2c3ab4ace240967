package cli

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"html"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

const (
	patience   = time.Minute
	signInForm = `<form method="post"><label>Member <input name="member"></label><label>Password <input name="password" type="password"></label><button>Sign in</button></form>`
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"approxima": func() { os.Exit(Main(os.Args[1:], os.Stdout, os.Stderr)) },
		// "exits N ARGS" is approxima ARGS, and succeeds only if its exit code is N.
		"exits": func() {
			if code := Main(os.Args[2:], os.Stdout, os.Stderr); strconv.Itoa(code) != os.Args[1] {
				fmt.Fprintf(os.Stderr, "exit code %d, want %s\n", code, os.Args[1])
				os.Exit(1)
			}
		},
	})
}

// TestScripts runs testdata/*.txtar, each with an app of its own at $APP. A script
// inherits no key or base URL from the machine: its environment is only what Setup gives it.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			// The browser's sockets need a shorter path than the script's own folder.
			temporary, err := os.MkdirTemp("", "cli")
			if err != nil {
				return err
			}
			env.Defer(func() { _ = os.RemoveAll(temporary) })
			server := httptest.NewServer(app(env.WorkDir))
			env.Defer(server.Close)
			env.Setenv("APP", server.URL)
			env.Setenv("TMPDIR", temporary)
			env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
			env.Setenv("APPROXIMA_BROWSER", os.Getenv("APPROXIMA_BROWSER"))
			return os.Mkdir(env.Getenv("HOME"), 0o700)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"json": jsonIs, "xml": parsesAsXML, "anywhere": anywhere, "await": await, "stopped-app": stoppedApp, "model": fakeModel,
			"mirror": browserMirror,
		},
	})
}

// app notes a visit to /mark as the file "visited" in the script's folder.
func app(folder string) http.Handler {
	var visits, tries atomic.Int32
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		if member := r.PostFormValue("member"); member != "" {
			http.SetCookie(w, &http.Cookie{Name: "member", Value: member})
		}
		fmt.Fprint(w, `<!doctype html><meta name="viewport" content="width=device-width"><title>Desk</title>`)
		switch r.URL.Path {
		case "/mark":
			if err := os.WriteFile(filepath.Join(folder, "visited"), nil, 0o600); err != nil {
				fmt.Fprint(w, err)
			}
		case "/held":
			for ticks := time.Tick(20 * time.Millisecond); os.Remove(filepath.Join(folder, "release")) != nil && r.Context().Err() == nil; {
				<-ticks
			}
			fmt.Fprint(w, "<p>Released</p>")
		case "/club":
			if r.Method == http.MethodPost {
				fmt.Fprint(w, "<p>Try ", tries.Add(1), " was wrong</p>")
			}
			fmt.Fprint(w, signInForm)
		case "/members":
			if member := r.PostFormValue("member"); member != "" {
				fmt.Fprint(w, "<p>Hello ", html.EscapeString(member), "</p>")
			} else if member, err := r.Cookie("member"); err == nil {
				fmt.Fprint(w, "<p>Hello ", html.EscapeString(member.Value), "</p>")
			} else {
				fmt.Fprint(w, signInForm)
			}
		case "/tries":
			fmt.Fprint(w, "<p>", tries.Load(), " tries</p>")
		case "/visits":
			fmt.Fprint(w, "<p>Visit ", visits.Add(1), "</p>")
		case "/device":
			fmt.Fprint(w, `<body><script>document.write("Device " + innerWidth + " " + navigator.language + " " +
				Intl.DateTimeFormat().resolvedOptions().timeZone)</script>`)
		case "/attach":
			fmt.Fprint(w, `<label>Card <input type="file" onchange="note.textContent = 'Attached ' + this.files[0].name"></label><p id="note"></p>`)
		case "/greet":
			fmt.Fprintf(w, `<p>Hello %s</p><script>console.log(document.querySelector("p").textContent)</script>`,
				html.EscapeString(r.FormValue("name")))
		default:
			fmt.Fprint(w, `<h1>Front desk</h1><form action="/greet"><label>Name <input name="name"></label><button>Greet</button></form>`)
		}
	})
}

// jsonIs is "json FILE PATH VALUE": the value at a dotted path, as compact JSON or a bare string.
func jsonIs(ts *testscript.TestScript, _ bool, args []string) {
	var value any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &value))
	for key := range strings.SplitSeq(args[1], ".") {
		if index, err := strconv.Atoi(key); err == nil {
			value = value.([]any)[index]
		} else {
			value = value.(map[string]any)[key]
		}
	}
	encoded, err := json.Marshal(value)
	ts.Check(err)
	if value != args[2] && string(encoded) != args[2] {
		ts.Fatalf("%s is %s, want %s", args[1], encoded, args[2])
	}
}

func parsesAsXML(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(xml.Unmarshal([]byte(ts.ReadFile(args[0])), new(struct{})))
}

// anywhere is "[!] anywhere TEXT FOLDER": whether any file under the folder holds the text.
func anywhere(ts *testscript.TestScript, negated bool, args []string) {
	var holders []string
	ts.Check(filepath.WalkDir(ts.MkAbs(args[1]), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.Contains(ts.ReadFile(path), args[0]) {
			holders = append(holders, path)
		}
		return err
	}))
	if negated != (len(holders) == 0) {
		ts.Fatalf("%q is in %v", args[0], holders)
	}
}

// await is "await FILE": it returns once the file exists.
func await(ts *testscript.TestScript, _ bool, args []string) {
	deadline := time.Now().Add(patience)
	for now := range time.Tick(10 * time.Millisecond) {
		if _, err := os.Stat(ts.MkAbs(args[0])); err == nil {
			return
		} else if now.After(deadline) {
			ts.Fatalf("%v", err)
		}
	}
}

// stoppedApp sets $STOPPED to the address of a server that has just shut down.
func stoppedApp(ts *testscript.TestScript, _ bool, _ []string) {
	server := httptest.NewServer(http.NotFoundHandler())
	server.Close()
	ts.Setenv("STOPPED", server.URL)
}
