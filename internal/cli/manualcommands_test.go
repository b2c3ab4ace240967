package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/xuri/excelize/v2"

	"approxima/internal/notify/mailtest"
	"approxima/internal/porttest"
)

type readerKey struct{}

// reader follows one page of the manual, in a folder of its own.
type reader struct {
	*testscript.TestScript
	pages manual
	app   *manualApp
	// standIns are pairs of what an example names and what takes its place. Earlier ones win.
	standIns []string
	servers  int
	test     *testing.T
	mail     *mailtest.Server
}

var readerCommands = map[string]func(*reader, []string){
	"save": (*reader).save, "shell": (*reader).shell, "start": (*reader).start, "shows": (*reader).shows, "unrun": (*reader).unrun,
	// "stand-in NAMED LOCAL" replaces an address or a path in the examples that follow.
	"stand-in": func(r *reader, args []string) { r.standIns = slices.Concat(args[:2], r.standIns) },
	// "spare NAME" sets $NAME to a free port.
	"spare": func(r *reader, args []string) { r.Setenv(args[0], porttest.Spare()) },
	// "daemon COMMAND" starts a server that no example does.
	"daemon": func(r *reader, args []string) { r.daemon("", args[0]) },
	// "keep NAME" sets $NAME to the last standard output.
	"keep": func(r *reader, args []string) { r.Setenv(args[0], strings.TrimSpace(r.ReadFile("stdout"))) },
	"imap": (*reader).serveIMAP, "smtp": (*reader).serveSMTP, "mailed": (*reader).awaitMail,
	"workbook": (*reader).workbook, "assistant": (*reader).assistant,
}

func newReader(t *testing.T, env *testscript.Env, pages manual) error {
	// The browser's sockets need a shorter path than the script's own folder.
	temporary, err := os.MkdirTemp("", "manual")
	if err != nil {
		return err
	}
	env.Defer(func() { _ = os.RemoveAll(temporary) })
	app := newManualApp(env.WorkDir, "127.0.0.1:"+porttest.Spare())
	site := httptest.NewServer(app)
	env.Defer(site.Close)
	// A host that a program knows by itself, and that no example names, is asked for here and not reached.
	deadEnd := httptest.NewServer(http.NotFoundHandler())
	env.Defer(deadEnd.Close)
	env.Vars = append(env.Vars, "http_proxy="+deadEnd.URL, "https_proxy="+deadEnd.URL, "no_proxy=localhost,127.0.0.1")
	server := "127.0.0.1:" + porttest.Spare()
	env.Vars = append(env.Vars, "TMPDIR="+temporary, "HOME="+filepath.Join(env.WorkDir, ".home"), "APP="+site.URL, "APP_HOST="+site.Listener.Addr().String(), "SERVER=http://"+server,
		"APPROXIMA_ADDR="+server, "APPROXIMA_BROWSER="+os.Getenv("APPROXIMA_BROWSER"),
		// An example that sets a provider's key must not reach that provider.
		"OPENAI_BASE_URL="+site.URL, "ANTHROPIC_BASE_URL="+site.URL, "GOOGLE_GEMINI_BASE_URL="+site.URL)
	env.Values[readerKey{}] = &reader{test: t, pages: pages, app: app, standIns: []string{
		"localhost:3000", site.Listener.Addr().String(), "https://staging.example.com", site.URL,
		"127.0.0.1:8787", server, "https://qa.example.com", "http://" + server, "127.0.0.1:1025", app.inbox,
	}}
	return os.Mkdir(env.Getenv("HOME"), 0o700)
}

func (r *reader) in(ts *testscript.TestScript) *reader {
	r.TestScript = ts
	return r
}

var namedHost = regexp.MustCompile(`\w+://[^\s/\x00]+(\s|/|$)|localhost|\d+\.\d+\.\d+\.\d+|(^|[^@\w.-])[\w.-]+\.(com|org|net|io|dev|internal)\b`)

// localise puts the stand-ins in place, and refuses an example that would still name a host.
func (r *reader) localise(text string) (string, error) {
	blanks := slices.Clone(r.standIns)
	for i := 1; i < len(blanks); i += 2 {
		blanks[i] = "\x00"
	}
	if host := namedHost.FindString(strings.NewReplacer(blanks...).Replace(text)); host != "" {
		return "", fmt.Errorf("the example names %q. Give it a stand-in", host)
	}
	return strings.NewReplacer(r.standIns...).Replace(text), nil
}

func (r *reader) example(words string) example {
	found, err := r.pages.find(pageOf(r.Name()), words)
	r.Check(err)
	return found
}

func (r *reader) local(words string) string {
	text, err := r.localise(r.example(words).text)
	r.Check(err)
	return text
}

func (r *reader) save(args []string) {
	if r.example(args[0]).language == "sh" {
		r.Fatalf("commands are to be run, not saved")
	}
	file := r.MkAbs(args[1])
	before, _ := os.ReadFile(file)
	r.Check(os.MkdirAll(filepath.Dir(file), 0o700))
	r.Check(os.WriteFile(file, append(before, r.local(args[0])...), 0o600))
}

func (r *reader) shell(args []string) {
	code, err := 0, r.Exec("sh", "-ec", r.local(args[0]))
	if exit, ended := errors.AsType[*exec.ExitError](err); ended {
		code, err = exit.ExitCode(), nil
	}
	r.Check(err)
	if want := append(args, "0")[1]; strconv.Itoa(code) != want {
		r.Fatalf("exit code %d, want %s", code, want)
	}
}

func (r *reader) start(args []string) {
	exports := ""
	for line := range strings.Lines(r.local(args[0])) {
		if strings.HasPrefix(line, "export ") {
			exports += line
		} else {
			r.daemon(exports, line)
		}
	}
}

// command has the script's folder and environment, which testscript tells only to a process.
func (r *reader) command(name string, args ...string) *exec.Cmd {
	r.Check(r.Exec("env"))
	command := exec.Command(name, args...)
	command.Dir, command.Env = r.MkAbs("."), strings.Split(strings.TrimSpace(r.ReadFile("stdout")), "\n")
	return command
}

// daemon returns once the server says that it is ready. Its output is in serverN.log, from 1.
func (r *reader) daemon(exports, line string) {
	r.servers++
	log, err := os.Create(filepath.Join(r.Getenv("WORK"), fmt.Sprintf("server%d.log", r.servers)))
	r.Check(err)
	defer log.Close()
	server := r.command("sh", "-ec", exports+"exec "+line)
	server.Stdout, server.Stderr = log, log
	r.Check(server.Start())
	ended := make(chan struct{})
	go func() {
		_ = server.Wait()
		close(ended)
	}()
	r.Defer(func() {
		defer time.AfterFunc(patience, func() { _ = server.Process.Kill() }).Stop()
		_ = server.Process.Signal(os.Interrupt)
		<-ended
	})
	ready := regexp.MustCompile(`is ready|started successfully|start worker process`)
	for ticks, deadline := time.Tick(20*time.Millisecond), time.After(patience); !ready.MatchString(r.ReadFile(log.Name())); {
		select {
		case <-ticks:
			continue
		case <-ended:
		case <-deadline:
		}
		r.Fatalf("%s did not start:\n%s", line, r.ReadFile(log.Name()))
	}
}

func (r *reader) shows(args []string) {
	shown := r.example(args[0])
	if err := resembles(shown.language, strings.NewReplacer(r.standIns...).Replace(shown.text), r.ReadFile(args[1])); err != nil {
		r.Fatalf("%s: %v", shown.place, err)
	}
}

// unrun gives commands to the functions of unrun.sh, with no other program on the PATH.
// Any other example goes to stdout, for the script to check.
func (r *reader) unrun(args []string) {
	found := r.example(args[0])
	if found.language != "sh" {
		fmt.Fprint(r.Stdout(), found.text)
		return
	}
	prelude := r.ReadFile(filepath.Join(r.Getenv("REPOSITORY"), "internal/cli", manualScripts, "unrun.sh"))
	if err := r.Exec("sh", "-ec", prelude+found.text); err != nil {
		r.Fatalf("%s: %s", found.place, cmp.Or(r.ReadFile("stderr"), err.Error()))
	}
}

// workbook is "workbook CSV SHEET XLSX".
func (r *reader) workbook(args []string) {
	book := excelize.NewFile()
	r.Check(book.SetSheetName("Sheet1", args[1]))
	for i, line := range strings.Split(r.ReadFile(args[0]), "\n") {
		cells := strings.Split(line, ",")
		r.Check(book.SetSheetRow(args[1], fmt.Sprint("A", i+1), &cells))
	}
	r.Check(book.SaveAs(r.MkAbs(args[2])))
}

// assistant is "assistant SETTINGS TOOL": it starts the MCP server that the file names, and prints the tool's answer.
func (r *reader) assistant(args []string) {
	var settings struct {
		MCPServers map[string]struct {
			Command string
			Args    []string
		}
	}
	r.Check(json.Unmarshal([]byte(r.ReadFile(args[0])), &settings))
	named := settings.MCPServers["approxima"]
	transport := &mcp.CommandTransport{Command: r.command(named.Command, named.Args...), TerminateDuration: patience}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(r.test.Context(), transport, nil)
	r.Check(err)
	defer session.Close()
	result, err := session.CallTool(r.test.Context(), &mcp.CallToolParams{Name: args[1]})
	r.Check(err)
	fmt.Fprint(r.Stdout(), result.Content[0].(*mcp.TextContent).Text)
}
