package inbox

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/emersion/go-message"
	"github.com/emersion/go-message/mail"
	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"approxima/internal/compare"
)

const (
	// MaxMessage is the most bytes of one message, attachments included.
	MaxMessage = 10 << 20
	maxText    = 1 << 20
)

func init() { message.CharsetReader = charset.NewReaderLabel }

// Message is an email as its reader sees it.
type Message struct {
	// Number grows with each arrival.
	Number uint64
	// To has the recipients in lower case.
	To                          []string
	From, Sender, Subject, Text string
	Links                       []Link
	// Fault says why the message could not be read to its end.
	Fault error
}

// Link leads to an http or https address.
type Link struct{ Text, Address string }

// Parse reads MIME. Of a message with both HTML and plain text it takes the HTML, as mail programs do.
func Parse(raw io.Reader) Message {
	reader, err := mail.CreateReader(raw)
	if reader == nil {
		return Message{Fault: err}
	}
	m := Message{Fault: err}
	m.Subject, _ = reader.Header.Subject() // What cannot be decoded comes as it was written.
	if from, _ := reader.Header.AddressList("From"); len(from) > 0 {
		m.From, m.Sender = from[0].Address, from[0].Name
	}
	for _, key := range []string{"To", "Cc", "Delivered-To", "X-Original-To"} {
		recipients, _ := reader.Header.AddressList(key) // A faulty header names nobody.
		for _, recipient := range recipients {
			m.To = append(m.To, strings.ToLower(recipient.Address))
		}
	}
	bodies := map[string]string{}
	for m.Fault == nil {
		part, err := reader.NextPart()
		if errors.Is(err, io.EOF) {
			break
		}
		if m.Fault = err; err == nil {
			m.Fault = addBody(bodies, part)
		}
	}
	if page := bodies["text/html"]; page != "" {
		m.Fault = cmp.Or(m.Fault, m.readHTML(page))
	}
	if m.Text == "" {
		m.Text = strings.TrimSpace(strings.ReplaceAll(bodies["text/plain"], "\r\n", "\n"))
	}
	m.findBareLinks()
	return m
}

func addBody(bodies map[string]string, part *mail.Part) error {
	kind, _, _ := strings.Cut(strings.ToLower(part.Header.Get("Content-Type")), ";")
	kind = cmp.Or(strings.TrimSpace(kind), "text/plain")
	if kind != "text/plain" && kind != "text/html" || strings.HasPrefix(strings.ToLower(part.Header.Get("Content-Disposition")), "attachment") {
		return nil
	}
	body, err := io.ReadAll(io.LimitReader(part.Body, maxText+1))
	if bodies[kind] += string(body); len(bodies[kind]) > maxText {
		return fmt.Errorf("its text is over the limit of %d MB", maxText>>20)
	}
	return err
}

var (
	bareLink   = regexp.MustCompile(`(?i)https?://[^\s<>"]*[^\s<>"'.,;:!?)\]]`)
	webAddress = regexp.MustCompile(`(?i)^https?://`)
	hiddenRule = regexp.MustCompile(`(?i)display\s*:\s*none`)
	inlineTags = []string{"a", "b", "strong", "i", "em", "u", "span", "font", "code", "small", "big", "mark", "sub", "sup", "wbr"}
)

func (m *Message) readHTML(page string) error {
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		return err
	}
	var text strings.Builder
	m.render(root, &text)
	var lines []string
	for line := range strings.Lines(text.String()) {
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	m.Text = strings.Join(lines, "\n")
	return nil
}

func (m *Message) render(node *html.Node, text *strings.Builder) {
	if node.Type == html.TextNode {
		text.WriteString(strings.ReplaceAll(node.Data, "\n", " "))
		return
	}
	if slices.Contains([]string{"head", "style", "script"}, node.Data) || hiddenRule.MatchString(attribute(node, "style")) {
		return
	}
	if node.Type == html.ElementNode && !slices.Contains(inlineTags, node.Data) {
		text.WriteString("\n" + attribute(node, "alt"))
		defer text.WriteString("\n")
	}
	start := text.Len()
	for child := range node.ChildNodes() {
		m.render(child, text)
	}
	if address := strings.TrimSpace(attribute(node, "href")); node.Data == "a" && webAddress.MatchString(address) {
		m.Links = append(m.Links, Link{strings.Join(strings.Fields(text.String()[start:]), " "), address})
	}
}

func attribute(node *html.Node, key string) string {
	if at := slices.IndexFunc(node.Attr, func(a html.Attribute) bool { return a.Key == key }); at >= 0 {
		return node.Attr[at].Val
	}
	return ""
}

// findBareLinks leaves out an address that is only a link's text, since a click goes elsewhere.
func (m *Message) findBareLinks() {
	shown := map[string]bool{}
	for _, link := range m.Links {
		shown[bareLink.FindString(link.Text)] = true
	}
	for _, address := range bareLink.FindAllString(m.Text, -1) {
		if !shown[address] {
			m.Links = append(m.Links, Link{Address: address})
		}
	}
}

// IsFrom takes an address, a domain, or the sender's name.
func (m Message) IsFrom(who string) bool {
	_, domain, _ := strings.Cut(m.From, "@")
	if named, err := mail.ParseAddress(who); err == nil {
		return strings.EqualFold(named.Address, m.From) && (named.Name == "" || compare.Same(named.Name, m.Sender))
	}
	return strings.EqualFold(strings.TrimPrefix(who, "@"), domain) || compare.Same(who, m.Sender)
}
