package browser_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"approxima/internal/journey"
)

const leadingPage = `<!doctype html><a href="FILE">Link</a> <a href="view-source:FILE" target="_blank">Source</a> <a href="/redirect" download>Save</a>
<button onclick="['FILE', 'view-source:FILE', 'chrome://version', '/redirect'].forEach(to => window.open(to))">Pop</button>
<iframe src="FILE"></iframe><iframe src="/redirect"></iframe><object data="FILE"></object>
<script>fetch('FILE').then(answer => answer.text(), () => 'Refused').then(text => document.body.append(text))</script>`

func TestNoAddressLeadsToAFile(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "own.html")
	var read journal
	address := "file://" + filepath.ToSlash(file)
	app := quietServer(t, false, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/redirect":
			http.Redirect(w, r, address, http.StatusFound)
		case "/read":
			read.add(r.URL.Path)
		default:
			fmt.Fprint(w, strings.ReplaceAll(leadingPage, "FILE", address))
		}
	}).URL
	if err := os.WriteFile(file, []byte(`Private <img src="`+app+`/read">`), 0o600); err != nil {
		t.Fatal(err)
	}
	v := newVisitor(t, journey.Setup{})
	for _, to := range []string{address, "FILE://localhost" + file, "view-source:" + address, "chrome://version", "devtools://devtools/", "blob:" + app + "/1", "filesystem:" + address} {
		for _, how := range []journey.Op{{}, {How: journey.InNewTab}} {
			how.Kind, how.Values = journey.Open, []string{to}
			if reason := v.Perform(t.Context(), []journey.Op{how}, 0).Reason; !strings.Contains(reason, "no http or https address") {
				t.Errorf("%s: %q", to, reason)
			}
		}
	}
	v.cannot(app+"/redirect", "ERR_UNSAFE_REDIRECT")
	v.do(app, `I see "Refused"`, `I do not see "Private"`)
	for _, step := range []string{`Click "Link"`, `Click "Save"`, `Click "Source"`, `Click "Pop"`} {
		v.do(step)
	}
	// What was refused leaves an error page or an empty one, so the reason does not matter.
	v.try(`I do not see "Private"`)
	if len(read.take()) > 0 {
		t.Error("the file was opened")
	}
}
