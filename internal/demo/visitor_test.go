package demo

import (
	"io"
	"mime"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
)

// visitor uses the shop as a browser without scripts would: by its links, labels and forms.
type visitor struct {
	t      *testing.T
	client *http.Client
	url    *url.URL
	page   *goquery.Document
	status int
	// confirming is the button whose form waits for a confirmation.
	confirming         *goquery.Selection
	fileName, fileText string
}

func serve(t *testing.T, options Options) string {
	server := httptest.NewServer(Handler(options))
	t.Cleanup(server.Close)
	return server.URL
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newVisitor(t *testing.T, base string) *visitor {
	return &visitor{t: t, client: &http.Client{Jar: must(cookiejar.New(nil))}, url: must(url.Parse(base))}
}

func (v *visitor) open(path string) { v.send(http.MethodGet, path, "") }

func (v *visitor) post(path, form string) { v.send(http.MethodPost, path, form) }

func (v *visitor) send(method, path, form string) {
	request := must(http.NewRequestWithContext(v.t.Context(), method, must(v.url.Parse(path)).String(), strings.NewReader(form)))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := v.client.Do(request)
	if err != nil {
		v.t.Fatal(err)
	}
	defer response.Body.Close()
	v.status = response.StatusCode
	if _, attachment, err := mime.ParseMediaType(response.Header.Get("Content-Disposition")); err == nil {
		v.fileName, v.fileText = attachment["filename"], string(must(io.ReadAll(response.Body)))
		return
	}
	v.url, v.page = response.Request.URL, must(goquery.NewDocumentFromReader(response.Body))
}

func squeezed(s *goquery.Selection) string { return strings.Join(strings.Fields(s.Text()), " ") }

func (v *visitor) shows(text string) bool {
	return strings.Contains(squeezed(v.page.Find("body")), text)
}

// named finds the one control with a name, within the card or row that holds scope.
func (v *visitor) named(kinds, name, scope string) *goquery.Selection {
	v.t.Helper()
	within := v.page.Selection
	if scope != "" {
		within = v.page.Find("article, li, tr").FilterFunction(func(_ int, s *goquery.Selection) bool {
			return strings.Contains(s.Text(), scope)
		})
	}
	found := within.Find(kinds).FilterFunction(func(_ int, s *goquery.Selection) bool { return v.nameOf(s) == name })
	if found.Length() != 1 {
		v.t.Fatalf("%s has %d controls named %q", v.url.Path, found.Length(), name)
	}
	return found
}

func (v *visitor) nameOf(s *goquery.Selection) string {
	switch {
	case s.Is("[aria-label]"):
		return s.AttrOr("aria-label", "")
	case s.Is("[aria-labelledby]"):
		return squeezed(v.page.Find("#" + s.AttrOr("aria-labelledby", "")))
	case s.Is("input[type=submit]"):
		return s.AttrOr("value", "")
	case s.Is("a, button"):
		return squeezed(s)
	case s.Is("[id]"):
		return squeezed(v.page.Find("label[for=" + s.AttrOr("id", "") + "]"))
	default:
		label := s.Closest("label").Clone()
		label.Find("textarea").Remove()
		return squeezed(label)
	}
}

func (v *visitor) click(control *goquery.Selection) {
	switch form := control.Closest("form"); {
	case control.Is("a"):
		v.open(control.AttrOr("href", ""))
	case control.Is("[type=radio]"):
		form.Find("[type=radio]").RemoveAttr("checked")
		control.SetAttr("checked", "")
	case form.Is("[data-confirm]"):
		v.confirming = control
	case form.Is("[data-add]"):
		// The page's script would stay here, and show the message.
		here, page := v.url, v.page
		v.submit(control)
		page.Find("[data-toast]").SetText(v.page.Find("[data-toast]").Text())
		v.url, v.page = here, page
	default:
		v.submit(control)
	}
}

func (v *visitor) submit(control *goquery.Selection) {
	form, values := control.Closest("form"), url.Values{}
	for _, field := range form.Find("[name]:not([type=radio]), [checked]").EachIter() {
		value := field.AttrOr("value", field.Text())
		if field.Is("select") {
			option := field.Find("[selected]").AddSelection(field.Children()).First()
			value = option.AttrOr("value", option.Text())
		}
		values.Set(field.AttrOr("name", ""), value)
	}
	if action := form.AttrOr("action", ""); form.Is("[method=post]") {
		v.post(action, values.Encode())
	} else {
		v.open(action + "?" + values.Encode())
	}
}

func (v *visitor) choose(text string, dropdown *goquery.Selection) {
	dropdown.Children().RemoveAttr("selected").FilterFunction(func(_ int, s *goquery.Selection) bool {
		return s.Text() == text
	}).SetAttr("selected", "")
	if dropdown.Is("[data-submit]") {
		v.submit(dropdown)
	}
}

func (v *visitor) cell(column, row string) string {
	index := v.page.Find("thead th:contains('" + column + "')").Index()
	return squeezed(v.page.Find("tr:contains('" + row + "')").Children().Eq(index))
}
