package project

import (
	"net/url"
	"strings"

	"approxima/internal/journey"
	"approxima/internal/secret"
)

const browserExample = `grid: "http://grid.example.com:4444"`

// namedBrowser is a remote browser whose address has its variables yet to be filled in.
type namedBrowser struct {
	journey.RemoteBrowser
	place
}

func (d *document) browsers(f field) (all []namedBrowser) {
	for _, listed := range d.fields(f, browserExample) {
		b := namedBrowser{journey.RemoteBrowser{Name: listed.key, Address: d.text(listed)}, d.place(listed)}
		if !journey.ValidBrowserName(b.Name) {
			d.report(listed.line, "this cannot name a browser", journey.BrowserNameRule)
		} else if _, err := b.URL(); err != nil && len(journey.VariablesIn(b.Address)) == 0 {
			d.report(listed.line, err.Error(), "")
		}
		all = append(all, b)
	}
	return all
}

// chooseBrowser leaves the job as it is if none has the name, which may then be that of a program.
func (s settings) chooseBrowser(job *journey.Job, name string) []Problem {
	for _, b := range s.browsers {
		if !strings.EqualFold(b.Name, name) {
			continue
		}
		f := newFiller(job, "the browser "+journey.Quote(b.Name), b.place)
		job.Browser = journey.RemoteBrowser{Name: b.Name, Address: f.browserAddress(b.Address)}
		if _, err := job.Browser.URL(); err != nil && len(f.problems) == 0 {
			f.report("the address", "cannot be used", "T"+err.Error()[1:])
		}
		return f.problems
	}
	return nil
}

// browserAddress encodes the values that it puts in the user, the password and the query.
func (f *filler) browserAddress(typed string) string {
	encoded := func(part string) string {
		return journey.Substitute(part, func(name string) (string, bool) {
			value, known := f.value("the address", name)
			if known && !secret.Ordinary(value) {
				f.declare(name)
			}
			return strings.ReplaceAll(url.QueryEscape(value), "+", "%20"), known
		})
	}
	rest, query, hasQuery := strings.Cut(typed, "?")
	user := rest[:strings.LastIndex(rest, "@")+1]
	address := encoded(user) + f.text("the address", rest[len(user):])
	if hasQuery {
		address += "?" + encoded(query)
	}
	return address
}
