package browser

import (
	"cmp"
	"context"
	"errors"
	"os"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/input"

	"approxima/internal/journey"
)

// fileChooser is one that the page opened, and that the browser did not show.
type fileChooser struct {
	session session
	input   cdp.BackendNodeID
}

func (a *attempt) chooser() *fileChooser {
	return peek(a.page, func() *fileChooser { return a.page.since.chooser })
}

func (a *attempt) upload() error {
	for _, path := range a.op.Values {
		if info, err := os.Stat(path); err != nil || info.IsDir() {
			return finalFault(journey.Unsure, "there is no file %s to upload", path)
		}
	}
	var err error
	if a.files, err = a.page.withinReach(a.ctx, a.op.Values); err != nil && !errors.Is(err, errRenamed) {
		return err
	}
	if a.page.browser.isRemote {
		a.renew()
	}
	var clicked element
	err = a.until(func() error {
		if chooser := a.chooser(); chooser != nil && a.op.Target == nil {
			return a.answerChooser(chooser)
		}
		e, err := a.one(cmp.Or(a.op.Target, &journey.Target{Role: journey.RoleField, Noun: "file field"}), forUpload)
		if err != nil {
			return err
		}
		field, err := a.invoke(e.view.world, false, "fileInput", e.Ref)
		if err != nil {
			return err
		}
		if field.ObjectID == "" {
			clicked = e
			return a.clickOn(e, plainClick)
		}
		if found, err := a.inspect(e); err != nil || found.Disabled {
			return cmp.Or[error](err, &fault{cause: journey.Blocked, reason: found.Where + " is disabled"})
		}
		if err := a.begin(); err != nil {
			return err
		}
		if a.files == nil {
			return a.giveFiles(e.view.session, dom.SetFileInputFilesParams{ObjectID: field.ObjectID})
		}
		_, err = ask(a, e.view.world, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: a.files, ObjectID: field.ObjectID})
		return ignoreIf(errors.Is(err, errInterrupted) && !isRefusal(err), err)
	})
	if err != nil || clicked.view == nil {
		return err
	}
	ctx, cancel := context.WithTimeout(a.ctx, min(a.timeout, resourceTime))
	defer cancel()
	if a.page.await(ctx, func() bool { return a.page.since.chooser != nil }) == nil {
		return a.answerChooser(a.chooser())
	}
	return a.dropFiles(clicked)
}

func (a *attempt) answerChooser(chooser *fileChooser) error {
	if err := a.begin(); err != nil {
		return err
	}
	return a.giveFiles(chooser.session, dom.SetFileInputFilesParams{Files: a.files, BackendNodeID: chooser.input})
}

func (a *attempt) giveFiles(to session, field dom.SetFileInputFilesParams) error {
	ctx, cancel := a.root.tab.watching(a.ctx, a.answerTime(), nil)
	defer cancel()
	if a.files == nil {
		return ignoreInterruption(giveInline(ctx, to, field, a.op.Values))
	}
	_, err := send(to, dom.SetFileInputFiles, field).wait(ctx)
	return ignoreInterruption(err)
}

// dropFiles is for a drop zone that opens no chooser. A page that does not take
// the files is never given them, since the browser would open them instead.
func (a *attempt) dropFiles(zone element) error {
	if a.files == nil {
		return finalFault(journey.Unsure, "%s, so it cannot be dropped; give the file a plainer name", errRenamed)
	}
	spot, err := a.aim(zone, aimNeeds{})
	if err != nil {
		return err
	}
	event := func(kind input.DispatchDragEventType) func(*batch) {
		return func(b *batch) {
			add(b, input.DispatchDragEvent, input.DispatchDragEventParams{
				Type: kind, X: spot.X, Y: spot.Y, Data: &dragData{Items: []*input.DragDataItem{}, Files: a.files, DragOperationsMask: 1},
			})
		}
	}
	w := zone.view.world
	if err := cmp.Or(a.tell(w, "watchDragOver"), a.deliver(event("dragEnter")), a.deliver(event("dragOver"))); err != nil {
		return err
	}
	if takes, err := call[bool](a, w, "takesDrop"); err != nil || !takes {
		return cmp.Or[error](err, a.deliver(event("dragCancel")),
			finalFault(journey.Blocked, "%s opens no file chooser and takes no dropped file", a.outcome.Evidence.Where))
	}
	return a.deliver(event("drop"))
}
