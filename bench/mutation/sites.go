package main

import (
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"approxima/internal/clock"
	"approxima/internal/demo"
)

const (
	shopSite    = "shop"
	casesFolder = "browser/testdata/cases"
)

// newSite is a fresh copy of a course's app.
func newSite(name string, isRedesigned bool) (http.Handler, error) {
	if name == shopSite {
		return demo.Handler(demo.Options{Redesign: isRedesigned}), nil
	}
	archive, err := txtar.ParseFile(filepath.Join(casesFolder, name+".txtar"))
	if err != nil {
		return nil, fmt.Errorf("run this from the root of the repository: %w", err)
	}
	index := slices.IndexFunc(archive.Files, func(file txtar.File) bool { return file.Name == "index.html" })
	if index < 0 {
		return nil, fmt.Errorf("the case %s has no index.html", name)
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = w.Write(archive.Files[index].Data)
	})
	mux.HandleFunc("GET /kit.js", func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, scripts, "page/kit.js") })
	mux.HandleFunc("POST /effect", func(w http.ResponseWriter, r *http.Request) {
		effect, _ := io.ReadAll(r.Body) // The stage has read it whole.
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		fmt.Fprintf(w, "Saved %s", effect)
	})
	mux.HandleFunc("/api", func(_ http.ResponseWriter, r *http.Request) {
		milliseconds, _ := strconv.Atoi(r.URL.Query().Get("delay")) // With none, there is no delay.
		pause(r, time.Duration(milliseconds)*time.Millisecond)
	})
	return mux, nil
}

func pause(r *http.Request, length time.Duration) {
	_ = clock.Sleep(r.Context(), length) // A client that has left needs no answer.
}
