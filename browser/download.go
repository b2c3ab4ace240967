package browser

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"approxima/internal/journey"
)

// download is a file that the browser has begun to save under its guid.
type download struct {
	guid, name string
	began      time.Time
	state      cdpbrowser.DownloadProgressState
	size       int
	// claimed says that a check has seen it.
	claimed bool
}

func (p *Page) downloadBegan(event cdpbrowser.EventDownloadWillBegin) {
	if !p.frameIDs[event.FrameID] {
		return
	}
	p.downloads = append(p.downloads, &download{guid: event.GUID, name: event.SuggestedFilename, began: time.Now(), state: "inProgress"})
	for _, t := range p.tabs {
		if f := t.frames[event.FrameID]; f != nil {
			f.requestedAt, f.startedAt = time.Time{}, time.Time{}
			// A tab that was opened for a download has nothing to show.
			if t.isPopup && f.parent == "" && (t.url == "" || t.url == "about:blank") {
				p.visits = append([]*tab{t}, slices.DeleteFunc(p.visits, func(other *tab) bool { return other == t })...)
			}
		}
	}
}

func (p *Page) downloadProgressed(event cdpbrowser.EventDownloadProgress) {
	for _, d := range p.downloads {
		if d.guid == event.GUID {
			d.state, d.size = event.State, int(event.ReceivedBytes)
		}
	}
}

// recentDownloads are those since the last action, and earlier ones that no check
// has seen. So a file that was checked once never answers for a later click.
func (a *attempt) recentDownloads() (complete []download, pending bool) {
	a.page.mu.Lock()
	defer a.page.mu.Unlock()
	for _, d := range a.page.downloads {
		if d.began.After(a.page.since.at) || !d.claimed {
			pending = pending || d.state == "inProgress"
			if d.state == "completed" {
				complete = append(complete, *d)
			}
		}
	}
	return complete, pending
}

func (p *Page) claimDownloads() {
	p.update(func() {
		for _, d := range p.downloads {
			d.claimed = d.claimed || d.state == "completed"
		}
	})
}

func (a *attempt) download() error {
	if err := a.click(); err != nil {
		return err
	}
	a.renew()
	return a.until(func() error {
		complete, _ := a.recentDownloads()
		if len(complete) == 0 || complete[len(complete)-1].began.Before(a.began) {
			return &fault{cause: journey.Mismatch, reason: "no file was downloaded", awaited: "a download"}
		}
		a.outcome.Evidence.Seen = complete[len(complete)-1].name
		a.page.claimDownloads()
		return nil
	})
}

const largestDownloadRead = 16 << 20

func (a *attempt) openDownload(d download) (io.ReadCloser, error) {
	if !a.page.browser.isRemote {
		return os.Open(filepath.Join(a.page.downloadFolder(), d.guid))
	}
	content, err := a.page.fetchDownload(a.ctx, d)
	return io.NopCloser(bytes.NewReader(content)), err
}

func (a *attempt) readDownload(d download) (string, error) {
	file, err := a.openDownload(d)
	if err != nil {
		return "", fmt.Errorf("reading the download %s: %w", d.name, err)
	}
	defer file.Close()
	content, err := io.ReadAll(transform.NewReader(io.LimitReader(file, largestDownloadRead+1), unicode.BOMOverride(transform.Nop)))
	if max(len(content), d.size) > largestDownloadRead {
		return "", finalFault(journey.Unsure, "%s is larger than the 16 MiB that a check reads", d.name)
	}
	return string(content), err
}
