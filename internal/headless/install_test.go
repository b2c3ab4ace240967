package headless

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

const older, stable, beta = "152.0.7977.54", "153.0.8010.47", "154.0.8040.2"

var (
	platform = platforms[runtime.GOOS+"/"+runtime.GOARCH]
	top      = "chrome-headless-shell-" + platform
)

// mirror has Chrome for Testing's layout. The program in each archive holds its version.
type mirror struct {
	*httptest.Server
	downloads atomic.Int32
	// spoil answers in place of the stable version's archive.
	spoil http.HandlerFunc
}

func newMirror(t *testing.T) *mirror {
	m, routes := &mirror{}, http.NewServeMux()
	routes.HandleFunc("/cft/last-known-good-versions.json", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"timestamp": "2026-09-16T19:14:06.144Z", "channels": {"Stable": {"channel": "Stable", "version": %q, "revision": "1"},
			"Beta": {"channel": "Beta", "version": %q, "revision": "2"}, "Dev": {"version": "../../up"}}}`, stable, beta)
	})
	routes.HandleFunc("/cft/latest-versions-per-milestone.json", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"milestones": {"152": {"milestone": "152", "version": %q, "revision": "0"}}}`, older)
	})
	routes.HandleFunc("/cft/{version}/"+platform+"/"+top+".zip", func(w http.ResponseWriter, r *http.Request) {
		m.downloads.Add(1)
		if version := r.PathValue("version"); version == stable && m.spoil != nil {
			m.spoil(w, r)
		} else {
			_, _ = w.Write(archiveOf(version))
		}
	})
	m.Server = httptest.NewServer(routes)
	t.Cleanup(m.Close)
	return m
}

func archiveOf(program string, others ...*zip.FileHeader) []byte {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	file, _ := archive.CreateHeader(&zip.FileHeader{Name: top + "/" + programName()})
	_, _ = io.WriteString(file, program)
	_, _ = archive.Create(top + "/locales/en-US.pak")
	for _, other := range others {
		_, _ = archive.CreateRaw(other)
	}
	_ = archive.Close()
	return packed.Bytes()
}

func (m *mirror) order(version string) Order {
	source, _ := Mirror(strings.Replace(m.URL, "://", "://user-token:hunter2@", 1) + "/cft/")
	return Order{Source: source, Version: version, Say: func(string) {}, Try: func(_ context.Context, program string) error {
		if text, _ := os.ReadFile(program); !fullVersion.Match(text) {
			return errors.New("no browser")
		}
		return nil
	}}
}

// holdsOnly checks that one version is in use, whole, and that nothing else was left.
func holdsOnly(t *testing.T, folder Folder, version string) {
	t.Helper()
	current, _ := folder.Current()
	if text, err := os.ReadFile(current.Program); string(text) != version || current.Version != version {
		t.Errorf("in use is %+v, holding %q, %v; want %s", current, text, err, version)
	}
	if _, err := os.Stat(filepath.Join(filepath.Dir(current.Program), "locales", "en-US.pak")); err != nil {
		t.Error(err)
	}
	if entries, _ := os.ReadDir(string(folder)); len(entries) != 3 {
		t.Errorf("the folder holds %v", entries)
	}
}

func mustInstall(t *testing.T, folder Folder, order Order) {
	t.Helper()
	if _, err := folder.Install(t.Context(), order); err != nil {
		t.Error(err)
	}
}

func TestVersionsAreFetchedOnlyWhenNeeded(t *testing.T) {
	m, folder := newMirror(t), Folder(t.TempDir())
	for _, c := range []struct {
		wanted, version string
		anew, damaged   bool
		downloads       int32
	}{
		{version: stable, downloads: 1},
		{version: stable},
		{version: stable, damaged: true, downloads: 1},
		{wanted: "Beta", version: beta, downloads: 1},
		{wanted: "152", version: older, downloads: 1},
		{wanted: older, version: older},
		{anew: true, version: older, downloads: 1},
	} {
		if current, _ := folder.Current(); c.damaged && os.Remove(current.Program) != nil {
			t.Fatal("there was no program to damage")
		}
		// As a killed install leaves it.
		if err := os.WriteFile(folder.path("shell-"+beta+"-KILLED.zip"), nil, 0o600); err != nil {
			t.Fatal(err)
		}
		order := m.order(c.wanted)
		order.Anew = c.anew
		mustInstall(t, folder, order)
		holdsOnly(t, folder, c.version)
		if downloads := m.downloads.Swap(0); downloads != c.downloads {
			t.Errorf("%+v took %d downloads", c, downloads)
		}
	}
}

func TestAFailedInstallKeepsTheOldCopy(t *testing.T) {
	m, folder := newMirror(t), Folder(filepath.Join(t.TempDir(), "browser"))
	mustInstall(t, folder, m.order(older))
	serving := func(body []byte) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(body) }
	}
	promising := func(size int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", fmt.Sprint(size))
			fmt.Fprint(w, "PK")
		}
	}
	link := &zip.FileHeader{Name: top + "/link"}
	link.SetMode(fs.ModeSymlink)
	for _, c := range []struct {
		fault, wanted string
		spoil         http.HandlerFunc
	}{
		{fault: "no version for 99", wanted: "99"},
		{fault: "no version for dev", wanted: "dev"},
		{fault: "Linux on ARM", spoil: http.NotFound},
		{fault: "HTTP 403", spoil: func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) }},
		{fault: "redirects too often", spoil: func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, r.URL.Path, http.StatusFound) }},
		{fault: "broke off after 2 B", spoil: promising(1000)},
		{fault: "limit of 512 MiB", spoil: promising(maxArchiveSize + 1)},
		{fault: "not a valid zip", spoil: serving([]byte("<p>Sign in"))},
		{fault: "checksum", spoil: serving(bytes.Replace(archiveOf(stable), []byte(stable), []byte("153.0.8010.48"), 1))},
		{fault: "it has no " + top, spoil: serving(bytes.ReplaceAll(archiveOf(stable), []byte("chrome"), []byte("chrono")))},
		{fault: "leaves the folder", spoil: serving(archiveOf(stable, &zip.FileHeader{Name: top + "/../../../outside"}))},
		{fault: "leaves the folder", spoil: serving(archiveOf(stable, &zip.FileHeader{Name: `..\..\outside`}))},
		{fault: "leaves the folder", spoil: serving(archiveOf(stable, &zip.FileHeader{Name: folder.path("..", "outside")}))},
		{fault: "is a link", spoil: serving(archiveOf(stable, link))},
		{fault: "more than 2.0 GiB", spoil: serving(archiveOf(stable, &zip.FileHeader{Name: "large", UncompressedSize64: maxUnpackedSize}))},
		{fault: "no browser", spoil: serving(archiveOf("something else"))},
	} {
		m.spoil = c.spoil
		_, err := folder.Install(t.Context(), m.order(c.wanted))
		if message := fmt.Sprint(err); !strings.Contains(message, c.fault) || strings.Contains(message, "hunter2") || strings.Contains(message, "user-token") {
			t.Errorf("have %v, want %s", err, c.fault)
		}
		holdsOnly(t, folder, older)
	}
	if beside, _ := os.ReadDir(folder.path("..")); len(beside) != 1 {
		t.Errorf("beside the folder are %v", beside)
	}
}

func TestADownloadThatIsInterruptedOrSilentEnds(t *testing.T) {
	m, folder := newMirror(t), Folder(t.TempDir())
	mustInstall(t, folder, m.order(older))
	m.spoil = func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "PK")
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	}
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	order := m.order(stable)
	order.Progress = func(int64, int64) { interrupt() }
	if _, err := folder.Install(ctx, order); !errors.Is(err, context.Canceled) {
		t.Errorf("interrupted: %v", err)
	}
	holdsOnly(t, folder, older)

	defer func(usual time.Duration) { silenceLimit = usual }(silenceLimit)
	silenceLimit = 20 * time.Millisecond
	if _, err := folder.Install(t.Context(), m.order(stable)); !strings.Contains(fmt.Sprint(err), "nothing came for 20ms") {
		t.Errorf("silent: %v", err)
	}
	holdsOnly(t, folder, older)
}

func TestTwoInstallsAtOnceFetchOnce(t *testing.T) {
	m, folder := newMirror(t), Folder(t.TempDir())
	waiting := make(chan struct{})
	m.spoil = func(w http.ResponseWriter, _ *http.Request) {
		<-waiting
		_, _ = w.Write(archiveOf(stable))
	}
	order := m.order("")
	order.Say = func(stage string) {
		if strings.HasPrefix(stage, "Waiting") {
			close(waiting)
		}
	}
	var installs sync.WaitGroup
	for range 2 {
		installs.Go(func() { mustInstall(t, folder, order) })
	}
	installs.Wait()
	holdsOnly(t, folder, stable)
	if m.downloads.Load() != 1 {
		t.Errorf("%d downloads", m.downloads.Load())
	}
}

func TestLimitsThatNoHeaderDeclares(t *testing.T) {
	source := newMirror(t).order("").Source
	if err := fetch(t.Context(), source.archive(strings.Repeat("1", 3000), platform), io.Discard, 100, nil); !strings.Contains(fmt.Sprint(err), "limit of 100 B") {
		t.Errorf("a long answer: %v", err)
	}
	if checkEntries(slices.Repeat([]*zip.File{{FileHeader: zip.FileHeader{Name: "file"}}}, maxEntries+1)) == nil {
		t.Error("too many files were taken")
	}
}

func TestHTTPSDoesNotLeadToPlainHTTP(t *testing.T) {
	m := newMirror(t)
	secure := httptest.NewTLSServer(http.RedirectHandler(m.order("").Source.archive(stable, platform).String(), http.StatusFound))
	defer secure.Close()
	defer func() { client.Transport = nil }()
	client.Transport = secure.Client().Transport
	order := m.order(stable)
	order.Source, _ = Mirror(secure.URL)
	if _, err := Folder(t.TempDir()).Install(t.Context(), order); !strings.Contains(fmt.Sprint(err), "plain http") {
		t.Error(err)
	}
}
