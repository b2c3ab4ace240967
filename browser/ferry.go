package browser

import (
	"context"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"approxima/internal/journey"
)

//go:embed ferry/ferry.js
var ferryScript string

const (
	// ferryLoad is how much of a file one message carries.
	ferryLoad           = 256 << 10
	ferryTime           = 2 * time.Minute
	largestRemoteUpload = 64 << 20
)

var errSlowFerry = fmt.Errorf("it took more than %s", ferryTime)

// ferry is a blank page in a context of its own, which reaches a remote browser's disk by the only ways
// that the protocol has: it writes a file by downloading it, and reads one through a file field.
// The app's page thus gets real files and real events, as it does in a local browser.
type ferry struct {
	ctx     context.Context
	page    *Page
	session session
}

// remoteFile is one that a page has caused to be on a remote browser's disk.
type remoteFile struct{ folder, name string }

func (b *instance) withFerry(ctx context.Context, use func(ferry) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, ferryTime, errSlowFerry)
	defer cancel()
	page, err := openPage(ctx, b, &connection{}, func(journey.Event) {})
	if err != nil {
		return err
	}
	// What it downloads is not its own to wipe.
	defer func() { page.update(func() { page.downloads = nil }); page.Close() }()
	t, err := page.currentTab()
	if err != nil {
		return err
	}
	f := ferry{ctx, page, t.session}
	if _, err := f.evaluate(ferryScript); err != nil {
		return err
	}
	return use(f)
}

func (f ferry) evaluate(expression string) (*runtime.RemoteObject, error) {
	answer, err := send(f.session, runtime.Evaluate, runtime.EvaluateParams{Expression: expression, AwaitPromise: new(true), UserGesture: new(true)}).wait(f.ctx)
	if err == nil && answer.ExceptionDetails != nil {
		reason, _, _ := strings.Cut(exceptionText(answer.ExceptionDetails), "\n")
		err = errors.New(reason)
	}
	return answer.Result, err
}

// write replaces a file that is there.
func (f ferry) write(file remoteFile, content []byte) error {
	p, b := f.page, &batch{session: f.page.browser.root}
	add(b, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{Behavior: "allow", BrowserContextID: p.contextID, DownloadPath: file.folder, EventsEnabled: new(true)})
	if err := b.wait(f.ctx); err != nil {
		return err
	}
	for part := range slices.Chunk(content, ferryLoad) {
		if _, err := f.evaluate("ferry.take('" + base64.StdEncoding.EncodeToString(part) + "')"); err != nil {
			return err
		}
	}
	p.update(func() { p.downloads = nil })
	name, _ := json.Marshal(file.name) // Strings always encode.
	if _, err := f.evaluate(fmt.Sprintf("ferry.save(%s)", name)); err != nil {
		return err
	}
	var saved download
	err := p.await(f.ctx, func() bool {
		if len(p.downloads) > 0 {
			saved = *p.downloads[0]
		}
		return saved.state == "completed" || saved.state == "canceled"
	})
	switch {
	case err != nil:
		return err
	case saved.state != "completed" || saved.size != len(content):
		return errors.New("it could not save a file in its temporary folder")
	case saved.name != file.name:
		return errRenamed
	}
	return nil
}

// read takes the size from the caller, since a file that is not there looks like an empty one.
func (f ferry) read(file remoteFile, size int) ([]byte, error) {
	field, err := f.evaluate("ferry.field")
	if err != nil {
		return nil, err
	}
	if _, err := send(f.session, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: []string{f.page.browser.pathOf(file)}, ObjectID: field.ObjectID}).wait(f.ctx); err != nil {
		return nil, err
	}
	var content []byte
	for len(content) < size {
		answer, err := f.evaluate(fmt.Sprintf("ferry.read(%d, %d)", len(content), len(content)+ferryLoad))
		if err != nil {
			return nil, err
		}
		var part []byte
		if json.Unmarshal(answer.Value, &part) != nil || len(part) == 0 {
			return nil, errors.New("the remote browser does not have it where it was asked to save it")
		}
		content = append(content, part...)
	}
	return content, nil
}

func (b *instance) isOnWindows() bool { return strings.Contains(b.userAgent, "Windows") }

func (b *instance) remoteFolder(name string) string {
	if b.isOnWindows() {
		return `C:\Windows\Temp\approxima-` + name
	}
	return "/tmp/approxima-" + name
}

func (b *instance) pathOf(file remoteFile) string {
	if b.isOnWindows() {
		return file.folder + `\` + file.name
	}
	return file.folder + "/" + file.name
}

// withinReach returns the paths at which the browser finds files of this machine.
func (p *Page) withinReach(ctx context.Context, paths []string) (there []string, err error) {
	if !p.browser.isRemote {
		return paths, nil
	}
	var size int64
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			size += info.Size()
		}
	}
	if size > largestRemoteUpload {
		return nil, finalFault(journey.Unsure, "one step uploads up to 64 MiB to a remote browser, and this is more")
	}
	err = p.browser.withFerry(ctx, func(f ferry) error {
		for _, path := range paths {
			content, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			// Two files may have one name.
			file := remoteFile{p.browser.remoteFolder(fmt.Sprint(p.contextID, "-", len(p.ferried))), filepath.Base(path)}
			p.ferried, there = append(p.ferried, file), append(there, p.browser.pathOf(file))
			if err := f.write(file, content); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("sending a file to the remote browser: %w", err)
	}
	return there, nil
}

// fetchDownload keeps the last file that it fetched, since a check reads again and again.
func (p *Page) fetchDownload(ctx context.Context, d download) ([]byte, error) {
	if p.fetched.guid == d.guid {
		return p.fetched.content, nil
	}
	err := p.browser.withFerry(ctx, func(f ferry) error {
		content, err := f.read(remoteFile{p.downloadFolder(), d.guid}, min(d.size, largestDownloadRead+1))
		if err == nil {
			p.fetched.guid, p.fetched.content = d.guid, content
		}
		return err
	})
	return p.fetched.content, err
}

// wipeRemoteFiles empties what the page uploaded and downloaded. The protocol cannot delete a file.
func (p *Page) wipeRemoteFiles(ctx context.Context) {
	files := p.ferried
	for _, d := range peek(p, func() []*download { return p.downloads }) {
		if d.state == "completed" {
			files = append(files, remoteFile{p.downloadFolder(), d.guid})
		}
	}
	if len(files) == 0 {
		return
	}
	// A browser that has gone can be asked nothing.
	_ = p.browser.withFerry(ctx, func(f ferry) error {
		for _, file := range files {
			_ = f.write(file, nil) // The others are still worth wiping.
		}
		return nil
	})
}
