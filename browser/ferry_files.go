package browser

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"approxima/internal/journey"
)

const largestRemoteUpload = 64 << 20

// remoteFile is one that a page has caused to be on a remote browser's disk.
type remoteFile struct{ folder, name string }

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
	if err != nil {
		return nil, err
	}
	return p.fetched.content, nil
}

var errBrokenOff = errors.New("a download began and was broken off, which may be the remote browser's doing, so this says nothing about the app")

// doubtDownloads keeps a verdict from resting on a file that a remote browser did not save, as when its disk is full.
// That would pass for a page that offers none. It returns the op's own fault if there is no doubt.
func (a *attempt) doubtDownloads(own error) error {
	p, check := a.page, a.op.Check
	isAboutDownloads := a.op.Kind == journey.Download || check != nil && (check.Subject == journey.DownloadName || check.Subject == journey.DownloadContent)
	if !p.browser.isRemote || !isAboutDownloads {
		return own
	}
	p.mu.Lock()
	isLastSaved := len(p.downloads) > 0 && p.downloads[len(p.downloads)-1].state == "completed"
	isAnyBrokenOff := slices.ContainsFunc(p.downloads, func(d *download) bool { return d.state == "canceled" })
	p.mu.Unlock()
	switch {
	case isAnyBrokenOff && (!isLastSaved || a.isNegated()):
		return errBrokenOff
	case isLastSaved:
		return own
	}
	// A service that forbids downloads may not even say that one began.
	ctx, cancel := context.WithTimeoutCause(a.ctx, startTimeout, errSlowStart)
	defer cancel()
	probe := remoteFile{p.downloadFolder(), "probe.txt"}
	if !slices.Contains(p.ferried, probe) {
		p.ferried = append(p.ferried, probe)
	}
	if err := p.browser.withFerry(ctx, func(f ferry) error { return f.write(probe, []byte("probe")) }); err != nil {
		return fmt.Errorf("the remote browser cannot download files, so this says nothing about the app: %w", err)
	}
	return own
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
