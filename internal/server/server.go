// Package server is all of `approxima serve` as one value: the database, the queue,
// the schedules, the browser, the demo shop and the dashboard.
package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"sync"
	"time"

	"approxima/browser"
	"approxima/internal/artifact/bucket"
	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/live"
	"approxima/internal/llm"
	"approxima/internal/monitor"
	"approxima/internal/notify"
	"approxima/internal/runner"
	"approxima/internal/workspace"
	"approxima/ui"
)

const (
	// grace is how long a shutdown waits for the requests in flight.
	grace = 3 * time.Second
)

// Why a server may not start.
var (
	ErrAddress     = errors.New("cannot listen")
	ErrFolderInUse = errors.New("another approxima serve is using the data folder")
	ErrFolder      = errors.New("the data folder cannot be used")
)

// Options configure a Server. Only Folder is required.
type Options struct {
	// Addr is HOST:PORT. Left out, it is a free port on loopback.
	Addr   string
	Folder string
	// Bucket, if set, keeps the folder's artifacts, and is lent to workers.
	Bucket *bucket.Bucket
	// Hosts are further names that the server answers to.
	Hosts []string
	// PublicURL is where people reach the server, such as https://qa.example.com, with no path. It may be empty.
	PublicURL string
	// RequireToken asks for a token even of a server that only this machine can reach.
	RequireToken bool
	// Token, if set, is added to the tokens unless it was before.
	Token string
	// Retention is saved over the limits that the folder has.
	Retention catalog.RetentionChange
	// Demo opens the demo before the first request.
	Demo    bool
	Workers int
	Browser browser.Options
	// Fleet, if set, does every run. Workers is then the slots of a worker inside the server, and may be zero.
	Fleet Fleet
	// BatchCostLimit is what the runs of one request may spend on models, in US dollars. Zero means no limit.
	BatchCostLimit float64
	// DailyCostLimit, Model, Defaults, Getenv and Now are those of workspace.Options.
	DailyCostLimit float64
	Model          llm.Config
	Mail           catalog.MailSettings
	Defaults       journey.Job
	Getenv         func(string) string
	Now            func() time.Time
	// Log is told of runs, and of faults that are not the user's. Left out, it is the default logger.
	Log     *slog.Logger
	Version string
}

// Server is a running one. Close it when done.
type Server struct {
	ui.Backend
	// URL is the dashboard's address, as this machine reaches it.
	URL string
	// Exposed says that it listens beyond loopback.
	Exposed bool
	// RequiresToken says that it admits no one without. FirstToken is the secret of one that this start made.
	RequiresToken bool
	FirstToken    string

	// own is set with a Fleet, and worker if the server has one inside.
	own    *ownErrands
	worker Worker
	// closers undo the start, from the last to the first.
	closers []func() error
	// inFlight is read-locked by each request. Unlike http.Server's Shutdown, it counts
	// websockets, and not the spare connections that a browser opens.
	inFlight sync.RWMutex
}

// Start returns once the server is ready. ctx bounds only the start.
func Start(ctx context.Context, options Options) (*Server, error) {
	s := &Server{Backend: ui.Backend{Hub: &live.Hub{}, Log: cmp.Or(options.Log, slog.Default()), Version: options.Version}}
	if err := s.start(ctx, options); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Close ends the journeys that have begun to act as indeterminate, and leaves the others for the next start.
func (s *Server) Close() error {
	var faults []error
	for _, undo := range slices.Backward(s.closers) {
		faults = append(faults, undo())
	}
	s.closers = nil
	return errors.Join(faults...)
}

func (s *Server) onClose(undo func()) {
	s.closers = append(s.closers, func() error { undo(); return nil })
}

// keep does work in the background. Close ends its context, and waits for it.
func (s *Server) keep(work func(context.Context)) {
	working, stop := context.WithCancel(context.Background())
	var done sync.WaitGroup
	done.Go(func() { work(working) })
	s.onClose(func() {
		stop()
		done.Wait()
	})
}

func (s *Server) start(ctx context.Context, options Options) error {
	listener, err := s.listen(cmp.Or(options.Addr, "127.0.0.1:0"))
	if err != nil {
		return err
	}
	if err := s.openFolder(ctx, options.Folder, options.Bucket); err != nil {
		return err
	}
	s.Workspace = workspace.New(workspace.Options{
		Store: s.Store, Folder: options.Folder, Artifacts: s.Artifacts, DailyCostLimit: options.DailyCostLimit,
		Getenv: options.Getenv, Model: options.Model, Mail: options.Mail, Defaults: options.Defaults, Now: options.Now,
	})
	watcher := monitor.New(s.Workspace, s.Log, s.Version)
	s.Metrics = watcher.Handler()
	s.keep(watcher.Serve)
	dispatcher, err := s.lead(ctx, options.Fleet, watcher)
	if err != nil {
		return err
	}
	browsers := runner.New(runner.Options{
		Crew:    dispatcher,
		Browser: options.Browser, Workers: options.Workers, Store: s.Store, Artifacts: s.Artifacts, Bucket: options.Bucket.Access(),
		BatchCostLimit: options.BatchCostLimit, Now: options.Now, Ended: watcher.RunEnded, Warn: func(message string) { s.Log.Warn(message) },
	})
	s.onClose(browsers.Close)
	s.Queue = runner.NewQueue(browsers, s.Workspace, s.Hub)
	s.Sessions = runner.NewSessions(browsers, s.Workspace, s.Hub)
	s.onClose(s.Sessions.CloseAll)
	if err := s.Queue.Recover(ctx); err != nil {
		return fmt.Errorf("take up the queue: %w", err)
	}

	s.Notifier = notify.New(notify.Options{Workspace: s.Workspace, URL: cmp.Or(options.PublicURL, s.URL), Now: options.Now, Log: s.Log})
	s.keep(s.Notifier.Serve)

	shops := &demoShops{workspace: s.Workspace}
	s.onClose(shops.close)
	s.OpenDemo = shops.open
	if err := shops.resume(ctx, options.Demo); err != nil {
		return fmt.Errorf("open the demo: %w", err)
	}

	if err := s.startRetention(ctx, options); err != nil {
		return err
	}
	if err := s.prepareTokens(ctx, options); err != nil {
		return err
	}
	host, _, _ := net.SplitHostPort(options.Addr)
	bound := listener.Addr().(*net.TCPAddr).IP.String()
	hosts := append([]string{bound, cmp.Or(host, bound)}, options.Hosts...)
	if public, err := url.Parse(options.PublicURL); err == nil && public.Host != "" {
		hosts = append(hosts, public.Hostname())
	}
	s.serve(listener, ui.Options{Backend: &s.Backend, Hosts: hosts, PublicURL: options.PublicURL, RequireToken: s.RequiresToken})

	// The queue stops first, so that viewers hear how their runs ended.
	s.onClose(s.Sessions.CloseAll)
	s.keep(s.Queue.Serve)
	return s.join(ctx, browsers, options)
}

func (s *Server) listen(addr string) (net.Listener, error) {
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return nil, fmt.Errorf("%w on %s: %w", ErrAddress, addr, cmp.Or(errors.Unwrap(err), err))
	}
	s.onClose(func() { _ = listener.Close() })
	bound := listener.Addr().(*net.TCPAddr)
	s.URL, s.Exposed = "http://"+bound.String(), !bound.IP.IsLoopback()
	if bound.IP.IsUnspecified() {
		s.URL = "http://localhost:" + strconv.Itoa(bound.Port)
	}
	return listener, nil
}

func (s *Server) serve(listener net.Listener, options ui.Options) {
	streaming, endStreams := context.WithCancel(context.Background())
	s.Streaming = streaming
	routes := monitor.LogRequests(s.Log, ui.Handler(options))
	web := &http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if !s.inFlight.TryRLock() {
				panic(http.ErrAbortHandler)
			}
			defer s.inFlight.RUnlock()
			routes.ServeHTTP(w, r)
		}),
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
		ErrorLog:          slog.NewLogLogger(s.Log.Handler(), slog.LevelWarn),
	}
	go func() {
		if err := web.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			s.Log.Error("the server stopped listening", "error", err)
		}
	}()
	s.onClose(func() {
		endStreams()
		idle := make(chan struct{})
		go func() {
			s.inFlight.Lock()
			close(idle)
		}()
		select {
		case <-idle:
		case <-time.After(grace):
		}
		_ = web.Close()
	})
}
