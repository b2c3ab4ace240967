package browser

import (
	"context"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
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
	ferryLoad = 256 << 10
	ferryTime = 2 * time.Minute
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
