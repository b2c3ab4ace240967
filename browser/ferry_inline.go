package browser

import (
	"context"
	"encoding/json"
	"errors"
	"mime"
	"os"
	"path/filepath"
	"strings"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"
)

// errRenamed comes of a name that begins with a dot or holds such signs as ":", or is not ASCII where the browser's locale is.
var errRenamed = errors.New("the remote browser cannot keep a file of this name on its disk")

const giveFilesScript = `function (files) {
  const transfer = new DataTransfer();
  for (const { name, type, content } of files) {
    transfer.items.add(new File([Uint8Array.from(atob(content), (sign) => sign.charCodeAt(0))], name, { type }));
  }
  this.files = transfer.files;
  for (const type of ["input", "change"]) this.dispatchEvent(new Event(type, { bubbles: true, composed: type === "input" }));
}`

// giveInline makes the files inside the page, for names that the disk will not take. The field's events then come from a script.
func giveInline(ctx context.Context, to session, field dom.SetFileInputFilesParams, paths []string) error {
	var files []map[string]any
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		kind, _, _ := strings.Cut(mime.TypeByExtension(filepath.Ext(path)), ";")
		files = append(files, map[string]any{"name": filepath.Base(path), "type": kind, "content": content})
	}
	if field.ObjectID == "" {
		resolved, err := send(to, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: field.BackendNodeID}).wait(ctx)
		if err != nil {
			return err
		}
		field.ObjectID = resolved.Object.ObjectID
	}
	encoded, _ := json.Marshal(files) // Strings and bytes always encode.
	answer, err := send(to, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: giveFilesScript, ObjectID: field.ObjectID, Arguments: []*runtime.CallArgument{{Value: encoded}},
	}).wait(ctx)
	if err == nil && answer.ExceptionDetails != nil {
		return errors.New(exceptionText(answer.ExceptionDetails))
	}
	return err
}
