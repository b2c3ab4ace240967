package browser

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
)

const worldName = "approxima"

//go:embed hook/hook.js
var hookScript string

//go:embed page/*.js
var pageFiles embed.FS

// pageScript joins the page scripts into one closure. The others use tree.js,
// roles.js and tables.js as they load, so those come first; api.js starts them, so it comes last.
var pageScript = sync.OnceValue(func() string {
	names, _ := fs.Glob(pageFiles, "page/*.js") // The pattern is constant and the files embedded.
	place := map[string]int{"page/tree.js": -2, "page/roles.js": -1, "page/tables.js": -1, "page/api.js": 1}
	slices.SortStableFunc(names, func(a, b string) int { return place[a] - place[b] })
	var joined []byte
	for _, name := range names {
		source, _ := pageFiles.ReadFile(name)
		joined = append(joined, source...)
	}
	return fmt.Sprintf("(function boot() {\n'use strict';\n%s})();", joined)
})

type viewport struct {
	width, height int64
	touch         bool
}

var (
	desktop = viewport{width: 1280, height: 720}
	mobile  = viewport{width: 390, height: 844, touch: true}
)

// batch sends commands without waiting, and then collects the first error.
type batch struct {
	session session
	waits   []func(context.Context) error
}

func add[P, R any](b *batch, command cdp.Command[P, R], params P) {
	sent := send(b.session, command, params)
	b.waits = append(b.waits, func(ctx context.Context) error {
		_, err := sent.wait(ctx)
		return err
	})
}

func (b *batch) wait(ctx context.Context) error {
	var first error
	for _, wait := range b.waits {
		if err := wait(ctx); first == nil {
			first = err
		}
	}
	b.waits = nil
	return first
}

func (b *batch) resize(size viewport) {
	add(b, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{
		Width: size.width, Height: size.height, ScreenWidth: size.width, ScreenHeight: size.height, DeviceScaleFactor: 1, Mobile: size.touch,
	})
	add(b, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: size.touch})
}

var platformInUserAgent = regexp.MustCompile(`\(.*?\)`)

func (p *Page) userAgent() string {
	if !p.device.Mobile {
		return p.browser.userAgent
	}
	platform := platformInUserAgent.FindString(p.browser.userAgent)
	return strings.NewReplacer(platform, "(Linux; Android 10; K)", "Safari/", "Mobile Safari/").Replace(p.browser.userAgent)
}

// networkParams spare the browser from keeping the bodies of answers, which are never read.
func networkParams() network.EnableParams {
	return network.EnableParams{MaxTotalBufferSize: new(int64(0)), MaxResourceBufferSize: new(int64(0)), MaxPostDataSize: new(int64(largestSentBody))}
}

// prepare sets up a session that is held at its start, and releases it.
func (p *Page) prepare(ctx context.Context, attached session, isMain bool, size viewport) error {
	b := &batch{session: attached}
	add(b, page.Enable, page.EnableParams{})
	add(b, runtime.Enable, cdp.Empty{})
	add(b, network.Enable, networkParams())
	add(b, runtime.AddBinding, runtime.AddBindingParams{Name: "approximaSighted", ExecutionContextName: worldName})
	add(b, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: pageScript(), WorldName: worldName, RunImmediately: new(true)})
	add(b, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: hookScript, RunImmediately: new(true)})
	if hidden := peek(p, func() []string { return p.guard.Hidden }); len(hidden) > 0 {
		add(b, page.AddScriptToEvaluateOnNewDocument, maskScript(hidden))
	}
	add(b, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: true})
	// A worker is held at its start whether or not it is asked for.
	children := []string{"iframe", "worker"}
	if p.connection.intercepts() {
		children = append(children, "service_worker")
	}
	add(b, target.SetAutoAttach, autoAttach(children...))
	p.connection.prepare(b)
	if p.device.Mobile || p.device.Locale != "" {
		add(b, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: p.userAgent(), AcceptLanguage: p.device.Locale})
	}
	// These hold for a whole process, so a pop-up that shares its opener's refuses them.
	shared := &batch{session: attached}
	if p.device.Locale != "" {
		add(shared, emulation.SetLocaleOverride, emulation.SetLocaleOverrideParams{Locale: p.device.Locale})
	}
	if p.device.Timezone != "" {
		add(shared, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: p.device.Timezone})
	}
	if isMain {
		if size != (viewport{}) {
			b.resize(size)
		}
		add(b, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
		if p.film.Load() != nil {
			send(attached, page.StartScreencast, filmcast).drop()
		}
	}
	add(b, runtime.RunIfWaitingForDebugger, cdp.Empty{})
	sharedErr := shared.wait(ctx)
	if err := b.wait(ctx); err != nil || peek(p, func() bool { return len(p.sessions) > 1 }) {
		return err
	}
	return sharedErr
}
