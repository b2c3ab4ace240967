package form

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"approxima/internal/datacheck"
)

func webKinds() []Kind {
	return []Kind{
		{Key: "request", Summary: "Send an HTTP request with the browser's cookies, and check the answer", New: func() Fields { return &Request{} }},
		{Key: "requested", Summary: "Check that the last action made the page send a request", New: func() Fields { return &Requested{} }},
		{Key: "not_requested", Summary: "Check that the last action made the page send no such request", New: func() Fields { return &NotRequested{} }},
		{Key: "console", Summary: "Check that the page has logged no error", New: func() Fields { return &Console{} }},
		{Key: "cookie", Summary: "Set, check, save or delete a cookie", New: func() Fields { return &Cookie{} }},
		{Key: "local_storage", Summary: "Set, check, save or delete an item of local storage", New: func() Fields { return &LocalStorage{} }},
		{Key: "session_storage", Summary: "Set, check, save or delete an item of session storage", New: func() Fields { return &SessionStorage{} }},
		{Key: "clear", Summary: "Clear the app's cookies or storage", New: func() Fields { return &Clear{} }},
		{Key: "table", Summary: "Compare or save a whole table, or act on one of its rows", New: func() Fields { return &Table{} }},
	}
}

// Request is sent by Approxima itself, not by the page.
type Request struct {
	Request string            `json:"request" doc:"The method and the address, or a path under the base URL" example:"POST /api/orders"`
	Headers map[string]string `json:"headers,omitempty" doc:"Headers to send" example:"{Authorization: Bearer $TOKEN}"`
	JSON    Value             `json:"json,omitempty" doc:"A body to send as JSON" example:"{item: lamp}"`
	Form    map[string]string `json:"form,omitempty" doc:"A body to send as a form's fields" example:"{item: lamp}"`
	Body    string            `json:"body,omitempty" doc:"A body to send as text"`
	Status  Value             `json:"status,omitempty" doc:"The status of the answer: a number, a class such as 4xx, or a list. Left out, any 2xx" example:"201"`
	Expect  map[string]Value  `json:"expect,omitempty" doc:"What the answer must hold, by JSONPath, \"text\" or \"header NAME\"" example:"{$.state: open}"`
	Save    map[string]string `json:"save,omitempty" doc:"Variables to set from the answer" example:"{ORDER: $.id}"`
}

// Title implements Fields.
func (r *Request) Title() string { return "Send " + r.Request }

// Defines implements Definer.
func (r *Request) Defines() []string { return slices.Sorted(maps.Keys(r.Save)) }

// Faults implements Fields.
func (r *Request) Faults() map[string]string {
	faults := map[string]string{
		"request": requestLineFault(r.Request), "status": statusFault(r.Status),
		"expect": datacheck.ExpectFault(r.Expect), "save": datacheck.SaveFault(r.Save),
	}
	for _, name := range slices.Sorted(maps.Keys(r.Headers)) {
		if !httpguts.ValidHeaderFieldName(name) || strings.ContainsAny(r.Headers[name], "\r\n") {
			faults["headers"] = fmt.Sprintf("the header %q cannot be sent; write its name as one word and its value on one line", name)
		} else if slices.Contains([]string{"host", "content-length", "transfer-encoding"}, strings.ToLower(name)) {
			faults["headers"] = fmt.Sprintf("the header %s follows from the request; leave it out", name)
		}
	}
	if howMany(r.JSON != nil, r.Form != nil, r.Body != "") > 1 {
		faults["request"] = "a request has one body; keep one of json, form and body"
	}
	return withoutBlanks(faults)
}

// Requested is a check on the page's own requests.
type Requested struct {
	Requested string            `json:"requested" doc:"The method and the address or path, in which * stands for any one part and ** for several" example:"POST /api/orders"`
	Status    Value             `json:"status,omitempty" doc:"The status that it was answered with: a number, a class such as 2xx, or a list. Left out, any or none" example:"201"`
	Expect    map[string]Value  `json:"expect,omitempty" doc:"What the body that was sent must hold, by JSONPath, \"text\" or \"header NAME\"" example:"{$.item: lamp}"`
	Save      map[string]string `json:"save,omitempty" doc:"Variables to set from the body that was sent" example:"{ITEM: $.item}"`
}

// Title implements Fields.
func (r *Requested) Title() string { return "The page requested " + r.Requested }

// Defines implements Definer.
func (r *Requested) Defines() []string { return slices.Sorted(maps.Keys(r.Save)) }

// Faults implements Fields.
func (r *Requested) Faults() map[string]string {
	return withoutBlanks(map[string]string{
		"requested": requestLineFault(r.Requested), "status": statusFault(r.Status),
		"expect": datacheck.ExpectFault(r.Expect), "save": datacheck.SaveFault(r.Save),
	})
}

// NotRequested is the opposite of Requested.
type NotRequested struct {
	NotRequested string `json:"not_requested" doc:"The method and the address or path, in which * stands for any one part and ** for several" example:"DELETE /api/orders/*"`
}

// Title implements Fields.
func (r *NotRequested) Title() string { return "The page did not request " + r.NotRequested }

// Faults implements Fields.
func (r *NotRequested) Faults() map[string]string {
	return withoutBlanks(map[string]string{"not_requested": requestLineFault(r.NotRequested)})
}

// Console is a check on what the page has logged and thrown.
type Console struct {
	Console string   `json:"console" doc:"What the console must show since the journey began" enum:"no errors" example:"no errors"`
	Ignore  []string `json:"ignore,omitempty" doc:"Errors that do not count, each by a part of its text, in which * stands for anything" example:"[ResizeObserver loop]"`
}

// Title implements Fields.
func (c *Console) Title() string { return "There are no console errors" }

// Faults implements Fields.
func (c *Console) Faults() map[string]string {
	faults := map[string]string{}
	if c.Console != "no errors" {
		faults["console"] = `write "console: no errors"`
	}
	if slices.ContainsFunc(c.Ignore, func(pattern string) bool { return strings.Trim(pattern, "* ") == "" }) {
		faults["ignore"] = "this would ignore every error, so the check could not fail; give a part of the error's text"
	}
	return faults
}

var methods = []string{"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}

// RequestLine takes "POST /api/orders" apart. The method is empty if none is given.
func RequestLine(line string) (method, address string) {
	first, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
	if slices.Contains(methods, strings.ToUpper(first)) {
		return strings.ToUpper(first), strings.TrimSpace(rest)
	}
	return "", strings.TrimSpace(line)
}

var addressStart = regexp.MustCompile(`(?i)^(/|https?://|\$|\{\{)`)

func requestLineFault(line string) string {
	if _, address := RequestLine(line); !addressStart.MatchString(address) {
		return "write a method (" + strings.Join(methods, ", ") + ") and then a path or an http or https address, as in POST /api/orders"
	}
	return ""
}

// Statuses are the numbers and classes, such as "4xx", that a `status` lists.
func Statuses(status Value) []string {
	if status == nil {
		return nil
	}
	value, _ := datacheck.Decode(status) // What is no JSON is null, which is no status.
	list, isList := value.([]any)
	if !isList {
		list = []any{value}
	}
	var statuses []string
	for _, one := range list {
		statuses = append(statuses, strings.ToLower(datacheck.Text(one)))
	}
	return statuses
}

var statusShape = regexp.MustCompile(`^[1-5](\d\d|xx)$`)

func statusFault(status Value) string {
	statuses := Statuses(status)
	if status != nil && (len(statuses) == 0 || slices.ContainsFunc(statuses, func(one string) bool { return !statusShape.MatchString(one) })) {
		return "write a number such as 201, a class such as 4xx, or a list of them"
	}
	return ""
}

func howMany(conditions ...bool) int {
	return len(slices.DeleteFunc(conditions, func(holds bool) bool { return !holds }))
}

func withoutBlanks(faults map[string]string) map[string]string {
	maps.DeleteFunc(faults, func(_, fault string) bool { return fault == "" })
	return faults
}

func savedNameFault(name string) string { return datacheck.NameFault(cmp.Or(name, "NONE")) }
