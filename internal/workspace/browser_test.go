package workspace

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

func TestARunChoosesARemoteBrowserByItsNameAlone(t *testing.T) {
	b := newBench(t)
	const token = "tok-5501-9f3e7a"
	const address = "wss://browsers.test/chromium?token=" + token
	got(b.SaveBrowser(t.Context(), catalog.BrowserFields{Name: "CLOUD", URL: "http://old.test:4444"}))(t)
	got(b.SaveBrowser(t.Context(), catalog.BrowserFields{Name: " Cloud ", URL: address}))(t)
	equal(t, got(b.Browsers(t.Context()))(t), []catalog.Browser{{Name: "Cloud", Origin: "wss://browsers.test"}})
	got(b.RotateKey(t.Context()))(t)
	equal(t, got(b.jobOf(catalog.RunOptions{Browser: "cloud"}, "Reload"))(t).Browser, journey.RemoteBrowser{Name: "Cloud", Address: address})
	equal(t, got(b.jobOf(catalog.RunOptions{}, "Reload"))(t).Browser, journey.RemoteBrowser{})
	for _, file := range got(filepath.Glob(filepath.Join(b.options.Folder, "*")))(t) {
		if bytes.Contains(got(os.ReadFile(file))(t), []byte(token)) {
			t.Errorf("%s holds the token", file)
		}
	}

	refused := func(err error, want string) {
		t.Helper()
		if said := fmt.Sprint(err); !strings.Contains(said, want) || strings.Contains(said, token) {
			t.Errorf("got %s, want %q", said, want)
		}
	}
	refused(errorOf(b.jobOf(catalog.RunOptions{Browser: "clod"}, "Reload")), "Choose one of Cloud")
	refused(errorOf(b.jobOf(catalog.RunOptions{Browser: address}, "Reload")), "not a path or an address")
	refused(errorOf(b.jobOf(catalog.RunOptions{Browser: "/usr/bin/chromium"}, "Reload")), "not a path or an address")
	refused(errorOf(b.SaveBrowser(t.Context(), catalog.BrowserFields{Name: address, URL: address})), "letters, digits")
	refused(errorOf(b.SaveBrowser(t.Context(), catalog.BrowserFields{Name: "bare", URL: "browsers.test?token=" + token})), "no ws, wss, http or https URL")

	must(t, os.Remove(b.keyPath()))
	refused(b.KeyFault(t.Context()), "remove the remote browsers")
	must(t, b.DeleteBrowser(t.Context(), "cloud"))
	must(t, b.KeyFault(t.Context()))
	refused(errorOf(b.jobOf(catalog.RunOptions{Browser: "cloud"}, "Reload")), "There is no remote browser")
}
