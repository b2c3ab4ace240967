package headless

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/dustin/go-humanize"
)

const maxRedirects = 10

// silenceLimit bounds each pause and not the whole, which may take long on a slow line.
var silenceLimit = time.Minute

var errNotFound = errors.New("it is not there (HTTP 404)")

// client takes its proxy from HTTPS_PROXY, HTTP_PROXY and NO_PROXY.
var client = &http.Client{CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
	if earlier[0].URL.Scheme == "https" && next.URL.Scheme != "https" {
		return errors.New("it leads from https to plain http, where the program could be swapped")
	}
	if len(earlier) >= maxRedirects {
		return errors.New("it redirects too often")
	}
	return nil
}}

// fetch writes what is at address to w. progress may be nil, and its total is -1 if unknown.
func fetch(ctx context.Context, address *url.URL, w io.Writer, limit int64, progress func(done, total int64)) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(silenceLimit, func() { cancel(fmt.Errorf("nothing came for %s", silenceLimit)) })
	defer silence.Stop()
	err := copyBody(ctx, address, &meter{w: w, limit: limit, tell: func(done, total int64) {
		silence.Reset(silenceLimit)
		if progress != nil {
			progress(done, total)
		}
	}})
	if err != nil {
		return fmt.Errorf("fetching %s: %w", shown(address), err)
	}
	return nil
}

func copyBody(ctx context.Context, address *url.URL, to *meter) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return err
	}
	response, err := client.Do(request)
	// Only the cause is kept, since the error around it repeats the address with its user name.
	if failed, is := errors.AsType[*url.Error](err); is {
		return fmt.Errorf("%w. Behind a proxy, set HTTPS_PROXY, or name another source with --mirror", failed.Err)
	} else if err != nil {
		return err
	}
	defer response.Body.Close()
	switch to.total = response.ContentLength; {
	case response.StatusCode == http.StatusNotFound:
		return errNotFound
	case response.StatusCode != http.StatusOK:
		return fmt.Errorf("the answer was HTTP %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	case to.total > to.limit:
		return tooLarge(to.limit)
	}
	if _, err = io.Copy(to, response.Body); errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("the download broke off after %s. Try again", humanize.IBytes(uint64(to.done)))
	}
	return err
}

// meter counts and bounds what passes to w.
type meter struct {
	w                  io.Writer
	done, total, limit int64
	tell               func(done, total int64)
}

func (m *meter) Write(data []byte) (int, error) {
	if m.done += int64(len(data)); m.done > m.limit {
		return 0, tooLarge(m.limit)
	}
	m.tell(m.done, m.total)
	return m.w.Write(data)
}

func tooLarge(limit int64) error {
	return fmt.Errorf("it is larger than the limit of %s", humanize.IBytes(uint64(limit)))
}

// shown leaves out the user name too, which is often a token.
func shown(address *url.URL) string {
	bare := *address
	bare.User = nil
	return bare.String()
}
