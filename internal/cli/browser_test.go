package cli

import (
	"archive/zip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"approxima/browser"
)

// browserMirror is "mirror": it serves Chrome for Testing's layout, also as a proxy, at $MIRROR, which is on $MIRROR_PORT.
// The stable version starts this machine's browser, and the beta lacks a library.
func browserMirror(ts *testscript.TestScript, _ bool, _ []string) {
	installed, err := browser.Find(os.Getenv("APPROXIMA_BROWSER"))
	ts.Check(err)
	programs := map[string]string{
		"153.0.8010.47": fmt.Sprintf(`echo >> %q; PATH=%q exec %q "$@"`, ts.MkAbs("started"), os.Getenv("PATH"), installed),
		"154.0.8040.2":  `echo "$0: error while loading shared libraries: libnss3.so: cannot open shared object file" >&2; exit 127`,
	}
	routes := http.NewServeMux()
	routes.HandleFunc("/last-known-good-versions.json", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"channels": {"Stable": {"version": "153.0.8010.47"}, "Beta": {"version": "154.0.8040.2"}}}`)
	})
	routes.HandleFunc("/{version}/{platform}/{archive}", func(w http.ResponseWriter, r *http.Request) {
		archive := zip.NewWriter(w)
		file, _ := archive.Create(path.Join(strings.TrimSuffix(r.PathValue("archive"), ".zip"), "chrome-headless-shell"))
		_, _ = io.WriteString(file, "#!/bin/sh\n"+programs[r.PathValue("version")])
		_ = archive.Close()
	})
	proxied := ts.MkAbs("proxied")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.IsAbs() {
			_ = os.WriteFile(proxied, nil, 0o600)
		}
		routes.ServeHTTP(w, r)
	}))
	ts.Defer(server.Close)
	ts.Setenv("MIRROR", server.URL)
	ts.Setenv("MIRROR_PORT", server.URL[strings.LastIndex(server.URL, ":")+1:])
}
