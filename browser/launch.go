package browser

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/chromedp"
)

const pipeFlag, noWindowFlag = "--remote-debugging-pipe", "--no-startup-window"

var launchFlags = []string{
	pipeFlag, noWindowFlag, "--no-first-run", "--no-default-browser-check",
	// The browser must talk to the app and to nothing else.
	"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic",
	"--disable-breakpad", "--disable-client-side-phishing-detection", "--disable-default-apps",
	"--disable-domain-reliability", "--disable-extensions", "--disable-component-extensions-with-background-pages",
	"--disable-field-trial-config", "--metrics-recording-only", "--no-pings",
	// Every tab runs at full speed, whichever is in front.
	"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows",
	"--disable-renderer-backgrounding", "--disable-ipc-flooding-protection",
	// Nothing may stand between a journey and the page.
	"--disable-hang-monitor", "--disable-popup-blocking", "--disable-prompt-on-repost", "--allow-pre-commit-input",
	"--disable-search-engine-choice-screen", "--password-store=basic", "--use-mock-keychain",
	"--disable-back-forward-cache", "--disable-smooth-scrolling", "--force-color-profile=srgb",
	"--disable-features=" + strings.Join([]string{
		"Translate", "MediaRouter", "DialMediaRouteProvider", "OptimizationHints", "AutofillServerCommunication",
		"NetworkTimeServiceQuerying", "HttpsUpgrades", "PaintHolding", "Prerender2", "LensOverlay", "GlobalMediaControls",
		// Started by an administrator of Windows, Chrome would start itself anew, without the pipes.
		"AutoDeElevate",
		// This builds a tab's frame and compositor anew for each page, and sends it the page scripts again.
		"RenderDocument",
		// These load hidden pages for each window, at 20 MB and a process apiece.
		"WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "InitialWebUI", "WebUIReloadButton",
	}, ","),
}

var headlessFlags = []string{
	"--headless", "--disable-gpu", "--hide-scrollbars", "--mute-audio",
	// Without a real mouse, pages would be told that nothing can hover.
	"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
}

// inheritedVariable lists what a browser needs from the environment. All else,
// API keys included, is withheld.
var inheritedVariable = regexp.MustCompile(`(?i)^(PATH|HOME|USER|LOGNAME|LANG|LANGUAGE|LC_\w+|TZ|DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XDG_\w+|` +
	`DBUS_SESSION_BUS_ADDRESS|FONTCONFIG_\w+|LD_LIBRARY_PATH|SSL_CERT_(FILE|DIR)|(HTTPS?|ALL|NO)_PROXY|CHROME_DEVEL_SANDBOX|` +
	`SYSTEMROOT|SYSTEMDRIVE|WINDIR|USERPROFILE|(LOCAL)?APPDATA|PROGRAM(FILES|DATA).*)=`)

// userInAddress finds the password of a proxy, which a browser inherits and may print.
var userInAddress = regexp.MustCompile(`://[^/\s]*@`)

func browserEnvironment(folder string) []string {
	kept := slices.DeleteFunc(os.Environ(), func(variable string) bool { return !inheritedVariable.MatchString(variable) })
	return append(kept, "TMPDIR="+folder, "TEMP="+folder, "TMP="+folder)
}

// process is a running browser with the folder that holds all its files.
type process struct {
	conn    *conn
	command *exec.Cmd
	folder  *ownedFolder
	exited  chan struct{}
}

func launch(options Options) (*process, error) {
	program, err := Choose(options)
	if err != nil {
		return nil, err
	}
	folder, err := newOwnedFolder()
	if err != nil {
		return nil, fmt.Errorf("making the browser's folder: %w", err)
	}
	arguments := append(slices.Clone(launchFlags), "--user-data-dir="+filepath.Join(folder.path, "profile"))
	if !options.Headed {
		arguments = append(arguments, headlessFlags...)
	}
	arguments = append(arguments, sharedMemoryFlags()...)
	if os.Geteuid() == 0 {
		arguments = append(arguments, "--no-sandbox")
	}
	p := &process{command: exec.Command(program.Path, arguments...), folder: folder, exited: make(chan struct{})}
	p.command.Env = browserEnvironment(folder.path)
	if err := p.start(); err != nil {
		folder.remove()
		return nil, fmt.Errorf("starting %s: %w", program.Path, err)
	}
	return p, nil
}

func (p *process) start() error {
	commandsIn, commandsOut, inErr := os.Pipe()
	answersIn, answersOut, outErr := os.Pipe()
	log, logErr := os.Create(p.logPath())
	defer commandsIn.Close()
	defer answersOut.Close()
	defer log.Close()
	transport := chromedp.NewPipeConn(answersIn, commandsOut)
	err := errors.Join(inErr, outErr, logErr)
	if err == nil {
		p.command.Stdout, p.command.Stderr = log, log
		attach(p.command, commandsIn, answersOut)
		started := make(chan error)
		go func() {
			// The kernel ends the browser when the thread that started it ends.
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			defer close(p.exited)
			startErr := p.command.Start()
			started <- startErr
			if startErr == nil {
				_ = p.command.Wait() // A crash shows as a lost connection.
			}
		}()
		err = <-started
	}
	if err != nil {
		return errors.Join(err, transport.Close())
	}
	p.conn = newConn(transport)
	return nil
}

func (p *process) logPath() string { return filepath.Join(p.folder.path, "browser.log") }

// lastLines is the end of what the browser printed.
func (p *process) lastLines(count int) []string {
	const tailSize = 64 << 10
	log, err := os.Open(p.logPath())
	if err != nil {
		return nil
	}
	defer log.Close()
	_, _ = log.Seek(-tailSize, io.SeekEnd) // A shorter log is read from its start.
	tail, _ := io.ReadAll(io.LimitReader(log, tailSize))
	lines := strings.FieldsFunc(userInAddress.ReplaceAllString(string(tail), "://"), func(c rune) bool { return c == '\n' || c == '\r' })
	// Where there is no desktop, a sound browser prints dozens of these too.
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.Contains(line, ":ERROR:dbus/") })
	return lines[max(0, len(lines)-count):]
}

// lastWords end the error of a browser that did not start.
func (p *process) lastWords() string {
	const advice = "Run `approxima doctor` for the cause and a mend"
	if lines := p.lastLines(3); len(lines) > 0 {
		return advice + ". It last printed: " + strings.Join(lines, " ")
	}
	return advice
}

// stop ends the browser at once: its profile is thrown away, so nothing needs saving.
func (p *process) stop() {
	_ = p.conn.transport.Close()
	killTree(p.command.Process)
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	select {
	case <-p.exited:
	case <-ctx.Done():
	}
	p.folder.remove()
}
